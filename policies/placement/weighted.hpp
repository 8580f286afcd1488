#pragma once

#include <cmath>

#include "policies/placement/terms.hpp"

namespace berth {

// A policy that a scenario writes itself. Every term runs from 0 to 1.
struct Weighted : FormulaDefaults {
  static constexpr std::string_view kName = "weighted";
  static constexpr std::string_view kSummary = "your own sum of named terms, each with a weight";
  static constexpr auto kParameters = std::to_array<Parameter>({
      {"cpu_free", 0, -1000, 1000, "the share of the node's CPU that stays free"},
      {"memory_free", 0, -1000, 1000, "the share of its memory that stays free"},
      {"disk_free", 0, -1000, 1000, "the share of its disk that stays free"},
      {"gpu_free", 0, -1000, 1000, "the share of its GPUs that stays free"},
      {"rdma_free", 0, -1000, 1000, "the share of its RDMA that stays free"},
      {"alignment", 0, -1000, 1000, "the mean product of what is free and what is asked"},
      {"imbalance", 0, -1000, 1000, "the largest gap between its free CPU, memory and GPU"},
      {"stranded_gpu", 0, -1000, 1000, "the share of GPU that stays free beyond CPU or memory"},
      {"empty_node", 0, -1000, 1000, "1 if nothing is in use on the node"},
      {"gpu_gap", 0, -1000, 1000, "what stays free on the GPU that a share goes to"},
      {"rnic_gap", 0, -1000, 1000, "what stays free on the RNIC that a share goes to"},
  });
  using Terms = std::array<float, kParameters.size()>;

  explicit Weighted(std::span<const double> parameters) {
    for (const double weight : parameters) total_weight += std::abs(weight);
    for (std::size_t term = 0; term < weights.size() && total_weight > 0; ++term)
      weights[term] = static_cast<float>(parameters[term] / total_weight);
  }

  // In the order of the parameters.
  BERTH_HOST_DEVICE static Terms terms(const Request& request, const NodeView& node) {
    const Demand& asked = request.demand;
    const PerResource<float> before = shares(node.free, node);
    const PerResource<float> after = shares(node.free - asked, node);
    const PerResource<float> wanted = shares(asked, node);
    const float alignment =
        (before.cpu * wanted.cpu + before.memory * wanted.memory + before.disk * wanted.disk +
         before.gpu * wanted.gpu + before.rdma * wanted.rdma) /
        5;

    const auto or_all = [](std::int32_t capacity, float free) { return capacity > 0 ? free : 1; };
    const float host =
        std::min(or_all(node.capacity.cpu, after.cpu), or_all(node.capacity.memory, after.memory));
    const float least = std::min(host, or_all(node.capacity.gpu, after.gpu));
    const float most = std::max(std::max(after.cpu, after.memory), after.gpu);

    std::int32_t rnic = kWholeRnic;
    for (const std::int32_t free : node.rnics)
      rnic = free >= asked.rdma && free < rnic ? free : rnic;
    return {
        after.cpu,
        after.memory,
        after.disk,
        after.gpu,
        after.rdma,
        alignment,
        std::max(most - least, 0.0F),
        std::max(after.gpu - host, 0.0F),
        is_empty(node) ? 1.0F : 0.0F,
        request.is_share() ? share(node.tightest_gpu(request) - asked.gpu, 1.0F / kWholeGpu) : 0,
        asked.rdma > 0 ? share(rnic - asked.rdma, 1.0F / kWholeRnic) : 0};
  }

  BERTH_HOST_DEVICE Choice operator()(const Request& request, const NodeView& node) const {
    const Terms values = terms(request, node);
    float sum = 0;
    for (std::size_t term = 0; term < values.size(); ++term) sum += weights[term] * values[term];
    return {to_score((sum + 1) / 2)};
  }

  double value_of(Score score) const { return (2 * from_score(score) - 1) * total_weight; }

  Terms weights{};  // scaled, so that the sum lies between -1 and 1
  double total_weight = 0;

 private:
  BERTH_HOST_DEVICE static PerResource<float> shares(const Demand& amounts, const NodeState& node) {
    return {share(amounts.cpu, node.per_unit.cpu), share(amounts.memory, node.per_unit.memory),
            share(amounts.disk, node.per_unit.disk), share(amounts.gpu, node.per_unit.gpu),
            share(amounts.rdma, node.per_unit.rdma)};
  }

  // What is not modelled has a capacity of 0, and more than that free.
  BERTH_HOST_DEVICE static bool is_empty(const NodeView& node) {
    return covers(node.free, node.capacity);
  }
};

}  // namespace berth
