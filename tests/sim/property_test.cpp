// The engine and the naive simulator must agree on everything, on random small scenarios.
#include <algorithm>
#include <cstdlib>
#include <initializer_list>

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "cuda/auto_scorer.hpp"
#include "cuda/gpu.hpp"
#include "sim/cluster/job_classes.hpp"
#include "tests/cuda/support/emulated_gpu.hpp"
#include "tests/naive/naive.hpp"
#include "tests/naive/naive_cluster.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

using Scenario = testing::Setup;

// Each draw shrinks towards its first value, so a failure is reported in its simplest form.
int up_to(int most) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, most + 1)); }
bool one_in(int odds) { return up_to(odds - 1) == odds - 1; }

template <class Value>
Value any_of(std::initializer_list<Value> values) {
  return values.begin()[up_to(static_cast<int>(values.size()) - 1)];
}

template <class Info>
std::string any_name(std::span<const Info> all) {
  return std::string(all[up_to(static_cast<int>(all.size()) - 1)].name);
}

NodeType any_node_type() {
  NodeType type{.pool = "pool"};
  if (!one_in(8)) type.cpu = any_of({8, 16, 5}) * kCore;
  if (!one_in(4)) type.memory = any_of({64, 24}) * kGiB;
  if (one_in(3)) type.disk = 100;
  type.gpus = any_of({2, 4, 1, 0});
  type.gpu_model = any_of({"A", "B", "D"});
  if (one_in(3)) type.gpu_memory = 16;
  type.rnics = any_of({2, 1, 2, 0});
  if (one_in(4)) type.accepts = {any_of({"x", "y"})};
  if (one_in(2)) type.labels = {"ssd=yes"};
  return type;
}

Shape any_shape(Workload& workload) {
  return {.request = {.cpu = any_of<Amount>({1000, 2500, 4000, 0, 8000}),
                      .memory = any_of<Amount>({0, 8, 20}) * kGiB,
                      .disk = any_of<Amount>({0, 0, 45}),
                      .gpu = any_of<Amount>({0, 1000, 300, 500, 700, 1500, 0, 2000}),
                      .rdma = any_of<Amount>({0, 0, 25, 51, 100})},
          .gpu_memory = any_of<Amount>({0, 0, 0, 0, 6, 10}),
          .role = workload.roles.intern(any_of({"x", "y"})),
          .labels = workload.selectors.intern(one_in(8) ? "ssd=yes" : ""),
          .gpu_models = workload.selectors.intern(one_in(6) ? any_of({"A", "B|C"}) : "")};
}

std::vector<Task> any_tasks(Workload& workload, int widest) {
  std::vector<Task> tasks(any_of({1, 1, 1, 2, 3}));
  for (Task& task : tasks) {
    task = {workload.intern(any_shape(workload)), one_in(2) ? 1 + up_to(widest) : 1,
            any_of({kNoDensityCap, kNoDensityCap, 2, 1, 3})};
  }
  return tasks;
}

// Jobs come from a few templates, so that classes have several members and stay below the number
// up to which waiting is charged exactly.
void add_jobs(Scenario& scenario, int most_jobs, int widest) {
  Workload& workload = scenario.workload;
  std::vector<std::vector<Task>> templates(1 + up_to(4));
  for (auto& tasks : templates) tasks = any_tasks(workload, widest);
  // These are cut into pieces, so that the placed workload is not the trace's.
  const bool has_totals = one_in(3);
  if (has_totals)
    templates.front() = {
        {workload.intern({.request = {.cpu = 3 * kCore, .gpu = any_of({3, 5}) * kWholeGpu}})}};
  const int one_per_node = one_in(2) ? up_to(31) : 0;  // a bit for each template
  const int exclusive = one_in(3) ? up_to(31) : 0;
  const bool has_latency = one_in(5);
  const int last_submit = any_of({30, 5, 100});
  for (int left = 1 + up_to(most_jobs); left > 0; --left) {
    Job job{.submit = up_to(last_submit), .time_limit = up_to(40), .estimate = up_to(20)};
    if (!one_in(3)) job.duration = up_to(25);
    if (one_in(6)) job.held = up_to(20);
    if (!job.duration && !one_in(8)) job.deletion = job.eligible() + up_to(25);
    job.app = workload.apps.intern(any_of({"a", "b", ""}));
    job.user = workload.users.intern(any_of({"u", "v"}));
    job.priority = up_to(2);
    const int chosen = up_to(static_cast<int>(templates.size()) - 1);
    const auto& tasks = templates[chosen];
    job.one_per_node = (one_per_node >> chosen & 1) != 0;
    job.exclusive = (exclusive >> chosen & 1) != 0;
    job.totals_only = has_totals && tasks.size() == 1 && tasks.front().count == 1;
    workload.add_job(job, tasks);
    if (has_latency) scenario.start_latency.push_back(up_to(3));
  }
}

