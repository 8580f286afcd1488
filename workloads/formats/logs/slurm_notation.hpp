// How Slurm writes lists of numbers, of nodes and of resources, and the options of a submission.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/cell.hpp"

namespace berth::sacct {

struct IndexRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t step = 1;

  std::int64_t size() const { return (last - first) / step + 1; }
};

// From "1-9:2,12". It ends at the first item that is malformed, since sacct cuts long lists short.
std::vector<IndexRange> index_ranges(std::string_view list);
std::int64_t count_of(const std::vector<IndexRange>& ranges);

// How many nodes "g[01-04],big" names; 0 for "None assigned", or if it is malformed.
std::int64_t hosts_in(std::string_view list);

// Their names; none if the list is malformed, or longer than any cluster's.
std::vector<std::string> host_names(std::string_view list);

// The value of `key` in a list such as "cpu=8,mem=64G"; missing if it is not there.
Cell tres_value(const Cell& list, std::string_view key);

// Each is missing if the list lacks it.
struct Tres {
  Cell cpus;
  Cell nodes;
  Cell memory;
};

Tres tres_in(const Cell& list);

// The GPUs in a list of generic resources.
struct Gres {
  Amount gpu = 0;
  std::int64_t shards = 0;  // only if there is no other GPU
  bool is_share = false;    // MIG slices, shards or MPS
  Amount memory = 0;        // of the largest MIG slice
  bool is_typed = false;
  std::string type{};    // as it is written; empty if there are several
  std::string models{};  // that the types name: "a100|v100"

  bool any() const { return gpu > 0 || shards > 0; }
};

// From "gres/gpu:a100=4,gres/gpu=4", which names the same four twice, or the older "gpu:a100:4".
Gres gres_in(const Cell& list);

struct SubmitOptions {
  bool is_exclusive = false;
  std::string gpus{};  // as a list of generic resources
  bool gpus_are_per_node = true;
};

// From the command line of sbatch, salloc or srun, for one component of a heterogeneous job or for
// the only one, which is 0.
SubmitOptions submit_options(std::string_view line, std::int64_t component);

}  // namespace berth::sacct
