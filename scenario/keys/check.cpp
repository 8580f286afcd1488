#include "scenario/keys/check.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/pieces.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "io/values/number.hpp"
#include "scenario/quantity.hpp"
#include "workloads/datasets/datasets.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;
using Kind = Setting::Kind;
using Type = Key::Type;

std::string limits_of(const Key& key, double scale = 1, std::string_view unit = "") {
  return fmt::format("from {0:g}{2} to {1:.0f}{2}", key.min / scale, key.max / scale, unit);
}

std::string expectation(const Key& key) {
  const std::string or_words =
      key.words.empty() ? "" : fmt::format("{} or ", fmt::join(key.words, ", "));
  switch (key.type) {
    case Type::text:
      return "a name";
    case Type::choice:
    case Type::named:
      return fmt::format("one of {}", fmt::join(key.words, ", "));
    case Type::flag:
      return "true or false";
    case Type::whole_number:
      return "a whole number " + limits_of(key);
    case Type::number:
      return "a number " + limits_of(key);
    case Type::size:
      return "a size with a unit, such as 512GiB or 4TiB, " + limits_of(key, 1, "MiB");
    case Type::power:
      return "a power with a unit, such as 350W or 6.5kW, " + limits_of(key, 1, "W");
    case Type::time:
      return or_words + "a time with a unit, such as 90s or 2h, " + limits_of(key, kSecond, "s");
    case Type::nodes:
      return "the path of a node list, or the name of a dataset that has one";
    case Type::trace:
      return "the path of a trace, or the name of a dataset";
    case Type::file:
      return or_words + "the path of a file";
    case Type::list:
      return "a list of one or more";
    case Type::map:
      return fmt::format("a map of {}", fmt::join(keys::names_in(key.children), ", "));
    case Type::entries:
      return "a map";
    case Type::either:
      break;
  }
  return fmt::format("{}, or {}", expectation(key.children[0]), expectation(key.children[1]));
}

std::string description(const Setting& setting) {
  if (setting.kind == Kind::scalar) return in_quotes(setting.text);
  if (setting.kind == Kind::list) return setting.children.empty() ? "an empty list" : "a list";
  return setting.kind == Kind::map ? "a map" : "nothing";
}

bool is_valid(const Key& key, std::string_view text) {
  if (std::ranges::count(key.words, text) > 0) return true;
  switch (key.type) {
    case Type::choice:
      return false;
    case Type::flag:
      return quantity::flag(text).has_value();
    case Type::text:
    case Type::trace:
    case Type::nodes:
    case Type::file:
      return !text.empty();
    default:
      const std::optional<double> value = measure_of(key, text);
      return value && *value >= key.min && *value <= key.max;
  }
}

// Writes out a scalar that stands for a map: alone, or under the empty key once --set has added
// more.
Setting expand(Setting setting, std::string_view shorthand) {
  if (setting.kind == Kind::scalar)
    setting = {.kind = Kind::map,
               .children = {{Kind::scalar, "", setting.text, {}, setting.origin}},
               .origin = setting.origin};
  if (setting.find(shorthand) != nullptr) setting.erase("");
  if (Setting* scalar = setting.find("")) scalar->key = shorthand;
  return setting;
}

Setting preset_of(const Key& key, const Origin& origin) {
  const std::string text = key.preset.value_or("");
  if (key.type != Type::list)
    return {key.type == Type::map ? Kind::map : Kind::scalar, "", text, {}, origin};
  Setting list{.kind = Kind::list, .origin = origin};
  for_each_piece(text, '|', [&](std::string_view item) {
    list.children.push_back({Kind::scalar, "", std::string(item), {}, origin});
  });
  return list;
}

// Times are alike in any unit.
bool reads_alike(const Setting& one, const Setting& other) {
  const std::optional<double> time = quantity::milliseconds(one.text);
  return (one.text == other.text || (time && time == quantity::milliseconds(other.text))) &&
         std::ranges::equal(one.children, other.children, reads_alike);
}

