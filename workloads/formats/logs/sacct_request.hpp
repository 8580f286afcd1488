// What a row of sacct says that its job held, or was waiting for.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "io/tables/table.hpp"
#include "workloads/formats/instances.hpp"
#include "workloads/formats/logs/slurm_notation.hpp"

namespace berth::sacct {

struct Request {
  Shape total{};
  std::int64_t nodes = 0;     // 0 if it is not known
  std::int64_t shards = 0;    // in all, and not yet in `total`
  WholeNodes::Size asked{};   // beside an allocation, if the row gives both
  NameId gpu_type = kNoName;  // that it was given
  bool is_allocated = false;
  bool shares_gpus = false;
  bool is_exclusive = false;
  bool has_untracked_gpus = false;  // only its command line shows them
};

// Old releases add a question mark to a number that they do not know.
inline bool is_unknown_size(const Cell& cell) {
  return cell.missing() || cell.text().ends_with('?');
}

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
  // Of the current row, which is a component of a heterogeneous job or else component 0.
  Request read(std::int64_t component, NameTable& selectors) const;

 private:
  Amount requested_memory(const Request& request) const;
  void read_gpus(Request& request, const SubmitOptions& options, NameTable& selectors) const;

  Table& table_;
  Column alloc_tres_ = table_.optional_column("AllocTRES");
  Column req_tres_ = table_.optional_column("ReqTRES");
  Column alloc_gres_ = table_.optional_column("AllocGRES");
  Column req_gres_ = table_.optional_column("ReqGRES");
  Column req_mem_ = table_.optional_column("ReqMem");
  Column node_list_ = table_.optional_column("NodeList");
  Column submit_line_ = table_.optional_column("SubmitLine");
  std::array<Column, 3> cpus_ = table_.optional_columns("AllocCPUS", "NCPUS", "ReqCPUS");
  std::array<Column, 3> nodes_ = table_.optional_columns("NNodes", "AllocNodes", "ReqNodes");
};

}  // namespace berth::sacct
