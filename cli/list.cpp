#include <fmt/core.h>

#include "cli/console.hpp"
#include "policies/registry.hpp"
#include "run/summary.hpp"
#include "scenario/scenario.hpp"
#include "workloads/datasets/datasets.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth::cli {
namespace {

void list(const Options& options) {
  std::string text;
  Summary summary;
  const auto add = [&](std::string_view key, std::string_view heading, const auto& items) {
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", heading);
    for (const auto& item : items) {
      text += fmt::format("  {:<22}{}\n", item.name, item.summary);
      summary[key][item.name].set(item.summary);
    }
  };
  add("schedulers", "Schedulers (scheduler.kind)", schedulers());
  add("policies", "Placement policies (scheduler.placement)", placement_policies());
  add("queues", "Queue orders (scheduler.queue)", queue_orders());
  add("estimators", "Estimators (scheduler.estimator)", estimators());
  add("formats", "Trace formats (detected, or --format)", trace_formats());
  add("node_formats", "Node lists (cluster.nodes)", node_formats());
  add("datasets", "Datasets (berth fetch, workload.trace)", datasets());
  add("synthetic", "Synthetic traces (berth synth, workload.synthetic)", synth_kinds());
  add("scenarios", "Bundled scenarios (berth run NAME)", bundled_scenarios());
  print(options.json ? summary.to_json() : text);
}

}  // namespace

Command list_command() {
  return {"list",
          "List policies, formats, datasets and bundled scenarios",
          {},
          {Flag::json},
          "  berth list",
          list};
}

}  // namespace berth::cli
