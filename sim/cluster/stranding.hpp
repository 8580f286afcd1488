// GPUs that are idle, yet of no use to any shape in the workload.
#pragma once

#include <optional>
#include <vector>

#include "sim/cluster/cluster.hpp"

namespace berth {

// If no GPU shape fits a node, all its idle GPU is stranded, and the cause is the rule that refuses
// the shape that comes closest. Otherwise only the devices too full for every shape that fits are.
class Stranding {
 public:
  explicit Stranding(const Cluster& cluster);

  // Thousandths of a GPU by cause, as the cluster stands now.
  const StrandedGpus& totals();

 private:
  struct ZoneShapes {
    std::optional<ChangeLog::Position> seen;  // none before the first look
    std::vector<Demand> smallest;  // those that need no more of everything than another; GPU rising
    Reason otherwise = Reason::role;  // why there are none
  };
  struct Stranded {
    std::int32_t amount = 0;
    Reason cause = Reason::gpu;
  };

  void find_smallest_shapes();
  Stranded measure(Slot slot) const;
  void update(Slot slot);

  const Cluster& cluster_;
  std::vector<ZoneShapes> zones_;  // empty if nothing asks for a GPU
  std::vector<Zone> gpu_zones_;
  std::vector<Stranded> by_slot_;
  StrandedGpus totals_;
};

}  // namespace berth
