// Places an instance where it costs least of what later arrivals could use. See docs/headroom.md.
#pragma once

#include "policies/placement/terms.hpp"

namespace berth {

// Requests for GPUs, merged by their size and by what they need beside each GPU.
struct GpuKinds {
  static constexpr std::size_t kMost = 16;
  using Column = std::array<float, kMost>;

  Column gpus{};  // 1 for a share
  Column per_gpu{};

  // The milli-GPU that one unit of each resource supports.
  Column per_cpu{};
  Column per_memory{};
  Column per_disk{};
  Column per_rdma{};
};

// How much the nodes of one type are wanted.
struct Pressure {
  GpuKinds::Column by_kind{};
  float total = 0;
};

// The shares that are expected to fill what is left of a GPU.
struct ShareFill {
  float gpu = 0;
  float cpu = 0;
  float memory = 0;

  BERTH_HOST_DEVICE void add(const ShareFill& other, float times) {
    gpu += times * other.gpu;
    cpu += times * other.cpu;
    memory += times * other.memory;
  }
};

// The cores that are expected to stay idle on a node without GPUs, by its free CPU and memory.
struct CoreWaste {
  BERTH_HOST_DEVICE float operator()(std::int32_t cpu, std::int32_t memory) const {
    return cells[std::min(cpu / cpu_step, rows - 1) * columns +
                 std::min(memory / memory_step, columns - 1)];
  }

  std::span<const float> cells{};  // in thousandths of the largest such node
  std::int32_t cpu_step = 1;
  std::int32_t memory_step = 1;
  std::int32_t rows = 1;
  std::int32_t columns = 1;
};

struct Headroom : FormulaDefaults {
  static constexpr std::string_view kName = "headroom";
  static constexpr std::string_view kSummary =
      "the node that loses least of what later jobs could use; learns the mix from arrivals";
  static constexpr std::array<Parameter, 6> kParameters{{
      {"stranding", 0.35, 0, 1, "the part of a GPU's worth that is lost if no job could use it"},
      {"large", 0.03, 1e-6, 1000, "the part of all demand that each size above one GPU counts as"},
      {"reserve", 0.5, 0, 1, "the part of the CPU and memory of expected shares that is set aside"},
      {"waiting", 2.5, 0, 1000, "what a gap pays for each arrival that passes it by"},
      {"packing", 20, 0, 1e6, "the weight of what best-fit would leave free"},
      {"growth", 2, 1.1, 1000, "the mix is learned again when arrivals have grown by this factor"},
  }};

  class Tables;

  BERTH_HOST_DEVICE Choice operator()(const Request& request, const NodeView& node) const {
    const float slack = packing * leftover.mean(request.demand, node, LeftFree());
    if (node.gpus.empty()) return {kWithoutGpus - steps(cores_lost(request.demand, node) + slack)};

    const std::int32_t gpu = request.is_share() ? cheapest_gpu(request, node) : kUsualDevice;
    return {kWithGpus - steps(worth_lost(request, node, gpu) + slack), gpu};
  }

  // Minus the loss, and for a node without GPUs a bonus that no loss outweighs.
  static double value_of(Score score) { return (score - kWithGpus) / double{kStepsPerUnit}; }

  void for_each_table(const auto& visit) {
    visit(kinds);
    visit(pressures);
    visit(fills);
    visit(core_waste.cells);
  }

  float stranding = 0;
  float reserve = 0;
  float packing = 0;
  Weights leftover;
  std::span<const GpuKinds> kinds{};      // one
  std::span<const Pressure> pressures{};  // by node type
  std::span<const ShareFill> fills{};     // by what is free on a GPU; nothing for an untouched one
  CoreWaste core_waste{};

 private:
  static constexpr float kStepsPerUnit = 64;
  static constexpr Score kMaxSteps = 1 << 28;
  static constexpr Score kWithGpus = kMaxSteps;
  static constexpr Score kWithoutGpus = 4 * kMaxSteps;

  BERTH_HOST_DEVICE static Score steps(float loss) {
    constexpr auto kLimit = static_cast<float>(kMaxSteps);
    return static_cast<Score>(most(least(loss * kStepsPerUnit, kLimit), -kLimit));
  }

  // By value, which vectorises and needs no address of a constant in device code.
  BERTH_HOST_DEVICE static float least(float a, float b) { return a < b ? a : b; }
  BERTH_HOST_DEVICE static float most(float a, float b) { return a > b ? a : b; }

