// The scheduler and the policies that a run is to have.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "policies/registry.hpp"
#include "sim/model/settings.hpp"

namespace berth {

struct SchedulerSpec {
  std::string kind{kQueueKind};
  ParameterValues kind_parameters{};
  std::string queue = "fifo";
  std::string estimator = "oracle";
  std::string placement{};
  ParameterValues placement_parameters{};
  SchedulerSettings rules{};
  std::optional<Time> constant_latency{};
  bool recorded_latency = false;
  std::shared_ptr<const Registry> policies = built_in_policies();  // where the names are found
};

}  // namespace berth
