#include "workloads/formats/plain_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/values/date.hpp"
#include "workloads/formats/estimates.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::plain {
namespace {

// A spreadsheet's numbers for these days, when they are read as seconds.
constexpr Time kDayNumberOf2000 = 36'526 * kSecond;
constexpr Time kDayNumberOf2050 = 54'789 * kSecond;

// Well formed or not: 2024-13-45 should be refused as a date, and not as a span.
bool looks_like_date(std::string_view text) {
  if (parse_number(text, {Mark::decimal, Mark::decimal})) return false;
  const auto parsed = parse_date(text);
  const DateFault* fault = std::get_if<DateFault>(&parsed);
  return fault == nullptr || *fault == DateFault::ambiguous || std::ranges::count(text, '-') > 1 ||
         std::ranges::count(text, '/') > 0;
}

}  // namespace

FieldTable::FieldTable(const Member& member, const TraceSource& source)
    : Table(member, layout_of(member, source.columns)), bindings_(column_names(), source.columns) {
  for (std::size_t field = 0; field < kFieldCount; ++field) {
    const std::string& name = bindings_[static_cast<Field>(field)].column;
    if (!name.empty()) columns_[field] = column(name);
  }
  estimate_ = estimate_column(source, *this);
  if (const std::string lacking = bindings_.lacking(); !lacking.empty()) {
    const std::vector<std::string_view> names(column_names().begin(), column_names().end());
    place().fail(fmt::format(
        "found the columns {}, expected also {}; rename a column, or map it with workload.columns",
        list_of(names), lacking));
  }
}

std::vector<std::string_view> FieldTable::unused_columns() const {
  std::vector<std::string_view> unused;
  for (const std::string& name : column_names()) {
    if (!name.empty() && !bindings_.uses(name) && name != estimate_.name) unused.emplace_back(name);
  }
  return unused;
}

Amount FieldTable::given_amount(Field field) const {
  const auto [number, unit] = quantity(field);
  return number.amount(unit);
}

double FieldTable::given_measure(Field field) const {
  const auto [number, unit] = quantity(field);
  number.amount(unit);  // for its checks of the range
  return number.number() * unit.scale;
}

Time FieldTable::given_span(Field field) const {
  const Cell cell = (*this)[field];
  if (const std::size_t colon = cell.as_written().find(':'); colon != std::string_view::npos) {
    if (colon == cell.as_written().rfind(':'))
      cell.fail("hours, minutes and seconds, such as 01:30:00 or 00:01:30");
    return clock_span(cell);
  }
  const auto [number, unit] = quantity(field);
  return number.time(unit);
}

Time FieldTable::given_instant(Field field) {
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

bool FieldTable::flag(Field field) const {
  const Cell cell = (*this)[field];
  const auto is = [&](std::string_view word) { return equal_ignoring_case(cell.text(), word); };
  if (cell.missing() || is("0") || is("0.0") || is("false") || is("no")) return false;
  if (is("1") || is("1.0") || is("true") || is("yes")) return true;
  cell.fail("1, 0, true, false, yes or no");
}

}  // namespace berth::plain
