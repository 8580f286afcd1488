#include "base/name_table.hpp"

namespace berth {

NameId NameTable::find_or_add(std::string_view name) {
  const NameId id = ids_.find_or_add(QuickHash(name), static_cast<NameId>(names_.size()),
                                     [&](NameId known) { return names_[known] == name; });
  if (id == names_.size()) names_.emplace_back(name);
  return id;
}

std::optional<NameId> NameTable::find(std::string_view name) const {
  if (name.empty()) return kNoName;
  return ids_.find(QuickHash(name), [&](NameId known) { return names_[known] == name; });
}

}  // namespace berth
