// The one reader of delimited tables.
//
//   Table table(member, {.columns = {"job", "cpus"}});
//   const Column cpus = table.column("cpus");
//   while (table.next()) total += table[cpus].amount(kInCores);
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/tables/cell.hpp"
#include "io/tables/date_orders.hpp"
#include "io/tables/layout.hpp"

namespace berth {

struct Column {
  std::optional<std::size_t> position{};  // absent if the table lacks it
  std::string name{};
};

// Throws InputError. The member must outlive it.
class Table {
 public:
  Table(const Member& member, const TableLayout& layout);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  // A name that stands twice in the header must have equal cells in every row.
  Column column(std::string_view name);
  // If the table lacks it, its cells are all missing.
  Column optional_column(std::string_view name);
  auto columns(auto... names) { return std::array{column(names)...}; }
  auto optional_columns(auto... names) { return std::array{optional_column(names)...}; }
  std::span<const std::string> column_names() const { return header_.names; }

  // Moves to the next row, past blank rows and repeats of the header.
  bool next();

  [[gnu::always_inline]] Cell operator[](const Column& column) const {
    return {column.position ? row_[*column.position] : std::string_view(), column.name, place_,
            style_.numbers, &date_orders_};
  }

  // Where the current row begins.
  const Place& place() const { return place_; }
  std::int64_t rows_read() const { return rows_read_; }

  // A guess from the file's size, for reserving room; 0 if the size is not known.
  std::size_t expected_rows() const;

 private:
  bool is_header() const;
  [[noreturn]] void fail_on_width() const;

  const Member* member_;
  LineReader lines_;
  Header header_;
  RowStyle style_;
  ColumnDateOrders date_orders_;
  std::size_t first_named_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> twins_;
  Row row_;
  Place place_;
  std::int64_t rows_read_ = 0;
};

// Room for a mere guess must not use up a cap on memory: the next line may be a fault to report.
std::size_t most_rows_worth_reserving();

}  // namespace berth
