// Finds items that are kept elsewhere under a number. It is one flat array, since a node for each
// of millions of names would cost more than parsing them. bench/names.cpp measures it.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace berth {

// A hash for a HashIndex. It may differ between machines, so no result may depend on it.
class QuickHash {
 public:
  QuickHash() = default;

  explicit QuickHash(std::string_view text) : state_(text.size() * kOdd) {
    const std::size_t size = text.size();
    if (size >= 8) {
      for (std::size_t at = 0; at + 8 < size; at += 8) add(load<std::uint64_t>(text, at));
      add(load<std::uint64_t>(text, size - 8));
    } else if (size >= 4) {
      add(load<std::uint32_t>(text, 0) << 32U | load<std::uint32_t>(text, size - 4));
    } else if (size >= 2) {
      add(load<std::uint16_t>(text, 0) << 16U | load<std::uint16_t>(text, size - 2));
    } else if (size == 1) {
      add(load<std::uint8_t>(text, 0));
    }
  }

  void add(std::uint64_t word) {
    state_ = (state_ ^ word) * kOdd;
    state_ ^= state_ >> 32U;
  }

  std::uint32_t value() const { return static_cast<std::uint32_t>(state_ * kOdd >> 32U); }

 private:
  static constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15U;

  template <class Word>
  static std::uint64_t load(std::string_view text, std::size_t at) {
    Word word = 0;
    std::memcpy(&word, &text[at], sizeof word);
    return word;
  }

  std::uint64_t state_ = 0;
};

// `is_it(number)` tells whether the item of that number is the one that is sought.
class HashIndex {
 public:
  std::optional<std::uint32_t> find(QuickHash hash, const auto& is_it) const {
    const Slot& slot = slots_[position_of(hash.value(), is_it)];
    return slot.end == 0 ? std::nullopt : std::optional(slot.end - 1);
  }

  // The item's number, which becomes `number` if the item is new.
  std::uint32_t find_or_add(QuickHash hash, std::uint32_t number, const auto& is_it) {
    Slot& slot = slots_[position_of(hash.value(), is_it)];
    if (slot.end != 0) return slot.end - 1;
    slot = {hash.value(), number + 1};
    if (2 * ++size_ > slots_.size()) reserve(size_);
    return number;
  }

  void reserve(std::size_t items) {
    if (2 * items <= slots_.size()) return;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::bit_ceil(2 * items)))) {
      if (slot.end != 0) slots_[position_of(slot.hash, [](std::uint32_t) { return false; })] = slot;
    }
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t end = 0;  // one more than the item's number; 0 while the slot is free
  };

  std::size_t position_of(std::uint32_t hash, const auto& is_it) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
      const Slot& slot = slots_[at];
      if (slot.end == 0 || (slot.hash == hash && is_it(slot.end - 1))) return at;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(2);  // a power of 2, at most half of them taken
  std::size_t size_ = 0;
};

}  // namespace berth
