// The pieces that score formulas are made of. All compile for the CPU and for CUDA.
#pragma once

#include <array>
#include <span>

#include "policies/parameters.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

// What a formula has unless it says otherwise.
struct FormulaDefaults {
  static constexpr std::array<Parameter, 0> kParameters{};
  static constexpr Pick kPick = Pick::best_score;
  static constexpr bool kSeesRemainders = false;

  static double value_of(Score score) { return score; }

  // Passes each std::span that the formula reads, so that a back end can point it to a copy.
  void for_each_table(const auto& /*visit*/) {}
};

// One parameter for each resource, named after it.
constexpr std::array<Parameter, kResources.size()> weight_parameters(
    const PerResource<double>& presets, double heaviest = 1000,
    Parameter::Kind kind = Parameter::Kind::number) {
  std::array<Parameter, kResources.size()> parameters;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Resource resource = kResources[index];
    parameters[index] = {
        name_of(resource), presets[resource], 0, heaviest, "the weight of this resource", kind};
  }
  return parameters;
}

// Weights of the resources, scaled to add up to 1.
class Weights {
 public:
  // From the values of weight_parameters().
  explicit Weights(std::span<const double> values) {
    double sum = 0;
    for (const double value : values) sum += value;
    for (std::size_t index = 0; const Resource resource : kResources) {
      weights_[resource] = sum > 0 ? static_cast<float>(values[index++] / sum) : 0;
    }
  }

  // The weighted mean of term(free, demand, per_unit) over the resources.
  template <class Term>
  BERTH_HOST_DEVICE float mean(const Demand& demand, const NodeState& node, Term term) const {
    return weights_.cpu * term(node.free.cpu, demand.cpu, node.per_unit.cpu) +
           weights_.memory * term(node.free.memory, demand.memory, node.per_unit.memory) +
           weights_.disk * term(node.free.disk, demand.disk, node.per_unit.disk) +
           weights_.gpu * term(node.free.gpu, demand.gpu, node.per_unit.gpu) +
           weights_.rdma * term(node.free.rdma, demand.rdma, node.per_unit.rdma);
  }

 private:
  PerResource<float> weights_;
};

// An amount as a share of a node's capacity.
BERTH_HOST_DEVICE float share(std::int32_t amount, float per_unit) {
  return static_cast<float>(amount) * per_unit;
}

// The term for the share of a resource that stays free.
struct LeftFree {
  BERTH_HOST_DEVICE float operator()(std::int32_t free, std::int32_t asked, float per_unit) const {
    return share(free - asked, per_unit);
  }
};

// Turns a value from 0 to 1 into a score, keeping all that a float can tell apart near 1. Nodes
// that do not fit are scored too, with values out of range, so it clamps.
BERTH_HOST_DEVICE Score to_score(float value) {
  constexpr float kSteps = 0x1p30F;
  const float at_least_0 = value > 0 ? value : 0;
  return static_cast<Score>((at_least_0 < 1 ? at_least_0 : 1) * kSteps);
}

inline double from_score(Score score) { return score * 0x1p-30; }

// A formula that scores a weighted mean over the resources.
struct ResourceMean : FormulaDefaults {
  explicit ResourceMean(std::span<const double> parameters) : weights(parameters) {}

  static double value_of(Score score) { return from_score(score); }

  Weights weights;
};

}  // namespace berth
