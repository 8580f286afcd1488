// Each policy on each back end: the shapes of a synthetic PAI trace against 2,048 partly filled
// nodes, with no cache and no memo.
#include <numeric>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "sim/cluster/cluster.hpp"
#include "sim/scoring/cpu_scorer.hpp"
#include "tests/support/setup.hpp"
#include "workloads/synth/synth.hpp"

namespace berth {
namespace {

constexpr std::int64_t kNodes = 2048;
constexpr std::size_t kShapes = 64;

void score(benchmark::State& state, std::string_view name, Backend backend) {
  static const Trace trace = synthesize({"pai", 0.01, 1});
  testing::Setup setup{
      .workload = trace.workload, .placement = std::string(name), .backend = backend};
  setup.fleet.add_pool({.cpu = 96 * kCore, .memory = 512 * kGiB, .gpus = 8}, kNodes);
  const auto policy = setup.make_policy();
  std::vector<NodeId> order(kNodes);
  std::iota(order.begin(), order.end(), NodeId{0});
  const Layout layout(setup.fleet, setup.workload, order, nullptr);
  Cluster cluster(layout, /*with_fingerprints=*/false);

  std::vector<BatchItem> items;
  std::vector<ScoreBlock> scores(cluster.blocks().size());
  for (Slot slot = 0; const Job& job : setup.workload.jobs()) {
    const auto tasks = setup.workload.tasks(job);
    policy->observe_arrival(tasks);
    const TaskPlan task{request_of(setup.workload, tasks.front().shape)};
    slot = (slot + 1) % kNodes;
    if (cluster.room(slot, task).instances > 0)
      cluster.add(task, cluster.choose_devices(slot, task, {}));
    const Admission& admission = layout.final_admission(task.shape);
    if (items.size() < kShapes && !admission.zones.empty())
      items.push_back({task, admission.id, admission.first_block, admission.ceilings, scores});
  }

  CpuScorer scorer(*policy, cluster);
  while (state.KeepRunning()) scorer.score({}, items, {});
  state.counters["items"] = static_cast<double>(items.size() * kNodes);
}

[[maybe_unused]] const bool are_scorers_registered = [] {
  for (const PlacementInfo& policy : placement_policies()) {
    for (const auto& [suffix, backend] :
         {std::pair("scalar", Backend::scalar), {"simd", Backend::simd}}) {
      const std::string name = "score/" + std::string(policy.name) + '/' + suffix;
      benchmark::RegisterBenchmark(name.c_str(), score, policy.name, backend);
    }
  }
  return true;
}();

}  // namespace
}  // namespace berth
