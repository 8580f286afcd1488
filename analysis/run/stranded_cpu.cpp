#include "analysis/run/stranded_cpu.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/model/feasibility.hpp"

namespace berth {
namespace {

// The requests that may go to one type of node.
struct Requests {
  std::vector<Resources> smallest;  // those that need no more of everything than another
  Reason otherwise = Reason::role;  // why there are none
};

// A larger request never gets further through the rules than a smaller, so only the smallest count.
std::vector<Requests> requests_by_type(const Workload& workload, const Fleet& fleet) {
  std::vector<ShapeId> shapes(workload.shapes().size());
  std::iota(shapes.begin(), shapes.end(), 0);
  std::ranges::sort(shapes, {}, [&](ShapeId shape) { return workload.shapes()[shape].request; });

  const FeasibilityTable feasibility(fleet, workload);
  std::vector<Requests> all(fleet.types.size());
  for (const ShapeId shape : shapes) {
    const Resources& request = workload.shapes()[shape].request;
    const auto undercuts = [&](const Resources& kept) { return covers(request, kept); };
    for (std::size_t type = 0; type < all.size() && request.cpu > 0; ++type) {
      if (const std::optional<Reason> refusal = feasibility[shape][type]) {
        all[type].otherwise = std::max(all[type].otherwise, *refusal);
      } else if (std::ranges::none_of(all[type].smallest, undercuts)) {
        all[type].smallest.push_back(request);
      }
    }
  }
  return all;
}

struct NodeRecord {
  Resources free{};
  std::vector<Amount> gpus{};  // free on each device
  std::vector<Amount> rnics{};
  NodeCondition condition{};
  Amount stranded = 0;
  Reason cause = Reason::cpu;

  // The most of each resource that one instance could get.
  Resources room() const {
    const Amount whole = std::ranges::count(gpus, kWholeGpu) * kWholeGpu;
    return {free.cpu, free.memory, free.disk,
            gpus.empty() ? 0 : std::max(whole, std::ranges::max(gpus)),
            rnics.empty() ? 0 : std::ranges::max(rnics)};
  }
};

// None if a request fits.
std::optional<Reason> closest_refusal(const Requests& requests, const Resources& room) {
  Reason closest = requests.otherwise;
  for (const Resources& request : requests.smallest) {
    const auto* const lacking = std::ranges::find_if(
        kResources, [&](Resource resource) { return request[resource] > room[resource]; });
    if (lacking == kResources.end()) return std::nullopt;
    closest = std::max(closest, lack_of(*lacking));
  }
  return closest;
}

class Meter {
 public:
  explicit Meter(const FinishedRun& run)
      : run_(run), requests_(requests_by_type(run.workload, run.fleet)) {
    nodes_.reserve(run.fleet.nodes.size());
    for (NodeId node = 0; node < run.fleet.nodes.size(); ++node) {
      const NodeType& type = run.fleet.type_of(node);
      nodes_.push_back({type.capacity(), std::vector<Amount>(type.gpus, kWholeGpu),
                        std::vector<Amount>(type.rnics, kWholeRnic)});
      changed_.push_back(node);
    }
  }

  void on_holding(const Holding& holding) {
    const Placement& placement = *holding.placement;
    const Resources taken = run_.workload.shapes()[holding.shape].request * holding.instances;
    const Amount on_each_gpu = std::clamp(taken.gpu, -kWholeGpu, kWholeGpu);
    NodeRecord& node = nodes_[placement.node];
    node.free -= taken;
    for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu)
      node.gpus[gpu] -= placement.gpus[gpu] ? on_each_gpu : 0;
    if (placement.rnic) node.rnics[*placement.rnic] -= taken.rdma;
    changed_.push_back(placement.node);
  }

  void on_change(const NodeChange& change) {
    nodes_[change.node].condition.apply(change);
    changed_.push_back(change.node);
  }

  void on_instant(Time now, Time next) {
    for (const NodeId node : changed_) measure(node);
    changed_.clear();
    const Time span = run_.result.averaged().overlap(now, next);
    Amount total = 0;
    for (const Reason cause : kReasons) {
      total += by_cause_[cause];
      integrals_[cause] += static_cast<double>(by_cause_[cause]) * static_cast<double>(span);
    }
    if (curve_.empty() || curve_.back().value != total || next == kForever)
      curve_.push_back({now, total});
  }

  StrandedCpu finish() && {
    StrandedCpu cpu{
        .peak = static_cast<double>(peak_of(curve_, run_.result.coverage.totals)) / kCore,
        .curve = std::move(curve_)};
    for (const Reason cause : kReasons) {
      cpu.mean_by_cause[cause] =
          integrals_[cause] / static_cast<double>(run_.result.averaged().length()) / kCore;
      cpu.mean += cpu.mean_by_cause[cause];
    }
    return cpu;
  }

 private:
  void measure(NodeId id) {
    NodeRecord& node = nodes_[id];
    by_cause_[node.cause] -= std::exchange(node.stranded, 0);
    if (!run_.fleet.type_of(id).cpu || !node.condition.is_open()) return;
    const auto cause = closest_refusal(requests_[run_.fleet.nodes[id].type], node.room());
    if (!cause) return;
    node.cause = *cause;
    node.stranded = node.free.cpu;
    by_cause_[node.cause] += node.stranded;
  }

  const FinishedRun& run_;
  std::vector<Requests> requests_;
  std::vector<NodeRecord> nodes_;
  std::vector<NodeId> changed_;
  PerReason<Amount> by_cause_;
  PerReason<double> integrals_;
  StepCurve curve_;
};

}  // namespace

StrandedCpu stranded_cpu_of(const FinishedRun& run) {
  if (run.fleet.pooled || std::ranges::none_of(run.workload.shapes(), [](const Shape& shape) {
        return shape.request.cpu > 0;
      }))
    return {};
  Meter meter(run);
  replay(run, meter);
  return std::move(meter).finish();
}

}  // namespace berth