Scenario any_scenario(int most_per_pool, int most_jobs, int widest) {
  Scenario scenario;
  for (int pools = 1 + up_to(2); pools > 0; --pools)
    scenario.fleet.add_pool(any_node_type(), 1 + up_to(most_per_pool));
  scenario.fleet.pooled = one_in(8);
  scenario.fleet.arrange(1 + up_to(3), 2);
  add_jobs(scenario, most_jobs, widest);
  scenario.rules = {.blocking = any_of({Blocking::skip, Blocking::strict, Blocking::easy,
                                        Blocking::skip, Blocking::easy, Blocking::drop}),
                    .ties = any_of({Ties::index, Ties::shuffled}),
                    .density_scope = any_of({DensityScope::app, DensityScope::app_role}),
                    .seed = static_cast<std::uint64_t>(up_to(1000))};
  if (one_in(4)) scenario.rules.locality = any_of({Domain::rack, Domain::pod});
  scenario.placement = any_name(placement_policies());
  if (one_in(6)) scenario.placement = "reserve-and-pack";
  if (scenario.placement == "reserve-and-pack") {
    scenario.parameters = {{"timeout", any_of({3, 10, 0})}, {"high_gpu", any_of({1, 2})}};
    scenario.listed_names = {"A", "B"};
  }
  if (scenario.placement == "weighted") {
    for (const Parameter& term : built_in_policies()->placement("weighted").parameters)
      scenario.parameters[term.name] = any_of({0, 1, -2});
  }
  scenario.rules.one_at_a_time = one_in(8);
  scenario.queue = any_name(queue_orders());
  scenario.estimator = any_name(estimators());
  if (one_in(4)) scenario.score_cache_bytes = 300;
  return scenario;
}

void add_node_changes(Scenario& scenario) {
  using Kind = NodeChange::Kind;
  for (int left = 1 + up_to(8); left > 0; --left) {
    const Kind kind = any_of({Kind::fail, Kind::drain, Kind::fail, Kind::absent});
    const Time time = kind == Kind::absent ? 0 : up_to(50);
    const auto node = static_cast<NodeId>(up_to(static_cast<int>(scenario.fleet.nodes.size()) - 1));
    scenario.node_changes.push_back({time, node, kind});
    if (!one_in(5)) scenario.node_changes.push_back({time + up_to(20), node, Kind::open, kind});
  }
  std::ranges::stable_sort(scenario.node_changes, {}, &NodeChange::time);
}

Scenario with_what_ifs(Scenario scenario) {
  SchedulerSettings& rules = scenario.rules;
  Workload& workload = scenario.workload;
  rules.preemption = one_in(2);
  if (!one_in(3)) rules.checkpoint = any_of({0, 4});
  if (one_in(2)) {
    rules.quotas = {.gpus = std::vector<Amount>(workload.users.size()), .borrow = one_in(2)};
    for (Amount& quota : rules.quotas->gpus) quota = any_of<Amount>({2000, 4000, 0, kUnlimited});
  }
  if (scenario.fleet.pooled) return scenario;
  if (one_in(2)) add_node_changes(scenario);
  if (one_in(4)) rules.locality = any_of({Domain::rack, Domain::pod});
  rules.locality_is_required = rules.locality && !one_in(3);
  if (one_in(6)) scenario.fleet.nodes.front().location.reset();
  const std::vector apps{workload.apps.intern("a"), workload.apps.intern("b")};
  for (int left = any_of({0, 1, 2}); left > 0; --left) {
    AntiAffinity& rule = rules.anti_affinity.emplace_back(
        AntiAffinity{apps, any_of({Domain::node, Domain::rack, Domain::pod})});
    if (one_in(2)) rule.max = any_of({2, 1, 4});
    if (rule.max && one_in(2)) rule.apps.pop_back();
  }
  return scenario;
}

