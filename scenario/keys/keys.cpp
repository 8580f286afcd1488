#include "scenario/keys/keys.hpp"

#include <cmath>

#include "scenario/keys/check.hpp"
#include "scenario/quantity.hpp"

namespace berth::keys {

Key Keys::describe(Key key, const Declare& declare) {
  const Setting nothing;
  Keys keys(key.type == Key::Type::list ? key.children.data() : &key, nothing, "", nullptr);
  declare(keys);
  return key;
}

void Keys::fill(const Setting& checked, std::string path, Problems& problems,
                const Declare& declare) {
  Keys keys(nullptr, checked, std::move(path), &problems);
  declare(keys);
}

void Keys::fill_items(const Setting& items, const std::string& path, const Declare& declare) const {
  for (std::size_t at = 0; at < items.children.size(); ++at)
    fill(items.children[at], item_path(path, items.children[at], at), *problems_, declare);
}

Written Keys::add(Key key) {
  if (described_ == nullptr) return at(key.name);
  described_->children.push_back(std::move(key));
  return {};
}

Written Keys::nest(Key key, const Declare& declare) {
  if (described_ != nullptr) return add(describe(std::move(key), declare));
  Written value = at(key.name);
  if (key.type == Key::Type::list) {
    fill_items(find(key.name), value.key, declare);
  } else if (value) {
    fill(find(key.name), value.key, *problems_, declare);
  }
  return value;
}

void Keys::or_list(const Declare& declare) {
  if (described_ != nullptr) described_->or_list = {describe(list("", "", map("", "")), declare)};
  if (given_->kind == Setting::Kind::list) fill_items(*given_, path_, declare);
}

void Keys::variant(Name by, Key form, const Declare& declare) {
  if (find(by).text == form.name) declare(*this);
  if (described_ == nullptr) return;
  const Key& added = described_->variants.emplace_back(describe(std::move(form), declare));
  if (described_->type == Key::Type::named) return described_->words.push_back(added.name);
  for (const Key& key : added.children) {
    const auto known = std::ranges::find(described_->children, key.name, &Key::name);
    if (known == described_->children.end()) {
      described_->children.push_back(key);
    } else if (key.type != Key::Type::named) {
      // Editors are told only what holds for every variant.
      if (known->preset != key.preset) known->preset.reset();
      known->min = std::min(known->min, key.min);
      known->max = std::max(known->max, key.max);
    }
  }
}

void Keys::one_of(std::vector<Name> names) const {
  if (described_ != nullptr) described_->one_of = std::move(names);
}

void Keys::all_or_none(std::vector<Name> names) const {
  if (described_ != nullptr) described_->all_or_none = std::move(names);
}

void Keys::refuse(const Written& value, std::string_view message, std::string_view key) const {
  if (value) problems_->add(value.origin, key.empty() ? value.key : key, message);
}

Written Keys::written(const Setting& value, Name name) const {
  if (!value) return {};
  return {value.origin, name.empty() ? path_ : join_keys(path_, name), value.text};
}

double Keys::number_in(const Key& key, const Setting& given) {
  const double value = measure_of(key, given.text).value_or(0) * key.scale;
  return key.type == Key::Type::time ? std::round(value) : value;
}

std::int64_t Keys::integer_in(const Key& key, const Setting& given) {
  if (key.type == Key::Type::flag) return quantity::flag(given.text) == true ? 1 : 0;
  // A seed may have more digits than a double holds.
  if (key.type == Key::Type::whole_number) return quantity::whole_number(given.text).value_or(0);
  return std::llround(number_in(key, given));
}

}  // namespace berth::keys
