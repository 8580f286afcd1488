// Whole simulations of DLRM on the bundled fleet, without reading or writing files. The engine
// keeps its wait reasons and stranded GPUs; the naive simulator is spared both.
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "run/inputs.hpp"
#include "tests/naive/naive.hpp"
#include "tests/support/setup.hpp"
#include "workloads/datasets/datasets.hpp"

namespace berth {
namespace {

struct Replay {
  std::string placement = "best-fit";
  int scale = 0;   // of a synthetic trace; 0 for the real one, if it is at hand
  int copies = 1;  // of each job
  int cn = 2200;   // nodes, for each unit of scale and each copy
  int hn = 440;
  bool all_differ = false;
  bool is_naive = false;
};

// No two requests are the same, and none grows.
Workload made_distinct(const Workload& source) {
  Workload workload = source.with_names_only();
  for (Amount id = 0; const Job& job : source.jobs()) {
    Task task = source.tasks(job).front();
    Shape shape = source.shapes()[task.shape];
    shape.request -= {.cpu = id % 199, .memory = id / 199};
    ++id;
    task.shape = workload.intern(shape);
    workload.add_job(job, {&task, 1});
  }
  return workload;
}

void replay(benchmark::State& state, Replay replay) {
  if (replay.scale == 0 && !locate_dataset(*find_dataset("dlrm-v2025"))) replay.scale = 1;
  const int size = std::max(replay.scale, 1) * replay.copies;
  std::vector overrides{"workload.load.copies=" + std::to_string(replay.copies),
                        "cluster.pools.cn.count=" + std::to_string(replay.cn * size),
                        "cluster.pools.hn.count=" + std::to_string(replay.hn * size)};
  if (replay.scale > 0)
    overrides.push_back("workload.synthetic={like: dlrm, scale: " + std::to_string(replay.scale) +
                        "}");
  const Scenario scenario = load_scenario("dlrm", overrides);
  Trace trace = load_trace(scenario.workload);
  state.SetLabel(trace.synthetic ? "synthetic" : "real");
  const testing::Setup setup{
      replay.all_differ ? made_distinct(trace.workload) : std::move(trace.workload),
      load_fleet(scenario.cluster).fleet, scenario.scheduler.rules, replay.placement};
  RunResult result;
  while (state.KeepRunning())
    result = replay.is_naive ? naive::simulate(setup, naive::Accounting::off) : setup.run();
  double events = 0;
  for (const JobRecord& job : result.jobs) events += job.end ? 2 : 1;
  state.counters["items"] = events;
}

BENCHMARK_CAPTURE(replay, naive, Replay{.is_naive = true});
BENCHMARK_CAPTURE(replay, overloaded, Replay{.cn = 1500, .hn = 300});
BENCHMARK_CAPTURE(replay, all_differ, Replay{.all_differ = true});
BENCHMARK_CAPTURE(replay, overloaded_all_differ, Replay{.cn = 1500, .hn = 300, .all_differ = true});
BENCHMARK_CAPTURE(replay, ten_copies, Replay{.copies = 10});
BENCHMARK_CAPTURE(replay, synthetic_1x, Replay{.scale = 1});
BENCHMARK_CAPTURE(replay, synthetic_10x, Replay{.scale = 10});
BENCHMARK_CAPTURE(replay, synthetic_100x, Replay{.scale = 100})->Iterations(1);
BENCHMARK_CAPTURE(replay, headroom_overloaded,
                  Replay{.placement = "headroom", .cn = 1500, .hn = 300});
BENCHMARK_CAPTURE(replay, headroom_all_differ, Replay{.placement = "headroom", .all_differ = true});
BENCHMARK_CAPTURE(replay, headroom_100x, Replay{.placement = "headroom", .scale = 100})
    ->Iterations(1);

[[maybe_unused]] const bool registered = [] {
  for (const PlacementInfo& policy : placement_policies()) {
    const std::string name(policy.name);
    benchmark::RegisterBenchmark(("replay/" + name).c_str(), replay, Replay{name});
  }
  return true;
}();

}  // namespace
}  // namespace berth
