// GPUs that are idle, yet of no use to any shape in the workload.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "sim/cluster/cluster.hpp"

namespace berth {

// If no GPU shape fits a node, all its idle GPU is stranded, and the cause is the rule that refuses
// the shape that comes closest. Otherwise only the devices too full for every shape that fits are.
class Stranding {
 public:
  explicit Stranding(const Cluster& cluster)
      : cluster_(cluster), by_slot_(cluster.layout().size()) {
    // A larger shape never gets further through the rules than a smaller, so only the smallest
    // count.
    const Layout& layout = cluster_.layout();
    const auto shapes = layout.workload().shapes();
    std::vector<Request> gpu_shapes;
    for (ShapeId shape = 0; shape < shapes.size(); ++shape) {
      if (shapes[shape].request.gpu > 0) gpu_shapes.push_back(request_of(layout.workload(), shape));
    }
    if (gpu_shapes.empty()) return;
    std::ranges::sort(gpu_shapes, {}, [](const Request& entry) {
      return std::tuple(entry.demand.gpu, entry.demand, entry.gpu_memory, entry.shape);
    });

    zones_.resize(layout.zone_count());
    std::map<const Admission*, ShapeId> examples;
    for (const Request& entry : gpu_shapes) {
      const Admission& admission = layout.final_admission(entry.shape);
      examples.try_emplace(&admission, entry.shape);
      for (const Zone zone : admission.zones) {
        std::vector<Request>& smallest = zones_[zone].smallest;
        const auto undercuts = [&](const Request& kept) {
          return covers(entry.demand, kept.demand) && entry.gpu_memory >= kept.gpu_memory;
        };
        if (std::ranges::none_of(smallest, undercuts)) smallest.push_back(entry);
      }
    }

    for (Zone zone = 0; zone < zones_.size(); ++zone) {
      const auto members = layout.members(zone);
      if (std::ranges::all_of(members, [&](Slot slot) { return cluster_.gpus(slot).empty(); }))
        continue;
      gpu_zones_.push_back(zone);
      const NodeType& type = layout.fleet().type_of(layout.node_at(members.front()));
      for (const auto& example : examples) {
        const auto reason = refuses(type, shapes[example.second], layout.workload());
        zones_[zone].otherwise = std::max(zones_[zone].otherwise, reason.value_or(Reason::role));
      }
    }
  }

  // Thousandths of a GPU by cause, as the cluster stands now.
  const StrandedGpus& totals() {
    for (const Zone zone : gpu_zones_)
      cluster_.for_each_changed(zone, zones_[zone].seen, [&](Slot slot) { update(slot); });
    return totals_;
  }

 private:
  struct ZoneShapes {
    std::optional<ChangeLog::Position> seen;  // none before the first look
    std::vector<Request>
        smallest;  // those that need no more of everything than another; GPU rising
    Reason otherwise = Reason::role;  // why there are none
  };
  struct Stranded {
    std::int32_t amount = 0;
    Reason cause = Reason::gpu;
  };

  Stranded measure(Slot slot) const {
    if (cluster_.state(slot).free.gpu == 0) return {};
    const NodeView node = cluster_.view(slot);
    const ZoneShapes& zone = zones_[cluster_.layout().zone_at(slot)];
    Score closest = refusal(zone.otherwise);
    DeviceSet usable;
    std::int32_t idle = node.free.gpu;
    for (const Request& request : zone.smallest) {
      const Score score = std::min(if_it_fits(request.demand, node, 0),
                                   node.has_gpu_memory_for(request) ? 0 : refusal(Reason::gpu));
      closest = std::max(closest, score);
      if (score < 0) continue;
      for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu) {
        if (usable[gpu] || node.gpus[gpu] < on_each_device(request.demand.gpu) ||
            (!node.gpu_memory.empty() && node.gpu_memory[gpu] < request.gpu_memory))
          continue;
        usable.set(gpu);
        idle -= node.gpus[gpu];
      }
      // Later shapes ask for more GPU, so only less GPU memory could open further devices to them.
      if (request.gpu_memory == 0 || node.gpu_memory.empty()) break;
    }
    return {idle, closest < 0 ? reason_of(closest) : Reason::gpu};
  }

  void update(Slot slot) {
    Stranded& stranded = by_slot_[slot];
    totals_[stranded.cause] -= stranded.amount;
    stranded = measure(slot);
    totals_[stranded.cause] += stranded.amount;
  }

  const Cluster& cluster_;
  std::vector<ZoneShapes> zones_;  // empty if nothing asks for a GPU
  std::vector<Zone> gpu_zones_;
  std::vector<Stranded> by_slot_;
  StrandedGpus totals_;
};

}  // namespace berth
