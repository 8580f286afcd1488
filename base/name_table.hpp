#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.hpp"

namespace berth {

using NameId = std::uint32_t;

// The id of the empty name, in every table.
inline constexpr NameId kNoName = 0;

// Gives each distinct name a small number, in order of first appearance.
class NameTable {
 public:
  NameId intern(std::string_view name) {
    if (name.empty()) return kNoName;
    if (name != names_[latest_]) latest_ = find_or_add(name);
    return latest_;
  }

  std::optional<NameId> find(std::string_view name) const {
    if (name.empty()) return kNoName;
    return ids_.find(QuickHash(name), [&](NameId known) { return names_[known] == name; });
  }

  const std::string& operator[](NameId id) const { return names_[id]; }

  // One more than the largest id.
  std::size_t size() const { return names_.size(); }

 private:
  [[gnu::noinline]] NameId find_or_add(std::string_view name) {
    const NameId id = ids_.find_or_add(QuickHash(name), static_cast<NameId>(names_.size()),
                                       [&](NameId known) { return names_[known] == name; });
    if (id == names_.size()) names_.emplace_back(name);
    return id;
  }

  std::vector<std::string> names_{""};
  HashIndex ids_;            // of all but the empty name
  NameId latest_ = kNoName;  // a row often repeats the name of the row before
};

}  // namespace berth