// What is held at the end is what the running jobs hold, and a finished job has done all its work.
void check_conservation(const Scenario& scenario, const RunResult& result) {
  const auto placed = placed_workload(scenario.spec(), scenario.workload, scenario.fleet);
  Amount gpu = 0;
  std::int64_t waiting = 0;
  for (JobId id = 0; id < result.jobs.size(); ++id) {
    const Job& job = placed->jobs()[id];
    const JobState state = result.jobs[id].state;
    gpu += state == JobState::running ? gpus_held(*placed, job, scenario.fleet.pooled) : 0;
    waiting += state == JobState::waiting ? 1 : 0;
    if (state != JobState::finished || !job.duration) continue;
    Time useful = scenario.start_latency.empty() ? 0 : -scenario.start_latency[id];
    Time work = 0;
    for (const Attempt& attempt : result.attempts_of(id)) {
      useful += attempt.end.value_or(0) - attempt.start - attempt.lost;
      work += attempt.work;
    }
    RC_ASSERT(work == *job.duration);
    // Only a restart can make a job spend time that is neither work nor lost.
    RC_ASSERT((scenario.kind == kQueueKind ? useful == work : useful >= work));
  }
  if (std::ranges::none_of(placed->jobs(), &Job::exclusive))
    RC_ASSERT(result.timeline.back().allocated.gpu == gpu);
  RC_ASSERT(result.timeline.back().waiting == waiting);
  if (result.timeline.back().running == 0)
    RC_ASSERT((result.timeline.back().allocated == Resources{}));
}

std::string describe(const JobRecord& job) {
  return fmt::format("{} from {} to {}, {} attempts, blocked by {}", name_of(job.state),
                     job.start.value_or(-1), job.end.value_or(-1), job.attempt_count,
                     job.blocked_by ? name_of(*job.blocked_by) : "nothing");
}

std::string describe(const RunResult& result) {
  std::string text;
  for (JobId job = 0; job < result.jobs.size(); ++job) {
    for (const Attempt& attempt : result.attempts_of(job)) {
      text += fmt::format(" job {} from {} to {} on", job, attempt.start, attempt.end.value_or(-1));
      for (const Placement& row : result.placements_of(attempt))
        text += fmt::format(" {}x{}", row.count, row.node);
    }
  }
  return text;
}

RunResult run_naively(const Scenario& scenario) {
  RC_LOG() << scenario.placement << ' ' << scenario.queue << " blocking "
           << static_cast<int>(scenario.rules.blocking) << " preemption "
           << scenario.rules.preemption << " quotas " << scenario.rules.quotas.has_value()
           << " node changes " << scenario.node_changes.size() << " anti-affinity "
           << scenario.rules.anti_affinity.size() << " locality "
           << scenario.rules.locality.has_value() << " required "
           << scenario.rules.locality_is_required;
  return naive::simulate(scenario, naive::Accounting::on);
}

void check_same(const Scenario& scenario, const RunResult& result, const RunResult& expected) {
  RC_LOG() << "\nengine:" << describe(result) << "\nnaive: " << describe(expected);
  for (JobId job = 0; job < result.jobs.size(); ++job)
    RC_ASSERT(describe(result.jobs[job]) == describe(expected.jobs[job]));
  RC_ASSERT((result.jobs == expected.jobs));
  RC_ASSERT((result.placements == expected.placements));
  RC_ASSERT((result.attempts == expected.attempts));
  check_conservation(scenario, result);
  RC_ASSERT((result.timeline == expected.timeline));
  RC_ASSERT((result.integrals == expected.integrals));
  RC_ASSERT(result.peaks.running ==
            std::ranges::max(expected.timeline, {}, &Sample::running).running);
}

void check_against_naive(Scenario scenario) {
  const RunResult expected = run_naively(scenario);
  for (const Backend backend : {Backend::scalar, Backend::simd}) {
    scenario.backend = backend;
    check_same(scenario, scenario.run(), expected);
  }
}

// The engine sends a device the batches that reach a break-even. Returns how often one failed.
int check_with_device(Scenario scenario, const cuda::OpenDevice& open) {
  const std::size_t lanes = blocks_for(scenario.fleet.nodes.size()) * kLanes;
  const std::size_t break_even = any_of<std::size_t>({0, 1, lanes, 2 * lanes, 3 * lanes});
  // Caches of one shape, a few, and all.
  scenario.score_cache_bytes = any_of<std::size_t>({1 << 20, 1, 16 * lanes, 32 * lanes});
  int failures = 0;
  Simulation simulation = scenario.simulation();
  dynamic_cast<BuiltInPolicy&>(*simulation.placement)
      .accelerate_with([&](const BuiltInPolicy& policy, const NodeSource& nodes) {
        return std::make_unique<cuda::AutoScorer>(open, policy, nodes, break_even,
                                                  [&](const std::string&) { ++failures; });
      });
  const RunResult result = Engine(std::move(simulation)).finish();
  check_same(scenario, result, run_naively(scenario));
  return failures;
}

Scenario scenario_of_any_kind() {
  if (one_in(3)) return with_what_ifs(any_scenario(3, 30, 3));
  return one_in(12) ? any_scenario(150, 40, 40) : any_scenario(any_of({2, 12}), 40, 3);
}

