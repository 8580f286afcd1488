#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.hpp"

namespace berth::pai {

// Numbers millions of keys from 0, in three flat arrays. Asking for the same key again is cheapest.
class KeyIndex {
 public:
  void reserve(std::size_t keys, std::size_t usual_length) {
    keys_.reserve(keys * usual_length);
    starts_.reserve(keys + 1);
    numbers_.reserve(keys);
  }

  // False if the key is known. It then gets no number, unless it is to be numbered `even_if_known`;
  // `find` keeps giving its first.
  bool add(std::string_view key, bool even_if_known = false) {
    const auto next = static_cast<std::uint32_t>(starts_.size() - 1);
    const auto is_it = [&](std::uint32_t known) { return (*this)[known] == key; };
    const bool is_new = numbers_.find_or_add(QuickHash(key), next, is_it) == next;
    if (is_new || even_if_known) starts_.push_back(keys_.append(key).size());
    return is_new;
  }

  std::optional<std::uint32_t> find(std::string_view key) {
    const auto is_it = [&](std::uint32_t known) { return (*this)[known] == key; };
    if (!latest_ || !is_it(*latest_)) latest_ = numbers_.find(QuickHash(key), is_it);
    return latest_;
  }

  std::string_view operator[](std::uint32_t number) const {
    return {&keys_[starts_[number]], starts_[number + 1] - starts_[number]};
  }

 private:
  std::string keys_;
  std::vector<std::size_t> starts_{0};
  HashIndex numbers_;
  std::optional<std::uint32_t> latest_;
};

}  // namespace berth::pai
