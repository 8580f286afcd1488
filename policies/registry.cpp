#include "policies/registry.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "policies/formula_policy.hpp"

namespace berth {
namespace {

template <class Policy>
std::unique_ptr<PlacementPolicy> make(const PolicyInputs& inputs, Backend backend) {
  return std::make_unique<FormulaPolicy<Policy>>(inputs, backend);
}

template <class... Policies>
auto describe(std::type_identity<std::variant<Policies...>> /*list*/) {
  return std::array{PlacementInfo{Policies::kName,
                                  Policies::kSummary,
                                  {Policies::kParameters.begin(), Policies::kParameters.end()},
                                  make<Policies>}...};
}

template <class Info>
const Info& find(std::span<const Info> all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Info::name);
  if (found == all.end()) throw std::out_of_range("no policy is named " + std::string(name));
  return *found;
}

}  // namespace

ParameterValues presets_of(std::span<const Parameter> parameters) {
  ParameterValues values;
  for (const Parameter& parameter : parameters) {
    values.numbers.push_back(parameter.preset);
    values.names.insert(values.names.end(), parameter.preset_names.begin(),
                        parameter.preset_names.end());
    values.times.insert(values.times.end(), parameter.preset_times.begin(),
                        parameter.preset_times.end());
  }
  return values;
}

std::span<const PlacementInfo> placement_policies() {
  static const auto all = describe(std::type_identity<Formula>{});
  return all;
}

std::span<const SchedulerInfo> schedulers() {
  static const std::array all{SchedulerInfo{.name = kQueueKind,
                                            .summary = "tries waiting jobs in the order of a queue",
                                            .uses_restart_cost = false}};
  return all;
}

const SchedulerInfo& Registry::kind(std::string_view name) const {
  return find(std::span(kinds), name);
}
const PlacementInfo& Registry::placement(std::string_view name) const {
  return find(std::span(placements), name);
}
const QueueInfo& Registry::queue(std::string_view name) const {
  return find(std::span(queues), name);
}

const std::shared_ptr<const Registry>& built_in_policies() {
  static const auto registry = std::make_shared<const Registry>();
  return registry;
}

const EstimatorInfo& find_estimator(std::string_view name) { return find(estimators(), name); }

}  // namespace berth
