#include "io/tables/date_orders.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth {

void ColumnDateOrders::Evidence::add(std::string_view text, std::string_view column,
                                     const Place& place) {
  if (!conflict.empty() || std::ranges::none_of(text, is_digit)) return;  // such as Unknown
  const auto is_mark = [](char byte) { return byte == '/' || byte == '-' || byte == '.'; };
  const ParsedDate date = std::ranges::count_if(text, is_mark) < 2
                              ? ParsedDate{DateFault::malformed}
                              : parse_date_in(kAnyDateOrder, text);
  has_other_text = has_other_text || date.time == decltype(date.time)(DateFault::malformed);
  const DateOrders left = orders & date.orders;
  if (left.none()) {
    conflict = fmt::format(
        "{}: column {}: found {}, expected day and month in the order of {} on line {}; write the "
        "column's dates in one way, best as YYYY-MM-DD",
        place.text(), in_quotes(column), in_quotes(text), in_quotes(witness), witness_line);
  } else if (left != orders) {
    orders = left;
    witness = text;
    witness_line = place.line;
  }
}

void ColumnDateOrders::read() const {
  const std::vector<std::string>& names = header_->names;
  columns_.resize(names.size());
  LineReader lines(*member_);
  Row row;
  while (const auto line = lines.next()) {
    const Place place = lines.place();
    if (place.line <= header_->line) continue;
    row.split(*line, header_->dialect, &lines);
    for (std::size_t at = 0; at < std::min(row.size(), names.size()); ++at)
      columns_[at].add(row[at], names[at], place);
  }
  DateOrders common = kAnyDateOrder;
  for (const Evidence& column : columns_) {
    if (!column.has_other_text) common &= column.orders;
  }
  for (Evidence& column : columns_) {
    if ((column.orders & common).any()) column.orders &= common;
  }
}

DateOrders ColumnDateOrders::of(std::string_view column) const {
  if (columns_.empty()) read();
  const auto name = std::ranges::find(header_->names, column);
  if (name == header_->names.end()) return kAnyDateOrder;
  const Evidence& evidence = columns_[name - header_->names.begin()];
  if (!evidence.conflict.empty()) throw InputError(evidence.conflict);
  return evidence.orders;
}

}  // namespace berth
