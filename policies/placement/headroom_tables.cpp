#include "policies/placement/headroom_tables.hpp"

#include "sim/cluster/job_classes.hpp"

namespace berth {
namespace {

// Those of best-fit. They are spelled out so that a change to its presets leaves this policy alone.
constexpr std::array<double, kResources.size()> kLeftoverWeights{1, 1, 0, 4, 0};

}  // namespace

Headroom::Tables::Tables(const PolicyInputs& inputs)
    : fleet_(inputs.fleet),
      shapes_(inputs.workload.shapes()),
      settings_([](std::span<const double> given) {
        return Settings{given[0], given[1], given[2], given[3], given[4], given[5]};
      }(inputs.values.numbers)),
      feasibility_(inputs.fleet, inputs.workload),
      nodes_(inputs.fleet.count_by_type()),
      instances_(shapes_.size()),
      formula_{{},
               static_cast<float>(settings_.stranding),
               static_cast<float>(settings_.reserve),
               static_cast<float>(settings_.packing),
               Weights(kLeftoverWeights)} {
  learn();
}

bool Headroom::Tables::observe_arrival(std::span<const Task> tasks) {
  if (fleet_.pooled) return false;
  for (const Task& task : tasks) {
    if (instances_[task.shape] == 0) seen_.push_back(task.shape);
    instances_[task.shape] += task.count;
  }
  if (++jobs_ < next_epoch_) return false;
  next_epoch_ = jobs_ * settings_.growth;
  learn();
  return true;
}

void Headroom::Tables::learn() {
  Demand largest;
  std::vector<bool> can_avoid_gpus(feasibility_.distinct().size());
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const NodeType& type = fleet_.types[index];
    if (type.gpus > 0 || nodes_[index] == 0 || fleet_.pooled) continue;
    largest = most_of(largest,
                      Resources{type.cpu.value_or(0), type.memory.value_or(0)}.as<std::int32_t>());
    for (std::size_t row = 0; row < can_avoid_gpus.size(); ++row)
      can_avoid_gpus[row] = can_avoid_gpus[row] || !feasibility_.distinct()[row][index];
  }

  std::vector<Arrivals> with_gpus;
  std::vector<Arrivals> without_gpus;
  for (const ShapeId shape : seen_) {
    const Arrivals arrivals{demand_of(shapes_[shape]), feasibility_.position_of(shape),
                            static_cast<double>(instances_[shape])};
    if (arrivals.demand.gpu > 0) {
      with_gpus.push_back(arrivals);
    } else if (can_avoid_gpus[arrivals.feasibility]) {
      without_gpus.push_back(arrivals);
    }
  }

  gpu_demand_ =
      learn_gpu_demand(with_gpus, fleet_.types, nodes_, feasibility_.distinct(), settings_.large);
  fills_ = learn_share_fills(with_gpus, settings_.waiting);
  formula_.kinds = {&gpu_demand_.kinds, 1};
  formula_.pressures = gpu_demand_.pressures;
  formula_.fills = fills_;
  formula_.core_waste = learn_core_waste(without_gpus, largest, settings_.waiting, core_waste_);
}

}  // namespace berth