std::string hint(const Key& map, std::string_view unknown) {
  if (!map.or_list.empty() && map.or_list[0].children[0].find(unknown) != nullptr)
    return "; expected it only in a list, whose items each begin with a dash";
  const std::vector<std::string_view> names = keys::names_in(map.children);
  const std::string near = did_you_mean(unknown, names);
  return near.empty() ? fmt::format("; expected one of {}", fmt::join(names, ", ")) : near;
}

class Checker {
 public:
  explicit Checker(Problems& problems) : problems_(problems) {}

  Setting check(const Key& key, const Setting& given, const std::string& path) {
    switch (key.type) {
      case Type::list:
        return check_list(key, given, path);
      case Type::map:
        if (given.kind == Kind::list && !key.or_list.empty())
          return check_list(key.or_list[0], given, path);
        if (!key.variants.empty()) return check_kind(key, given, path);
        if (key.has_shorthand) return check_map(key, expand(given, key.children[0].name), path);
        return check_map(key, given, path);
      case Type::entries:
        return check_entries(key, given, path);
      case Type::named:
        return check_named(key, expand(given, "name"), path);
      case Type::either:
        return check_either(key, given, path);
      default:
        break;
    }
    // Tools that follow YAML 1.1 write `off` back as `false`.
    if (given.text == "false" && std::ranges::count(key.words, "off") > 0)
      return {Kind::scalar, given.key, "off", {}, given.origin};
    if (given.kind != Kind::scalar || !is_valid(key, given.text))
      return refuse(key, given, path, key.words);
    const bool is_path = key.type == Type::nodes || key.type == Type::trace ||
                         (key.type == Type::file && std::ranges::count(key.words, given.text) == 0);
    return is_path ? locate(key, given, path) : given;
  }

 private:
  Setting refuse(const Key& key, const Setting& given, const std::string& path,
                 std::span<const std::string_view> words = {}) {
    problems_.add(given.origin, path,
                  fmt::format("found {}, expected {}{}", description(given), expectation(key),
                              given.text.empty() ? "" : did_you_mean(given.text, words)));
    return {};
  }

  Setting locate(const Key& key, Setting given, const std::string& path) {
    const std::vector<fs::path>& folders = given.origin.source->folders;
    std::error_code ignored;
    for (const fs::path& folder : folders) {
      if (!fs::exists(folder / given.text, ignored)) continue;
      // Links among the folders are resolved, but the file keeps its own name.
      const fs::path found = fs::absolute(folder / given.text);
      given.text = (fs::weakly_canonical(found.parent_path()) / found.filename())
                       .lexically_normal()
                       .string();
      return given;
    }
    const auto [name, file] = cut_at(given.text, '/');
    const Dataset* dataset = key.type == Type::file ? nullptr : find_dataset(name);
    if (dataset == nullptr) {
      problems_.add(given.origin, path, missing_file(key, folders[0] / given.text, given.text));
      return {};
    }
    const bool is_whole = name == given.text;  // and not DATASET/FILE
    const auto locate_whole = key.type == Type::nodes ? locate_nodes : locate_dataset;
    if (is_whole && key.type == Type::nodes && !dataset->has_nodes())
      return refuse(key, given, path);
    const auto stored =
        is_whole ? locate_whole(*dataset) : locate_file(*dataset, std::string(file));
    if (stored) return {Kind::scalar, given.key, stored->string(), {}, given.origin};
    problems_.add(given.origin, path, is_whole ? how_to_get(*dataset) : how_to_get(*dataset, file));
    return {};
  }

