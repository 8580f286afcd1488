// Which of day and month comes first in each column of a table.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/layout.hpp"
#include "io/values/date.hpp"

namespace berth {

// The one date that tells may stand in the last row, so the table is read a second time, once the
// first date that depends on the order is met. The member and the header must outlive it.
class ColumnDateOrders {
 public:
  ColumnDateOrders(const Member& member, const Header& header)
      : member_(&member), header_(&header) {}

  // The orders that fit all dates of the column. Where that is several, the table's other columns
  // of dates decide, if they agree. Throws InputError if it is none.
  DateOrders of(std::string_view column) const;

 private:
  struct Evidence {
    DateOrders orders = kAnyDateOrder;
    std::string witness{};  // the last date that narrowed them
    std::int64_t witness_line = 0;
    std::string conflict{};  // the message about the first date that fits none
    bool has_other_text = false;

    void add(std::string_view text, std::string_view column, const Place& place);
  };

  void read() const;

  const Member* member_;
  const Header* header_;
  mutable std::vector<Evidence> columns_;  // empty until it is needed
};

}  // namespace berth
