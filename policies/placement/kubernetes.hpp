// The scoring strategies of kube-scheduler's NodeResourcesFit, with its integer arithmetic.
#pragma once

#include "policies/placement/terms.hpp"

namespace berth {

template <bool PrefersAllocated>
struct KubeStrategy : FormulaDefaults {
  static constexpr auto kParameters =
      weight_parameters({.cpu = 1, .memory = 1}, 100, Parameter::Kind::whole_number);

  explicit KubeStrategy(std::span<const double> parameters) {
    for (std::size_t index = 0; const Resource resource : kResources)
      weights[resource] = static_cast<std::int32_t>(parameters[index++]);
  }

  BERTH_HOST_DEVICE Choice operator()(const Request& request, const NodeView& node) const {
    std::int64_t sum = 0;
    std::int64_t weight_sum = 0;
    const auto add = [&](std::int64_t weight, std::int64_t capacity, std::int64_t left) {
      if (capacity == 0 || weight == 0) return;
      left = left > 0 ? left : 0;
      sum += weight * ((PrefersAllocated ? capacity - left : left) * 100 / capacity);
      weight_sum += weight;
    };
    // A pod that asks for no CPU or memory counts as asking for 100m and 200Mi.
    const Demand& asked = request.demand;
    add(weights.cpu, node.capacity.cpu, node.free.cpu - (asked.cpu > 0 ? asked.cpu : 100));
    add(weights.memory, node.capacity.memory,
        node.free.memory - (asked.memory > 0 ? asked.memory : 200));
    add(weights.disk, node.capacity.disk, node.free.disk - asked.disk);
    // An extended resource counts only for the pods that ask for it.
    if (asked.gpu > 0) add(weights.gpu, node.capacity.gpu, node.free.gpu - asked.gpu);
    if (asked.rdma > 0) add(weights.rdma, node.capacity.rdma, node.free.rdma - asked.rdma);
    return {weight_sum > 0 ? static_cast<Score>(sum / weight_sum) : 0};
  }

  PerResource<std::int32_t> weights;
};

struct KubeLeastAllocated : KubeStrategy<false> {
  static constexpr std::string_view kName = "kube-least-allocated";
  static constexpr std::string_view kSummary = "Kubernetes' LeastAllocated, its default";

  using KubeStrategy::KubeStrategy;
};

struct KubeMostAllocated : KubeStrategy<true> {
  static constexpr std::string_view kName = "kube-most-allocated";
  static constexpr std::string_view kSummary = "Kubernetes' MostAllocated, its bin packing";

  using KubeStrategy::KubeStrategy;
};

}  // namespace berth
