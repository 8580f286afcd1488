#include "sim/model/cut.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "sim/model/feasibility.hpp"

namespace berth {
namespace {

// amount x part / whole, rounded down. The product can pass 64 bits.
Amount portion(Amount amount, Amount part, Amount whole) {
  __extension__ using Wide = __int128;
  return static_cast<Amount>(Wide{amount} * part / whole);
}

class Cutter {
 public:
  Cutter(const Workload& source, const Fleet& fleet, bool marks_remainders)
      : source_(source), marks_remainders_(marks_remainders) {
    const std::vector<std::int64_t> counts = fleet.count_by_type();
    for (std::size_t type = 0; type < counts.size(); ++type) {
      if (counts[type] > 0) types_.push_back(&fleet.types[type]);
    }
  }

  std::vector<std::pair<Shape, std::int32_t>> cut(const Shape& whole, bool has_cap) const {
    const Resource measure = whole.request.gpu > 0 ? Resource::gpu : Resource::cpu;
    const Amount total = whole.request[measure];
    // Single cores would each count against a cap, and would split an RNIC's share.
    const bool may_spread = measure == Resource::cpu && !has_cap && whole.request.rdma == 0;
    const Amount size = std::max(may_spread ? kCore : largest_piece(whole, measure),
                                 total / (kMaxInstancesPerJob - 1) + 1);
    if (total <= size) return {{whole, 1}};

    Shape full = whole;
    for (const Resource resource : kResources)
      full.request[resource] = portion(whole.request[resource], size, total);
    const auto count = static_cast<std::int32_t>(total / size);
    if (total % size == 0) return {{full, count}};
    Shape rest = whole;
    rest.request -= full.request * count;
    rest.is_remainder = marks_remainders_ && measure == Resource::gpu;
    return {{full, count}, {rest, 1}};
  }

 private:
  // The most whole GPUs or cores that any one node can take with their part of the other requests.
  Amount largest_piece(const Shape& whole, Resource measure) const {
    static_assert(kWholeGpu == kCore);
    const Amount total = whole.request[measure];
    Amount most = 0;
    for (const NodeType* type : types_) {
      if (refuses(*type, whole, source_)) continue;
      const Resources capacity = type->capacity();
      Amount piece = total;
      for (const Resource resource : kResources) {
        if (capacity[resource] < whole.request[resource])
          piece = std::min(piece, portion(total, capacity[resource], whole.request[resource]));
      }
      most = std::max(most, piece);
    }
    // A job of which no node can take even one stays whole, and is refused as it was asked for.
    return most < kWholeGpu || most == total ? total : most / kWholeGpu * kWholeGpu;
  }

  const Workload& source_;
  bool marks_remainders_;
  std::vector<const NodeType*> types_;
};

}  // namespace

std::optional<Workload> cut_to_nodes(const Workload& workload, const Fleet& fleet,
                                     bool marks_remainders) {
  if (fleet.pooled || std::ranges::none_of(workload.jobs(), &Job::totals_only)) return std::nullopt;
  const Cutter cutter(workload, fleet, marks_remainders);
  Workload result = workload.with_names_only();
  result.reserve(workload.jobs().size());
  std::map<std::pair<ShapeId, bool>, std::vector<Task>> pieces_of;
  std::vector<Task> tasks;
  for (Job job : workload.jobs()) {
    tasks.clear();
    for (const Task& task : workload.tasks(job)) {
      const Shape& shape = workload.shapes()[task.shape];
      if (!job.totals_only) {
        tasks.push_back({result.intern(shape), task.count, task.max_per_node});
        continue;
      }
      const bool has_cap = task.max_per_node != kNoDensityCap;
      std::vector<Task>& pieces = pieces_of[{task.shape, has_cap}];
      if (pieces.empty()) {
        for (const auto& [piece, count] : cutter.cut(shape, has_cap))
          pieces.push_back({result.intern(piece), count});
      }
      for (const Task& piece : pieces)
        tasks.push_back({piece.shape, piece.count, task.max_per_node});
    }
    job.totals_only = false;
    result.add_job(std::move(job), tasks);
  }
  return result;
}

}  // namespace berth
