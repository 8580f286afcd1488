// Declares each key of a scenario once, together with the field that it fills:
//
//   keys.add(pool.price, number("price", "the price of one node-hour", 0, kMaxAmount));
//
// A declaring function runs in two ways. Keys::describe gathers its keys, and checks, defaults, the
// stored scenario, the JSON Schema and completion follow from them. Keys::fill sets its fields from
// settings that have passed those checks, and leaves alone the field of a key that is absent or was
// refused. Rules between keys are plain code after the keys.
#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "scenario/keys/key.hpp"
#include "scenario/tree/setting.hpp"

namespace berth::keys {

// The keys of one map. A key without a name stands for the map's own value.
class Keys {
 public:
  using Declare = std::function<void(Keys&)>;

  // Returns `key` with the children that `declare` adds. Each nested function runs once, so the
  // fields must be scratch ones.
  static Key describe(Key key, const Declare& declare);
  static void fill(const Setting& checked, std::string path, Problems& problems,
                   const Declare& declare);

  // The field is a number, a flag, a text or a path; or an optional or a Located one; or a vector
  // of them for a list, and of pairs for entries.
  Written add(auto& field, Key key) {
    const Setting& given = find(key.name);
    // Words such as `off` stand for no time at all.
    const bool is_word =
        key.type == Key::Type::time && std::ranges::count(key.words, given.text) > 0;
    if (given && !is_word) store(field, key, given, key.name);
    return add(std::move(key));
  }
  Written add(Key key);

  // A choice among words that stand for values. Without a preset, it is required.
  template <class Field>
  Written choose(Field& field, Name name, Help help,
                 std::initializer_list<std::pair<Name, std::type_identity_t<Field>>> meanings,
                 Preset preset = {}) {
    Key key = choice(name, help, {}, std::move(preset));
    key.required = !key.preset;
    for (const auto& [word, value] : meanings) {
      if (key.words.emplace_back(word) == find(name).text) field = value;
    }
    return add(std::move(key));
  }

  // `declare` adds the keys of a map, if it is there; or those of each map in a list.
  Written nest(Key key, const Declare& declare);
  template <class Spec>
  Written nest(Spec& spec, void (*declare)(Keys&, Spec&), Key key) {
    return nest(std::move(key), [&](Keys& inner) { declare(inner, spec); });
  }
  void or_list(const Declare& declare);

  // One of the forms of this map, which it has if its key `by` is the variant's name.
  void variant(Name by, Key form, const Declare& declare);

  void one_of(std::vector<Name> names) const;
  void all_or_none(std::vector<Name> names) const;

  // A key of this map, or the map itself.
  Written at(Name name = "") const { return written(find(name), name); }

  // Adds a problem, unless the key is absent. `key` replaces its own in the message.
  void refuse(const Written& value, std::string_view message, std::string_view key = "") const;
  void expect(const Written& value, std::string_view what) const {
    refuse(value, expected(value, what));
  }

 private:
  const Setting& find(Name name) const { return name.empty() ? *given_ : (*given_)[name]; }
  Written written(const Setting& value, Name name) const;
  void fill_items(const Setting& items, const std::string& path, const Declare& declare) const;

  static double number_in(const Key& key, const Setting& given);
  static std::int64_t integer_in(const Key& key, const Setting& given);

  template <class Value>
  void store(Value& field, const Key& key, const Setting& given, Name /*name*/) const {
    if constexpr (std::is_integral_v<Value>) {
      field = static_cast<Value>(integer_in(key, given));
    } else if constexpr (std::is_floating_point_v<Value>) {
      field = number_in(key, given);
    } else {
      field = given.text;
    }
  }
  template <class Value>
  void store(std::optional<Value>& field, const Key& key, const Setting& given, Name name) const {
    store(field.emplace(Value{}), key, given, name);
  }
  template <class Value>
  void store(Located<Value>& field, const Key& key, const Setting& given, Name name) const {
    field.at = written(given, name);
    store(field.value, key, given, name);
  }
  template <class Value>
  void store(std::pair<std::string, Value>& field, const Key& key, const Setting& given,
             Name name) const {
    field.first = given.key;
    store(field.second, key, given, name);
  }
  template <class Value>
  void store(std::vector<Value>& field, const Key& key, const Setting& given, Name name) const {
    field.clear();
    for (const Setting& item : given.children) {
      if (item) store(field.emplace_back(), key.children[0], item, name);
    }
  }

  Keys(Key* described, const Setting& given, std::string path, Problems* problems)
      : described_(described), given_(&given), path_(std::move(path)), problems_(problems) {}

  Key* described_;        // null while filling
  const Setting* given_;  // empty while describing
  std::string path_;
  Problems* problems_;
};

}  // namespace berth::keys