  // An empty node waits for nothing, so it wastes nothing yet.
  BERTH_HOST_DEVICE float cores_lost(const Demand& asked, const NodeView& node) const {
    if (node.capacity.cpu == 0) return 0;
    const std::int32_t cpu = node.free.cpu;
    const std::int32_t memory = node.free.memory;
    const float before = cpu == node.capacity.cpu ? 0 : core_waste(cpu, memory);
    return core_waste(cpu - asked.cpu, node.capacity.memory > 0 ? memory - asked.memory : memory) -
           before;
  }

  // Of equally cheap GPUs, the fullest.
  BERTH_HOST_DEVICE std::int32_t cheapest_gpu(const Request& request, const NodeView& node) const {
    std::int32_t best = kUsualDevice;
    float least_loss = 0;
    for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu) {
      if (!node.holds_share(gpu, request)) continue;
      const std::int32_t free = node.gpus[gpu];
      const float before = free == kWholeDevice ? float{kWholeDevice} : fills[free].gpu;
      const float loss = before - fills[free - request.demand.gpu].gpu;
      if (best == kUsualDevice || loss < least_loss ||
          (loss == least_loss && free < node.gpus[best])) {
        best = static_cast<std::int32_t>(gpu);
        least_loss = loss;
      }
    }
    return best;
  }

  BERTH_HOST_DEVICE float worth_lost(const Request& request, const NodeView& node,
                                     std::int32_t gpu) const {
    std::int32_t untouched = 0;
    ShareFill fill;
    for (const std::int32_t free : node.gpus) {
      untouched += free == kWholeDevice ? 1 : 0;
      fill.add(fills[free], 1);
    }
    const float before = worth(node, {}, untouched, fill);
    untouched -= request.whole_gpus();
    if (gpu != kUsualDevice) {
      const std::int32_t free = node.gpus[gpu];
      untouched -= free == kWholeDevice ? 1 : 0;
      fill.add(fills[free], -1);
      fill.add(fills[free - request.demand.gpu], 1);
    }
    return before - worth(node, request.demand, untouched, fill);
  }

  // The milli-GPU that the mix could still use on the node, times the pressure on its type.
  BERTH_HOST_DEVICE float worth(const NodeView& node, const Demand& taken, std::int32_t untouched,
                                const ShareFill& fill) const {
    // What the node does not have or model limits none of the jobs that it can take.
    const auto left = [](std::int32_t free, std::int32_t asked, std::int32_t capacity) {
      return capacity > 0 ? static_cast<float>(free - asked) : 1e20F;
    };
    const float cpu = left(node.free.cpu, taken.cpu, node.capacity.cpu);
    const float memory = left(node.free.memory, taken.memory, node.capacity.memory);
    const float disk = left(node.free.disk, taken.disk, node.capacity.disk);
    const float rdma = left(node.free.rdma, taken.rdma, node.capacity.rdma);
    const float fed = least(fill.cpu > cpu + 1 ? cpu / fill.cpu : 1,
                            fill.memory > memory + 1 ? memory / fill.memory : 1);
    const float spare_cpu = most(cpu - reserve * fill.cpu, 0);
    const float spare_memory = most(memory - reserve * fill.memory, 0);

    const GpuKinds& all = kinds[0];
    const Pressure& pressure = pressures[node.type];
    const auto whole = static_cast<float>(untouched);
    GpuKinds::Column usable;
    for (std::size_t kind = 0; kind < GpuKinds::kMost; ++kind) {
      // The half keeps the rounded product on the right side of a whole number.
      const auto jobs = static_cast<std::int32_t>((whole + 0.5F) * all.per_gpu[kind]);
      float gpu = static_cast<float>(jobs) * all.gpus[kind] * kWholeDevice;
      gpu = least(gpu, least(spare_cpu * all.per_cpu[kind], spare_memory * all.per_memory[kind]));
      gpu = least(gpu, least(disk * all.per_disk[kind], rdma * all.per_rdma[kind]));
      usable[kind] = pressure.by_kind[kind] * gpu;
    }
    return stranding * sum(usable) +
           pressure.total * ((1 - stranding) * whole * kWholeDevice + fed * fill.gpu);
  }

  // In four chains, so that the order is fixed and yet vectorises.
  BERTH_HOST_DEVICE static float sum(const GpuKinds::Column& terms) {
    std::array<float, 4> chains{};
    for (std::size_t first = 0; first < terms.size(); first += chains.size()) {
      for (std::size_t chain = 0; chain < chains.size(); ++chain)
        chains[chain] += terms[first + chain];
    }
    return (chains[0] + chains[2]) + (chains[1] + chains[3]);
  }
};

}  // namespace berth
