#include "scenario/keys/key.hpp"

#include <algorithm>
#include <utility>

namespace berth {

const Key* Key::find(std::string_view child) const {
  const auto found = std::ranges::find(children, child, &Key::name);
  return found != children.end() ? &*found : nullptr;
}

namespace keys {

Key text(Name name, Help help, Preset preset) {
  return {name, Key::Type::text, help, std::move(preset)};
}
Key choice(Name name, Help help, std::vector<Name> words, Preset preset) {
  return or_words({name, Key::Type::choice, help, std::move(preset)}, std::move(words));
}
Key flag(Name name, Help help, bool preset) {
  return {name, Key::Type::flag, help, preset ? "true" : "false"};
}
Key whole(Name name, Help help, double min, double max, Preset preset) {
  return {name, Key::Type::whole_number, help, std::move(preset), min, max};
}
Key number(Name name, Help help, double min, double max, Preset preset) {
  return {name, Key::Type::number, help, std::move(preset), min, max};
}
Key size(Name name, Help help, double min, double max) {
  return {name, Key::Type::size, help, {}, min, max};
}
Key time(Name name, Help help, double min, Preset preset) {
  return {name, Key::Type::time, help, std::move(preset), min, kLatest};
}
Key list(Name name, Help help, Key item, Preset preset) {
  Key key{name, Key::Type::list, help, std::move(preset)};
  key.children.push_back(std::move(item));
  return key;
}
Key entries(Name name, Help help, Key value) {
  return {.name = name, .type = Key::Type::entries, .help = help, .children = {std::move(value)}};
}
Key map(Name name, Help help, Preset preset) {
  return {name, Key::Type::map, help, std::move(preset)};
}

Key cores(Name name, Help help) {
  return {name, Key::Type::number, help, {}, 0, kMaxAmount / kCore, kCore};
}
Key gpus(Name name, Help help, double min, double max, Preset preset) {
  return {name, Key::Type::number, help, std::move(preset), min, max, kWholeGpu};
}

Key required(Key key) {
  key.required = true;
  return key;
}
Key with_shorthand(Key key) {
  key.has_shorthand = true;
  return key;
}
Key or_words(Key key, std::vector<Name> words) {
  key.words = std::move(words);
  return key;
}

}  // namespace keys
}  // namespace berth
