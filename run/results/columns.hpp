// Makes both forms of a table from the one place that declares its columns.
//
// A table is a struct that is built from a Run. Its `rows(visit)` calls visit(row) for each row,
// and its `columns(column)` calls column(name, value_of) for each column. What value_of(row)
// returns decides the column's type: a bool, an integer, a double or Thousandths, or text, or an
// optional one of these. These are templates so that writing a row compiles to straight code.
#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <utility>

#include "run/results/tables.hpp"

namespace berth {

// It comes in parts, so that nothing is joined for each row.
struct ColumnName {
  ColumnName(const char* whole) : first(whole) {}
  ColumnName(std::string_view head, std::string_view tail) : first(head), second(tail) {}

  std::string text() const { return std::string(first).append(second); }

  std::string_view first;
  std::string_view second{};
};

// A value as it is kept in memory; nothing for an empty cell.
template <class Value>
auto in_memory(const Value& value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? in_memory(*value) : std::nullopt;
  } else if constexpr (std::same_as<Value, bool>) {
    return std::optional<std::uint8_t>(value);
  } else if constexpr (std::integral<Value>) {
    return std::optional<std::int64_t>(value);
  } else if constexpr (std::same_as<Value, report::Thousandths>) {
    return std::optional(static_cast<double>(value.count) / 1000);
  } else if constexpr (std::floating_point<Value>) {
    return std::isfinite(value) ? std::optional<double>(value) : std::nullopt;
  } else {
    return value.empty() ? std::nullopt : std::optional<std::string>(value);
  }
}

template <class Value>
void append(api::Column& column, std::optional<Value> value) {
  column.is_valid.push_back(value.has_value());
  std::get<std::vector<Value>>(column.values).push_back(std::move(value).value_or(Value()));
}

// Left to itself, the compiler gives up on inlining the cells, which costs a tenth of the speed.
template <class Declared>
[[gnu::flatten]] void write_table(const Run& run, report::CsvWriter& csv) {
  const Declared table{run};
  table.columns([&](const ColumnName& name, const auto& /*value_of*/) { csv.cell(name.text()); });
  csv.end_row();
  table.rows([&](const typename Declared::Row& row) {
    table.columns(
        [&](const ColumnName& /*name*/, const auto& value_of) { csv.cell(value_of(row)); });
    csv.end_row();
  });
}

template <class Declared>
api::Table collect_table(const Run& run) {
  using Row = typename Declared::Row;
  const Declared table{run};
  api::Table result;
  table.columns([&](const ColumnName& name, const auto& value_of) {
    using Value = typename decltype(in_memory(value_of(std::declval<Row>())))::value_type;
    result.columns.push_back({name.text(), std::vector<Value>(), {}});
  });
  table.rows([&](const Row& row) {
    auto column = result.columns.begin();
    table.columns([&](const ColumnName& /*name*/, const auto& value_of) {
      append(*column++, in_memory(value_of(row)));
    });
  });
  return result;
}

template <class Declared>
constexpr RunTable table_named(std::string_view name) {
  return {name, write_table<Declared>, collect_table<Declared>};
}

}  // namespace berth
