// The text that sacct prints as a table, and what a row of it says that its job held.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "io/tables/table.hpp"

namespace berth::sacct {

// Also true of the fixed-width output, which `as_table` refuses.
bool recognises(const Member& member);

struct Text {
  Member member;
  TableLayout layout;
};

// sacct quotes nothing, so its free text may hold line breaks and the delimiter. This mends such
// rows and keeps their line numbers. `member` must outlive the result. Throws InputError.
Text as_table(const Member& member);

struct Request {
  Resources total{};
  std::int64_t nodes = 0;        // 0 if it is not known
  std::string_view gpu_model{};  // valid as long as the row
};

// The value of `key` in a list such as "cpu=8,mem=64G"; missing if it is not there.
Cell tres_value(const Cell& list, std::string_view key);

// The columns that a request can come from. What was allocated comes before what was asked for.
class RequestColumns {
 public:
  explicit RequestColumns(Table& table) : table_(table) {}

  bool any() const {
    return has_gpus() ||
           std::ranges::any_of(cpus_, [](auto& one) { return one.position.has_value(); });
  }
  bool has_gpus() const {
    return alloc_tres_.position || req_tres_.position || alloc_gres_.position || req_gres_.position;
  }
  Request read() const;  // of the current row

 private:
  Amount requested_memory(const Request& request) const;

  Table& table_;
  Column alloc_tres_ = table_.optional_column("AllocTRES");
  Column req_tres_ = table_.optional_column("ReqTRES");
  Column alloc_gres_ = table_.optional_column("AllocGRES");
  Column req_gres_ = table_.optional_column("ReqGRES");
  Column req_mem_ = table_.optional_column("ReqMem");
  std::array<Column, 3> cpus_ = table_.optional_columns("AllocCPUS", "NCPUS", "ReqCPUS");
  std::array<Column, 3> nodes_ = table_.optional_columns("NNodes", "AllocNodes", "ReqNodes");
};

}  // namespace berth::sacct
