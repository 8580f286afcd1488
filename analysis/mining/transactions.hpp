// The input of rule mining: sets of named items.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace berth::mining {

using Item = std::uint32_t;
using Count = std::uint32_t;  // of transactions

// Stands between the items in a cell of rules.csv.
inline constexpr char kItemSeparator = '|';

class Transactions {
 public:
  Item add_item(std::string name);

  // To the transaction being built. An item that it has already counts once.
  void put(Item item) {
    if (latest_[item] == starts_.size()) return;
    latest_[item] = static_cast<Count>(starts_.size());
    ++counts_[item];
    cells_.push_back(item);
  }
  void end_transaction() { starts_.push_back(cells_.size()); }

  Count size() const { return static_cast<Count>(starts_.size() - 1); }
  std::span<const Item> operator[](Count at) const {
    return std::span(cells_).subspan(starts_[at], starts_[at + 1] - starts_[at]);
  }

  // By item.
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<Count>& counts() const { return counts_; }

 private:
  std::vector<std::string> names_;
  std::vector<Count> counts_;
  std::vector<Count> latest_;  // the last transaction that has the item, from 1
  std::vector<Item> cells_;
  std::vector<std::size_t> starts_{0};
};

// One transaction a line, with commas between its items. Throws InputError.
Transactions read_baskets(const std::filesystem::path& path);

}  // namespace berth::mining
