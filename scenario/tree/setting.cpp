#include "scenario/tree/setting.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "scenario/quantity.hpp"
#include "scenario/tree/yaml.hpp"

namespace berth {
namespace {

using Kind = Setting::Kind;

const std::string& name_of(const Setting& parent, const Setting& child) {
  return parent.kind == Kind::list ? child["name"].text : child.key;
}

// The first key of `keys`. Names may hold dots, so the longest that `parent` already has wins.
std::string_view first_key(const Setting& parent, std::string_view keys) {
  std::string_view first = keys.substr(0, keys.find('.'));
  for (const Setting& child : parent.children) {
    const std::string& name = name_of(parent, child);
    if (name.size() > first.size() && (keys == name || keys.starts_with(name + '.')))
      first = keys.substr(0, name.size());
  }
  return first;
}

auto* find_item(auto& list, std::string_view name) {
  const auto named = std::ranges::find_if(
      list.children, [&](const Setting& item) { return name_of(list, item) == name; });
  if (named != list.children.end()) return &*named;
  const auto position = quantity::whole_number(name);
  return position && *position >= 0 && *position < std::ssize(list.children)
             ? &list.children[*position]
             : nullptr;
}

std::string no_such_item(const Setting& list, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Setting& item : list.children) {
    if (!name_of(list, item).empty()) names.emplace_back(name_of(list, item));
  }
  return fmt::format("found {}, expected the position or the name of an item ({}){}",
                     in_quotes(name), printable(fmt::format("{}", fmt::join(names, ", "))),
                     did_you_mean(name, names));
}

Setting& find_or_add_member(Setting& parent, std::string_view name, const Origin& origin) {
  // A scalar may be the short form of a map. It stays, under the empty key, for the check to judge.
  if (parent.kind == Kind::scalar)
    parent.children = {{Kind::scalar, "", std::exchange(parent.text, {}), {}, parent.origin}};
  parent.kind = Kind::map;
  Setting* member = parent.find(name);
  return member != nullptr
             ? *member
             : parent.children.emplace_back(Setting{.key = std::string(name), .origin = origin});
}

}  // namespace

const Setting* Setting::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Setting::key);
  return found == children.end() ? nullptr : &*found;
}

Setting* Setting::find(std::string_view name) {
  return const_cast<Setting*>(std::as_const(*this).find(name));
}

const Setting& Setting::operator[](std::string_view name) const {
  static const Setting nothing;
  const Setting* found = find(name);
  return found != nullptr ? *found : nothing;
}

std::size_t Setting::erase(std::string_view name) {
  return std::erase_if(children, [&](const Setting& member) { return member.key == name; });
}

std::string as_written(const Setting& value) {
  if (!value) return "null";
  if (value.kind == Setting::Kind::scalar) return value.text;
  const bool is_map = value.kind == Setting::Kind::map;
  std::string text;
  for (const Setting& child : value.children)
    text += (text.empty() ? "" : ", ") + (is_map ? child.key + ": " : "") + as_written(child);
  return is_map ? '{' + text + '}' : '[' + text + ']';
}

void set_value(Setting& root, std::string_view keys, Setting value, Problems& problems) {
  Setting* target = &root;
  for (std::string_view rest = keys; !rest.empty();) {
    const std::string_view name = first_key(*target, rest);
    rest.remove_prefix(std::min(rest.size(), name.size() + 1));
    Setting* inner = target->kind == Kind::list ? find_item(*target, name)
                                                : &find_or_add_member(*target, name, value.origin);
    if (inner == nullptr) return problems.add(value.origin, keys, no_such_item(*target, name));
    target = inner;
  }
  value.key = target->key;
  *target = std::move(value);
}

const Setting* find_value(const Setting& root, std::string_view keys) {
  const Setting* found = &root;
  while (found != nullptr && !keys.empty()) {
    const std::string_view name = first_key(*found, keys);
    keys.remove_prefix(std::min(keys.size(), name.size() + 1));
    found = found->kind == Kind::list ? find_item(*found, name) : found->find(name);
  }
  return found;
}

Setting* find_value(Setting& root, std::string_view keys) {
  return const_cast<Setting*>(find_value(std::as_const(root), keys));
}

bool is_key_path(std::string_view keys) {
  constexpr std::ptrdiff_t kMaxKeys = 32;
  return fmt::format(".{}.", keys).find("..") == std::string::npos &&
         std::ranges::count(keys, '.') <= kMaxKeys;
}

std::optional<Setting> parse_override(const std::string& assignment,
                                      const std::filesystem::path& folder, Problems& problems) {
  const Origin origin{std::make_shared<SettingSource>(SettingSource{"--set", {"", folder}, true})};
  const std::size_t equals = assignment.find('=');
  const std::string keys(trimmed(std::string_view(assignment).substr(0, equals)));
  if (equals == std::string::npos || !is_key_path(keys)) {
    problems.add(origin, "",
                 fmt::format("found {}, expected KEY=VALUE, such as scheduler.placement=spread",
                             in_quotes(assignment)));
    return std::nullopt;
  }

  // Only lists, maps and quoted text go through YAML, so that a path may hold # or a colon.
  const std::string text(trimmed(std::string_view(assignment).substr(equals + 1)));
  std::optional<Setting> value =
      Setting{text == "null" ? Kind::empty : Kind::scalar, "", text, {}, origin};
  if (text.find_first_of("[{'\"") == 0) value = parse_yaml(text, origin.source, problems);
  if (value) value->key = keys;
  return value;
}

void apply_override(Setting& root, const std::string& assignment,
                    const std::filesystem::path& folder, Problems& problems) {
  if (const auto value = parse_override(assignment, folder, problems))
    set_value(root, value->key, *value, problems);
}

}  // namespace berth
