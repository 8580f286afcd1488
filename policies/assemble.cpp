#include "policies/assemble.hpp"

#include <numeric>
#include <utility>

#include "base/random.hpp"
#include "base/text.hpp"
#include "sim/model/cut.hpp"

namespace berth {
namespace {

std::vector<NodeId> tie_order(const SchedulerSettings& settings, const SimulationInputs& inputs,
                              Pick pick) {
  const bool is_shuffled = settings.ties == Ties::shuffled && pick == Pick::best_score;
  if (is_shuffled && !inputs.shuffled_nodes.empty())
    return {inputs.shuffled_nodes.begin(), inputs.shuffled_nodes.end()};
  std::vector<NodeId> nodes(inputs.fleet.nodes.size());
  std::iota(nodes.begin(), nodes.end(), NodeId{0});
  if (is_shuffled) Random(settings.seed, Stream::ties).shuffle(std::span(nodes));
  return nodes;
}

}  // namespace

std::shared_ptr<const Workload> placed_workload(const SchedulerSpec& spec, const Workload& workload,
                                                const Fleet& fleet) {
  auto cut =
      cut_to_nodes(workload, fleet, spec.policies->placement(spec.placement).sees_remainders);
  if (cut) return std::make_shared<const Workload>(std::move(*cut));
  return {std::shared_ptr<void>(), &workload};
}

Simulation assemble(const SchedulerSpec& spec, const SimulationInputs& inputs, Backend backend) {
  const auto workload = placed_workload(spec, inputs.workload, inputs.fleet);
  const auto source =
      inputs.source != nullptr ? placed_workload(spec, *inputs.source, inputs.fleet) : workload;
  auto placement =
      spec.policies->placement(spec.placement)
          .make({spec.placement_parameters, inputs.fleet, *workload, *source}, backend);
  SchedulerFactory scheduler = spec.policies->kind(spec.kind).make(spec);
  if (scheduler.title.empty()) scheduler.title = "the scheduler " + in_quotes(spec.kind);
  const Pick pick = placement->pick();
  return {.workload = workload,
          .fleet = inputs.fleet,
          .placement = std::move(placement),
          .estimator = policy_named(estimators(), spec.estimator).make(),
          .scheduler = std::move(scheduler),
          .rules = spec.rules,
          .tie_order = tie_order(spec.rules, inputs, pick),
          .start_latency = inputs.start_latency,
          .node_changes = inputs.node_changes,
          .failures = inputs.failures};
}

}  // namespace berth
