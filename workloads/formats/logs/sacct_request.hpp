// What a row of sacct's output says that its job held.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/tables/table.hpp"

namespace berth::sacct {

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
  explicit RequestColumns(Table& table);

  bool any() const;
  bool has_gpus() const;
  Request read(const Table& table) const;

 private:
  Amount requested_memory(const Table& table, const Request& request) const;

  Column alloc_tres_, req_tres_, alloc_gres_, req_gres_, req_mem_;
  std::vector<Column> cpus_, nodes_;
};

}  // namespace berth::sacct
