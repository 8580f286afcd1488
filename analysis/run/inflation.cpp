#include "analysis/run/inflation.hpp"

#include "sim/cluster/job_classes.hpp"

namespace berth {
namespace {

// The paper rounds each sample, and most of their means.
double to_hundredths(double value) { return std::nearbyint(value * 100) / 100; }

// The fleet's fragmentation, as placements fill it.
class FragmentationMeter {
 public:
  FragmentationMeter(const Fleet& fleet, const TypicalPods& typical)
      : measure_(typical.fragmentation()) {
    if (fleet.pooled) return;
    nodes_.reserve(fleet.nodes.size());
    for (const Node& source : fleet.nodes) {
      const NodeType& type = fleet.types[source.type];
      update(nodes_.emplace_back(Filling{source.type, type.capacity().cpu,
                                         std::vector<std::int32_t>(type.gpus, kWholeDevice)}));
    }
  }

  void add(const Placement& placement, const Demand& demand) {
    if (nodes_.empty()) return;
    Filling& node = nodes_[placement.node];
    node.cpu -= Amount{demand.cpu} * placement.count;
    for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu) {
      if (placement.gpus[gpu]) node.gpus[gpu] -= on_each_device(demand.gpu) * placement.count;
    }
    update(node);
  }

  double total() const { return std::max(total_, 0.0); }

 private:
  struct Filling {
    std::uint32_t type;
    Amount cpu;
    std::vector<std::int32_t> gpus;
    double fragmentation = 0;
  };

  void update(Filling& node) {
    const auto cpu = static_cast<std::int32_t>(std::min(node.cpu, kMaxNodeAmount + 1));
    total_ -= node.fragmentation;
    node.fragmentation = measure_(GpuTrial(cpu, node.gpus), node.type);
    total_ += node.fragmentation;
  }

  Fragmentation measure_;
  std::vector<Filling> nodes_;
  double total_ = 0;
};

struct Bin {
  double samples = 0;
  LoadPoint sum{};
  LoadPoint last{};

  Bin operator+(const Bin& later) const {
    return {samples + later.samples,
            {sum.allocated + later.sum.allocated, sum.fragmented + later.sum.fragmented,
             sum.fragmentation_ratio + later.sum.fragmentation_ratio},
            later.last};
  }
};

// An empty bin takes its two neighbours together or, if they are empty too, the state before it.
std::vector<LoadPoint> means_of(std::span<const Bin> bins, LoadPoint state) {
  std::vector<LoadPoint> points;
  for (std::size_t load = 0; load + 1 < bins.size(); ++load) {
    if (bins[load].samples > 0) state = bins[load].last;
    Bin bin = bins[load];
    if (bin.samples == 0 && load > 0) bin = bins[load - 1] + bins[load + 1];
    if (bin.samples == 0) bin = {1, state};
    points.push_back({to_hundredths(bin.sum.allocated / bin.samples),
                      to_hundredths(bin.sum.fragmented / bin.samples),
                      std::nearbyint(bin.sum.fragmentation_ratio / bin.samples * 1e6) / 1e6});
  }
  return points;
}

}  // namespace

InflationCurve inflation_curve(const Workload& offers, const Fleet& fleet, const RunResult& result,
                               const TypicalPods& typical, double load) {
  const Amount capacity = fleet.capacity().gpu;
  const double gpus = static_cast<double>(capacity) / kWholeGpu;
  const auto percent = [&](auto amount) { return static_cast<double>(amount) / gpus / 10; };
  FragmentationMeter meter(fleet, typical);
  Amount asked = 0;
  Amount allocated = 0;
  const auto sample = [&] {
    const auto idle = static_cast<double>(capacity - allocated);
    return LoadPoint{to_hundredths(percent(allocated)), percent(to_hundredths(meter.total())),
                     idle > 0 ? to_hundredths(100 * meter.total() / idle) : 0};
  };

  InflationCurve curve;
  const LoadPoint empty = sample();
  std::vector<Bin> bins(static_cast<std::size_t>(load) + 2);
  for (JobId id = 0; id < offers.jobs().size(); ++id) {
    const Job& job = offers.jobs()[id];
    const Amount held = gpus_held(offers, job, fleet.pooled);
    asked += held;
    if (result.jobs[id].start) {
      allocated += held;
    } else if (!curve.first_failure) {
      curve.first_failure = percent(asked);
    }
    for (const Placement& placement : result.last_placements(id))
      meter.add(placement, demand_of(offers.shapes()[offers.tasks(job)[placement.task].shape]));
    const auto position = static_cast<std::size_t>(std::nearbyint(percent(asked)));
    if (position >= bins.size()) continue;
    const LoadPoint point = sample();
    bins[position] = bins[position] + Bin{1, point, point};
  }
  curve.by_load = means_of(bins, empty);
  return curve;
}

}  // namespace berth
