// Policies by the names that scenarios use.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "policies/parameters.hpp"
#include "sim/engine/simulation.hpp"
#include "sim/model/settings.hpp"

namespace berth {

// A policy is made for the CPU, with SIMD unless scalar. cuda::accelerate() adds the GPU.
enum class Backend : std::uint8_t { automatic, scalar, simd, cuda };

struct PlacementInfo {
  std::string_view name{};
  std::string_view summary{};
  std::vector<Parameter> parameters{};
  std::function<std::unique_ptr<PlacementPolicy>(const PolicyInputs&, Backend)> make{};
  bool sees_remainders = false;  // see Shape::is_remainder
};

struct QueueInfo {
  std::string_view name{};
  std::string_view summary{};
  QueueOrder order{};
};

struct EstimatorInfo {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Estimator> (*make)();
};

// The kind of scheduler that `queue`, `blocking`, `quotas` and `preemption` belong to.
inline constexpr std::string_view kQueueKind = "queue";

struct SchedulerSpec;

struct SchedulerInfo {
  std::string_view name{};
  std::string_view summary{};
  std::vector<Parameter> parameters{};      // a scenario sets them beside `kind`
  std::string_view placement = "headroom";  // unless the scenario names another
  bool uses_estimator = true;
  bool uses_restart_cost = true;
  std::function<SchedulerFactory(const SchedulerSpec&)> make{};
};

std::span<const SchedulerInfo> schedulers();
std::span<const PlacementInfo> placement_policies();
std::span<const QueueInfo> queue_orders();
std::span<const EstimatorInfo> estimators();

template <class List>
const typename List::value_type& policy_named(const List& all, std::string_view name) {
  for (const auto& policy : all) {
    if (policy.name == name) return policy;
  }
  throw std::out_of_range("no policy is named " + std::string(name));
}

// The built-in policies, and any that plugins have added.
struct Registry {
  std::vector<PlacementInfo> placements{placement_policies().begin(), placement_policies().end()};
  std::vector<QueueInfo> queues{queue_orders().begin(), queue_orders().end()};
  std::vector<SchedulerInfo> kinds{schedulers().begin(), schedulers().end()};

  const SchedulerInfo& kind(std::string_view name) const { return policy_named(kinds, name); }
  const PlacementInfo& placement(std::string_view name) const {
    return policy_named(placements, name);
  }
  const QueueInfo& queue(std::string_view name) const { return policy_named(queues, name); }
};

inline const std::shared_ptr<const Registry>& built_in_policies() {
  static const auto registry = std::make_shared<const Registry>();
  return registry;
}

// The scheduler and the policies that a run is to have.
struct SchedulerSpec {
  std::string kind{kQueueKind};
  ParameterValues kind_parameters{};
  std::string queue = "fifo";
  std::string estimator = "requested";
  std::string placement{};
  ParameterValues placement_parameters{};
  SchedulerSettings rules{};
  std::optional<Time> constant_latency{};
  bool recorded_latency = false;
  std::shared_ptr<const Registry> policies = built_in_policies();  // where the names are found
};

}  // namespace berth
