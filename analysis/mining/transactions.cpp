#include "analysis/mining/transactions.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/name_table.hpp"
#include "io/files/input.hpp"
#include "io/tables/row.hpp"

namespace berth::mining {

Item Transactions::add_item(std::string name) {
  names_.push_back(std::move(name));
  counts_.push_back(0);
  latest_.push_back(0);
  return static_cast<Item>(names_.size() - 1);
}

Transactions read_baskets(const std::filesystem::path& path) {
  const Input input(path, Hashing::off);
  if (input.members().size() > 1) {
    throw InputError(fmt::format("{}: found {} files, expected one with a basket on each line",
                                 input.name(), input.members().size()));
  }
  const Member& file = input.members().front();
  Transactions baskets;
  NameTable items;
  LineReader lines(file);
  Row row;
  // Where no line has a comma, a spreadsheet may have used its own delimiter.
  const std::size_t other = file.head.find_first_of(";\t");
  const bool has_commas = file.head.find(',') != std::string::npos;
  const Dialect dialect{has_commas || other == std::string::npos ? ',' : file.head[other]};
  while (const auto line = lines.next()) {
    if (trimmed(*line).empty()) continue;
    row.split(*line, dialect, &lines);
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string_view name = row[at];
      if (name.empty()) continue;
      const Item item = items.intern(name) - 1;  // the table begins with the empty name
      if (item == baskets.names().size()) baskets.add_item(std::string(name));
      baskets.put(item);
    }
    baskets.end_transaction();
  }
  if (baskets.names().empty()) Place{file.name}.fail("found no items, expected a basket a line");
  return baskets;
}

}  // namespace berth::mining