  static std::string missing_file(const Key& key, const fs::path& path, std::string_view typed) {
    std::vector<std::string> neighbours;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(fs::absolute(path).parent_path(), ignored))
      neighbours.push_back(entry.path().filename());
    std::ranges::sort(neighbours);
    std::vector<std::string_view> names(neighbours.begin(), neighbours.end());
    if (key.type != Type::file && !fs::path(typed).has_parent_path()) {
      for (const Dataset& dataset : datasets()) names.push_back(dataset.name);
    }
    return fmt::format("there is no file '{}'; expected {}{}",
                       printable(path.lexically_normal().string()), expectation(key),
                       did_you_mean(path.filename().string(), names));
  }

  Setting check_list(const Key& key, const Setting& given, const std::string& path) {
    const std::vector<Setting> items =
        given.kind == Kind::list ? given.children : std::vector{given};
    if (!given || (items.empty() && key.children[0].type == Type::map))
      return refuse(key, given, path);
    Setting list{.kind = Kind::list, .origin = given.origin};
    for (std::size_t at = 0; at < items.size(); ++at)
      list.children.push_back(check(key.children[0], items[at], item_path(path, items[at], at)));
    return list;
  }

  Setting check_entries(const Key& key, const Setting& given, const std::string& path) {
    if (given.kind != Kind::map) return refuse(key, given, path);
    report_repeats(given, path);
    Setting map{.kind = Kind::map, .origin = given.origin};
    for (const Setting& entry : given.children)
      add(map, entry.key, check(key.children[0], entry, join_keys(path, entry.key)));
    return map;
  }

  Setting check_named(const Key& key, Setting given, const std::string& path) {
    if (given.kind != Kind::map) return refuse(key, given, path);
    if (given.find("name") == nullptr) add(given, "name", preset_of(key, given.origin));
    const auto chosen = std::ranges::find(key.variants, given["name"].text, &Key::name);
    if (chosen == key.variants.end()) return refuse(key, given["name"], path, key.words);
    return check_map(*chosen, std::move(given), path);
  }

  Setting check_kind(const Key& key, Setting given, const std::string& path) {
    if (given && given.kind != Kind::map) return refuse(key, given, path);
    const Key& by = key.children[0];
    const Setting kind = given[by.name] ? given[by.name] : preset_of(by, given.origin);
    const auto chosen = std::ranges::find(key.variants, kind.text, &Key::name);
    if (chosen == key.variants.end()) return check_map(key, given, path);
    std::erase_if(given.children, [&](const Setting& member) {
      const auto uses_it = [&](const Key& map) { return map.find(member.key) != nullptr; };
      const auto has_it_preset = [&](const Key& map) {
        const Key* own = map.find(member.key);
        return own != nullptr && own->preset && reads_alike(preset_of(*own, {}), member);
      };
      const auto user = std::ranges::find_if(key.variants, uses_it);
      if (user == key.variants.end() || uses_it(*chosen)) return false;
      // A stored scenario spells out its kind's defaults, which must not hinder --set or a sweep.
      const bool is_left_over =
          member.origin.source->is_override
              ? !member
              : kind.origin.source->is_override && std::ranges::any_of(key.variants, has_it_preset);
      if (!is_left_over) {
        problems_.add(member.origin, join_keys(path, member.key),
                      fmt::format("the kind {} does not use this key; expected a kind that does, "
                                  "such as {}",
                                  in_quotes(kind.text), in_quotes(user->name)));
      }
      return true;
    });
    return check_map(*chosen, std::move(given), path);
  }

  Setting check_either(const Key& key, Setting given, const std::string& path) {
    if (given.kind == Kind::scalar && !is_valid(key.children[0], given.text))
      return refuse(key, given, path, key.children[0].words);
    if (given.kind == Kind::map) given.erase("");
    return check(key.children[given.kind == Kind::scalar ? 0 : 1], given, path);
  }

  Setting check_map(const Key& key, Setting given, const std::string& path) {
    if (given && given.kind != Kind::map) return refuse(key, given, path);
    report_repeats(given, path);
    for (const Setting& member : given.children) {
      if (key.find(member.key) != nullptr) continue;
      if (member.key.empty()) return refuse(key, member, path);
      problems_.add(member.origin, join_keys(path, member.key),
                    "unknown key" + hint(key, member.key));
    }
    keep_one_of(key.one_of, given, path);

    Setting map{.kind = Kind::map, .origin = given.origin};
    for (const Key& child : key.children) {
      const std::string child_path = join_keys(path, child.name);
      const Setting* member = given.find(child.name);
      if (member != nullptr && !is_unset(*member, child)) {
        add(map, child.name, check(child, *member, child_path));
      } else if (child.preset && (child.preset_beside.empty() || map[child.preset_beside])) {
        add(map, child.name, check(child, preset_of(child, given.origin), child_path));
      } else if (child.required) {
        problems_.add(given.origin, child_path, "missing; expected " + expectation(child));
      } else if (const Setting* partner = partner_of(child, key, given)) {
        problems_.add(
            partner->origin, child_path,
            fmt::format("missing beside {}; expected {}", partner->key, expectation(child)));
      }
    }
    return map;
  }

  // A given key that needs `child` beside it, or null.
  static const Setting* partner_of(const Key& child, const Key& map, const Setting& given) {
    if (std::ranges::count(map.all_or_none, child.name) == 0) return nullptr;
    for (const std::string_view name : map.all_or_none) {
      if (given[name]) return given.find(name);
    }
    return nullptr;
  }

  // `--set KEY=null` takes a key away. In a file, a key without a value is more likely a slip.
  static bool is_unset(const Setting& member, const Key& key) {
    return !member && (member.origin.source->is_override || (key.type == Type::map && key.preset));
  }

  void keep_one_of(std::span<const std::string_view> names, Setting& map, const std::string& path) {
    if (names.empty()) return;
    const auto is_rival = [&](const Setting& member) {
      return std::ranges::find(names, member.key) != names.end();
    };
    const auto is_override = [&](const Setting& member) {
      return is_rival(member) && member && member.origin.source->is_override;
    };
    // What --set gives takes the place of its rival in the file.
    if (std::ranges::any_of(map.children, is_override)) {
      std::erase_if(map.children, [&](const Setting& member) {
        return is_rival(member) && !is_override(member);
      });
    }
    const auto count = std::ranges::count_if(
        names, [&](std::string_view name) { return static_cast<bool>(map[name]); });
    if (count != 1) {
      problems_.add(map.origin, path,
                    fmt::format("found {} of {}; expected exactly one",
                                count == 0 ? "none" : "more than one", fmt::join(names, " and ")));
    }
  }

  void report_repeats(const Setting& map, const std::string& path) {
    std::map<std::string_view, int> first_lines;
    for (const Setting& member : map.children) {
      const auto [first, is_new] = first_lines.try_emplace(member.key, member.origin.line);
      if (!is_new) problems_.add_repeat(member.origin, join_keys(path, member.key), first->second);
    }
  }

  static void add(Setting& map, std::string_view name, Setting value) {
    value.key = name;
    if (value) map.children.push_back(std::move(value));
  }

  Problems& problems_;
};

}  // namespace

Setting check(const Setting& given, const Key& key, Problems& problems) {
  return Checker(problems).check(key, given, std::string(key.name));
}

std::optional<double> measure_of(const Key& key, std::string_view text) {
  if (key.type == Type::size) return parse_size(text);
  if (key.type == Type::power) return parse_power(text);
  if (key.type == Type::time) return quantity::milliseconds(text);
  if (key.type == Type::whole_number && !quantity::whole_number(text)) return std::nullopt;
  return quantity::number(text);
}

std::string item_path(std::string_view list, const Setting& item, std::size_t position) {
  const Setting& name = item["name"];
  return join_keys(list, name && !name.text.empty() ? name.text : std::to_string(position));
}

}  // namespace berth
