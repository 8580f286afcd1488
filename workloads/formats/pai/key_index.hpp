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
  void reserve(std::size_t keys, std::size_t usual_length);

  // The key gets the next number even if it is known, but `find` keeps giving its first.
  void add(std::string_view key);
  // A known key gets no number, and false is returned.
  bool add_if_new(std::string_view key);
  std::optional<std::uint32_t> find(std::string_view key);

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
