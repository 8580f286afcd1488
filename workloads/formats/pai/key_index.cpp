#include "workloads/formats/pai/key_index.hpp"

namespace berth::pai {

void KeyIndex::reserve(std::size_t keys, std::size_t usual_length) {
  keys_.reserve(keys * usual_length);
  starts_.reserve(keys + 1);
  numbers_.reserve(keys);
}

void KeyIndex::add(std::string_view key) {
  numbers_.find_or_add(QuickHash(key), static_cast<std::uint32_t>(starts_.size() - 1),
                       [&](std::uint32_t known) { return (*this)[known] == key; });
  keys_ += key;
  starts_.push_back(keys_.size());
}

bool KeyIndex::add_if_new(std::string_view key) {
  const auto next = static_cast<std::uint32_t>(starts_.size() - 1);
  const auto is_it = [&](std::uint32_t known) { return (*this)[known] == key; };
  if (numbers_.find_or_add(QuickHash(key), next, is_it) != next) return false;
  keys_ += key;
  starts_.push_back(keys_.size());
  return true;
}

std::optional<std::uint32_t> KeyIndex::find(std::string_view key) {
  const auto is_it = [&](std::uint32_t known) { return (*this)[known] == key; };
  if (!latest_ || !is_it(*latest_)) latest_ = numbers_.find(QuickHash(key), is_it);
  return latest_;
}

}  // namespace berth::pai
