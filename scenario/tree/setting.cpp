#include "scenario/tree/setting.hpp"

#include <algorithm>
#include <utility>

namespace berth {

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

}  // namespace berth
