#include "io/tables/table.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/resource.h>

namespace berth {

Table::Table(const Member& member, const TableLayout& layout)
    : member_(&member),
      lines_(member),
      header_(find_header(member, layout)),
      style_(find_row_style(member, header_)),
      date_orders_(member, header_),
      place_{member.name, header_.line} {
  while (lines_.place().line < header_.line && lines_.next()) {
  }
  while (first_named_ + 1 < header_.names.size() && header_.names[first_named_].empty())
    ++first_named_;
}

Column Table::optional_column(std::string_view name) {
  Column column{.name = std::string(name)};
  for (std::size_t at = 0; at < header_.names.size(); ++at) {
    if (header_.names[at].empty() || !same_column_name(header_.names[at], name)) continue;
    if (column.position) {
      twins_.emplace_back(*column.position, at);
    } else {
      column = {at, header_.names[at]};
    }
  }
  return column;
}

Column Table::column(std::string_view name) {
  Column column = optional_column(name);
  if (column.position) return column;
  const std::vector<std::string_view> present(header_.names.begin(), header_.names.end());
  const std::string nearest = did_you_mean(name, present);
  Place{member_->name, header_.line}.fail(
      fmt::format("no column {} in the header{}", in_quotes(name),
                  nearest.empty() ? ", which has " + list_of(present) : nearest));
}

bool Table::next() {
  while (const auto line = lines_.next()) {
    place_.line = lines_.place().line;
    row_.split(*line, header_.dialect, &lines_);
    if (row_.empty_from(0) || is_header()) continue;
    if (row_.size() != style_.width || !row_.empty_from(header_.names.size())) {
      if (row_.size() == 1 && row_[0] == "```")
        continue;  // the end of a table that was copied from Markdown
      fail_on_width();
    }
    for (const auto& [one, other] : twins_) {
      if (row_[one] == row_[other]) continue;
      place_.fail(fmt::format("column {} stands twice in the header, and here holds both {} and {}",
                              in_quotes(header_.names[one]), in_quotes(row_[one]),
                              in_quotes(row_[other])));
    }
    ++rows_read_;
    return true;
  }
  return false;
}

bool Table::is_header() const {
  const std::size_t shared = std::min(row_.size(), header_.names.size());
  for (std::size_t at = first_named_; at < shared; ++at) {
    const std::string_view cell = row_[at];
    const std::string_view name = header_.names[at];
    // Cells often begin like their column's name, as instance_7 does, but seldom end like it.
    if (!cell.empty() && !name.empty() && lower_case(cell.back()) != lower_case(name.back()))
      return false;
    if (!same_column_name(cell, name)) return false;
  }
  return shared > first_named_ && shared >= std::min(style_.width, header_.names.size());
}

void Table::fail_on_width() const {
  const bool too_few = row_.size() < style_.width;
  place_.fail(fmt::format("found {} cell{} beginning with {}, expected {}; {}", row_.size(),
                          row_.size() == 1 ? "" : "s", in_quotes(row_[0]),
                          row_.size() == style_.width ? header_.names.size() : style_.width,
                          too_few ? "is the row cut short, or not part of the table?"
                                  : fmt::format("does a cell hold an unquoted {}?",
                                                in_quotes({&header_.dialect.delimiter, 1}))));
}

std::size_t Table::expected_rows() const {
  const std::string& head = member_->head;
  const std::size_t line_length = head.size() / (std::ranges::count(head, '\n') + 1);
  const std::size_t rows = member_->size / std::max(line_length, style_.width + 1);
  return std::min(rows + rows / 8, most_rows_worth_reserving());
}

std::size_t most_rows_worth_reserving() {
  constexpr std::size_t kBytesForARow = 4096;  // several times what any reader takes
  std::size_t rows = 4'000'000;
  for (const auto kind : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap{}; getrlimit(kind, &cap) == 0)
      rows = std::min(rows, cap.rlim_cur / kBytesForARow);
  }
  return rows;
}

}  // namespace berth
