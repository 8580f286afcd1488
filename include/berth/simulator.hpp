// berth as a library: link to the CMake target berth::berth. Times are in seconds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace berth::api {

struct Column {
  using Flags = std::vector<std::uint8_t>;  // each is 0 or 1
  using Integers = std::vector<std::int64_t>;
  using Reals = std::vector<double>;
  using Texts = std::vector<std::string>;

  std::string name;
  std::variant<Flags, Integers, Reals, Texts> values;  // the type depends on the name alone
  Flags is_valid;  // 0 where the CSV file has an empty cell; the value there is 0 or ""
};

// What one CSV file of a run's folder holds. All columns have the same length.
struct Table {
  std::vector<Column> columns;

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().is_valid.size(); }
};

}  // namespace berth::api