// The same scenarios every time, unless RC_PARAMS asks for others.
template <class Property>
bool holds(int scenarios, Property property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {
    parameters.seed = 1;
    parameters.maxSuccess = scenarios;
  }
  rc::detail::TestListenerAdapter silent;
  const auto result =
      rc::detail::checkProperty(rc::detail::toProperty(property), {}, parameters, silent);
  rc::detail::printResultMessage(result, std::cout);
  return result.template is<rc::detail::SuccessResult>();
}

TEST(EngineMatchesNaive, OnFewNodesWithLongQueues) {
  EXPECT_TRUE(holds(1500, [] { check_against_naive(any_scenario(2, 40, 3)); }));
}

TEST(EngineMatchesNaive, WithFailuresPreemptionQuotasAndRulesOnRacks) {
  EXPECT_TRUE(holds(1500, [] { check_against_naive(with_what_ifs(any_scenario(3, 30, 3))); }));
}

// Replays the attempts on the naive cluster, which must never be overfull.
void check_suspending(Scenario scenario) {
  scenario.kind = any_of({"srtf", "tiresias", "srtf", "helios-srtf", "lucid-tiresias"});
  const bool is_general = scenario.kind == "srtf" || scenario.kind == "tiresias";
  const double round = any_of({is_general ? 0 : 1, 3});
  scenario.kind_parameters = {.numbers = {round}, .times = {4, 20}};
  scenario.rules.blocking = Blocking::skip;
  scenario.rules.quotas.reset();
  scenario.rules.preemption = false;
  scenario.rules.restart_cost = any_of({0, 2});
  const Simulation simulation = scenario.simulation();
  const std::vector stages(scenario.workload.jobs().size(), naive::kImpatient);
  Engine engine(scenario.simulation());
  for (const State& state = engine.state(); engine.step();) {
    naive::Cluster cluster(simulation, stages);
    for (const JobId job : state.running()) cluster.occupy(job, state.placements(job));
    RC_ASSERT(scenario.fleet.pooled || cluster.keeps_every_rule());
    RC_ASSERT((cluster.allocated() == state.capacity().allocated()));
    if (!is_general || round > 0) continue;
    for (const JobId job : state.waiting()) {
      const JobClass& waiting = state.classes().of(job);
      RC_ASSERT(!waiting.is_simple() || state.why_not(waiting).has_value());
    }
  }
  check_conservation(scenario, std::move(engine).finish());
}

TEST(SuspendingSchedulers, KeepEveryRuleAndAllWorkAndLeaveNoJobWaitingThatFits) {
  EXPECT_TRUE(holds(600, [] { check_suspending(with_what_ifs(any_scenario(3, 30, 3))); }));
}

// Enough shapes for the cache to keep only those that come again.
TEST(EngineMatchesNaive, WhenMostRequestsDiffer) {
  EXPECT_TRUE(holds(10, [] {
    Scenario scenario = any_scenario(20, 5, 2);
    scenario.rules.blocking = Blocking::drop;
    scenario.start_latency.clear();
    for (Time job = 0; job < 300; ++job)
      scenario.add({.submit = job, .duration = up_to(60)},
                   {.request = {.cpu = 1000 + up_to(400), .gpu = 300}});
    check_against_naive(scenario);
  }));
}

// Enough nodes for the score trees to have three levels, and for the change log to be used.
TEST(EngineMatchesNaive, OnManyNodesWithWideGangs) {
  EXPECT_TRUE(holds(50, [] { check_against_naive(any_scenario(150, 40, 40)); }));
}

TEST(EngineMatchesNaive, WithAnEmulatedGpu) {
  cuda::Emulation emulation;
  EXPECT_TRUE(holds(400, [&] {
    RC_ASSERT(check_with_device(scenario_of_any_kind(), [&] { return emulation.open(); }) == 0);
  }));
  EXPECT_GT(emulation.launches, 1000U);
  EXPECT_GT(emulation.launches_of_many, 100U);
  EXPECT_GT(emulation.deltas, 1000U);
}

TEST(EngineMatchesNaive, WithAGpuThatFailsMidway) {
  int failures = 0;
  EXPECT_TRUE(holds(60, [&] {
    cuda::Emulation emulation{.failing_call = static_cast<std::size_t>(up_to(80))};
    failures += check_with_device(scenario_of_any_kind(), [&] { return emulation.open(); });
  }));
  EXPECT_GT(failures, 10);
}

TEST(EngineMatchesNaive, WithARealGpu) {
  if (const auto missing = cuda::gpu_facts().what_is_missing()) GTEST_SKIP() << *missing;
  EXPECT_TRUE(holds(
      200, [] { RC_ASSERT(check_with_device(scenario_of_any_kind(), cuda::open_gpu) == 0); }));
}

}  // namespace
}  // namespace berth
