// A plain table, whose cells are asked for by field and come in berth's units.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "io/values/date.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/notation.hpp"
#include "workloads/formats/plain_columns.hpp"

namespace berth::plain {

// A spreadsheet's numbers for these days, when they are read as seconds.
inline constexpr Time kDayNumberOf2000 = 36'526 * kSecond;
inline constexpr Time kDayNumberOf2050 = 54'789 * kSecond;

// Well formed or not: 2024-13-45 should be refused as a date, and not as a span.
inline bool looks_like_date(std::string_view text) {
  if (parse_number(text, {Mark::decimal, Mark::decimal})) return false;
  const auto parsed = parse_date(text);
  const DateFault* fault = std::get_if<DateFault>(&parsed);
  return fault == nullptr || *fault == DateFault::ambiguous || std::ranges::count(text, '-') > 1 ||
         std::ranges::count(text, '/') > 0;
}

// Throws InputError. The member must outlive it.
class FieldTable : public Table {
 public:
  explicit FieldTable(const Reading& reading)
      : Table(reading.only_member(), layout_of(reading.only_member(), reading.source.columns)),
        bindings_(column_names(), reading.source.columns) {
    for (std::size_t field = 0; field < kFieldCount; ++field) {
      const std::string& name = bindings_[static_cast<Field>(field)].column;
      if (!name.empty()) columns_[field] = column(name);
    }
    estimate_ = reading.estimate_column(*this);
    if (const std::string lacking = bindings_.lacking(); !lacking.empty()) {
      const std::vector<std::string_view> names(column_names().begin(), column_names().end());
      place().fail(
          fmt::format("found the columns {}, expected also {}; rename a column, or map it with "
                      "workload.columns",
                      list_of(names), lacking));
    }
  }

  std::vector<std::string_view> unused_columns() const {
    std::vector<std::string_view> unused;
    for (const std::string& name : column_names()) {
      if (!name.empty() && !bindings_.uses(name) && name != estimate_.name)
        unused.emplace_back(name);
    }
    return unused;
  }

  bool has(Field field) const { return bindings_.has(field); }

  using Table::operator[];
  [[gnu::always_inline]] Cell operator[](Field field) const {
    return (*this)[columns_[static_cast<std::size_t>(field)]];
  }

  // Most fields are absent from most tables, so that case is quick.
  Amount amount(Field field) const { return is_given(field) ? given_amount(field) : 0; }
  std::optional<double> measured(Field field) const {
    return is_given(field) ? std::optional(given_measure(field)) : std::nullopt;
  }
  std::optional<Time> span(Field field) const {
    return is_given(field) ? std::optional(given_span(field)) : std::nullopt;
  }
  std::optional<Time> instant(Field field) {
    return is_given(field) ? std::optional(given_instant(field)) : std::nullopt;
  }
  std::optional<Time> estimate() const { return (*this)[estimate_].optional_time(); }
  bool flag(Field field) const {
    const Cell cell = (*this)[field];
    const auto is = [&](std::string_view word) { return equal_ignoring_case(cell.text(), word); };
    if (cell.missing() || is("0") || is("0.0") || is("false") || is("no")) return false;
    if (is("1") || is("1.0") || is("true") || is("yes")) return true;
    cell.fail("1, 0, true, false, yes or no");
  }

  // Whether the instants so far were dates or Unix times, and not offsets from a time 0.
  bool has_dates() const { return saw_date_ || !saw_offset_; }

  // The row's first instant as it is written, if the instants are dates; or else nothing.
  std::string_view first_date() const {
    if (!saw_date_) return {};
    for (const Field field : {Field::submit, Field::start, Field::end, Field::deletion}) {
      if (is_given(field)) return (*this)[field].text();
    }
    return {};
  }

  // Whether they all looked like a spreadsheet's dates shown as numbers, such as 45306.375.
  bool may_have_day_numbers() const { return saw_part_of_day_ && !saw_other_than_day_; }

 private:
  bool is_given(Field field) const { return has(field) && !(*this)[field].missing(); }

  // Kept out of line, so that the test for an absent field is small enough to be inlined.
  [[gnu::noinline]] Amount given_amount(Field field) const {
    const auto [number, unit] = quantity(field);
    return number.amount(unit);
  }

  [[gnu::noinline]] double given_measure(Field field) const {
    const auto [number, unit] = quantity(field);
    number.amount(unit);  // for its checks of the range
    return number.number() * unit.scale;
  }

  [[gnu::noinline]] Time given_span(Field field) const {
    const Cell cell = (*this)[field];
    if (const std::size_t colon = cell.as_written().find(':'); colon != std::string_view::npos) {
      if (colon == cell.as_written().rfind(':'))
        cell.fail("hours, minutes and seconds, such as 01:30:00 or 00:01:30");
      return clock_span(cell);
    }
    const auto [number, unit] = quantity(field);
    return number.time(unit);
  }

  [[gnu::noinline]] Time given_instant(Field field) {
    const Cell cell = (*this)[field];
    const bool is_date = looks_like_date(cell.as_written());
    const Time time = is_date ? cell.date() : given_span(field);
    saw_date_ = saw_date_ || is_date;
    saw_offset_ = saw_offset_ || (!is_date && time < kEarliestUnixTime);
    if (saw_date_ && saw_offset_)
      cell.fail(is_date ? "an offset from time 0, like the times before it"
                        : "a date, like the times before it");
    saw_part_of_day_ = saw_part_of_day_ || time % kSecond != 0;
    saw_other_than_day_ = saw_other_than_day_ || time < kDayNumberOf2000 || time > kDayNumberOf2050;
    return time;
  }

  std::pair<Cell, Unit> quantity(Field field) const {
    const Cell cell = (*this)[field];
    const Unit bare = bindings_[field].unit;
    return is_digit(cell.as_written().back()) ? std::pair(cell, bare)
                                              : number_and_unit(cell, field, bare);
  }

  Bindings bindings_;
  std::array<Column, kFieldCount> columns_;
  Column estimate_;
  bool saw_date_ = false;
  bool saw_offset_ = false;
  bool saw_part_of_day_ = false;
  bool saw_other_than_day_ = false;
};

}  // namespace berth::plain
