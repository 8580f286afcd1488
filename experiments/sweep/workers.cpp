#include "experiments/sweep/workers.hpp"

#include <algorithm>
#include <mutex>
#include <new>
#include <tuple>
#include <utility>

#include "base/threads.hpp"
#include "run/inputs.hpp"
#include "run/results/run_summary.hpp"
#include "run/simulator.hpp"

namespace berth::sweep {
namespace {

// What a thread holds on to from one run to the next.
struct Traces {
  std::shared_ptr<SharedTrace> source;
  std::shared_ptr<SharedTrace> workload;

  SharedTrace::Pointer load(const WorkloadSpec& spec) const {
    return workload->get([&] {
      const auto parsed =
          source->get([&] { return std::make_shared<const Trace>(load_source(spec)); });
      std::optional<Trace> changed = transformed(*parsed, spec);
      return changed ? std::make_shared<const Trace>(std::move(*changed)) : parsed;
    });
  }
};

Record record_of(std::size_t number, const ScenarioOf& scenario_of, Fingerprints& fingerprints,
                 Backend backend, const Traces& traces) {
  Record record;
  try {
    Scenario scenario = scenario_of(number);
    record.fingerprint = fingerprints.of(scenario);
    auto trace = traces.load(scenario.workload);
    const Run run = Simulator(std::move(scenario), std::move(trace), {backend}).finish();
    fingerprints.check_unchanged(run.scenario);
    record.warnings = pack(run.warnings);
    record.caveats = pack(run.caveats());
    record.set_summary(summarize(run));
    if (!run.inflation) record.times = RankedTimes::of(run.workload(), run.result);
  } catch (const std::bad_alloc&) {
    record.error = "out of memory; fewer --jobs need less";
  } catch (const std::exception& error) {
    record.error = *error.what() != '\0' ? error.what() : "failed without a message";
  } catch (...) {
    record.error = "failed with an exception of unknown type";
  }
  return record;
}

}  // namespace

Dispatcher::Dispatcher(std::vector<Task> tasks, std::function<void(Finished&&)> keep)
    : tasks_(std::move(tasks)), keep_(std::move(keep)) {
  std::ranges::sort(
      tasks_, {}, [](const Task& task) { return std::tie(task.source, task.workload, task.run); });
}

std::optional<Task> Dispatcher::exchange(std::optional<Finished> last) {
  const std::lock_guard lock(mutex_);
  auto group =
      last ? std::ranges::find(started_, last->task.source, &Group::source) : started_.end();
  try {
    if (last && !failure_) keep_(std::move(*last));
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  if (failure_) return std::nullopt;

  if (group == started_.end() && unstarted_ < tasks_.size()) {
    const std::size_t source = tasks_[unstarted_].source;
    const std::size_t end =
        std::ranges::upper_bound(tasks_, source, {}, &Task::source) - tasks_.begin();
    group = started_.insert(started_.end(), {source, std::exchange(unstarted_, end), end});
  } else if (group == started_.end()) {
    group =
        std::ranges::max_element(started_, {}, [](const Group& one) { return one.end - one.next; });
    if (group == started_.end()) return std::nullopt;
  }
  const Task task = tasks_[group->next++];
  if (group->next == group->end) started_.erase(group);
  return task;
}

void Dispatcher::check() const {
  if (failure_) std::rethrow_exception(failure_);
}

void work(const ScenarioOf& scenario_of, Fingerprints& fingerprints, Backend backend, int threads,
          const Exchange& exchange) {
  std::mutex mutex;
  SharedTraces sources;
  SharedTraces workloads;
  on_threads(threads, [&] {
    Traces traces;
    std::optional<Finished> last;
    for (;;) {
      // One lock, or a trace could be let go between the taking of its last task and the hold.
      std::unique_lock lock(mutex);
      const std::optional<Task> task = exchange(std::exchange(last, {}));
      if (!task) return;
      Traces next{sources.hold(task->source), workloads.hold(task->workload)};
      lock.unlock();
      traces = std::move(next);
      last = {*task, record_of(task->run, scenario_of, fingerprints, backend, traces)};
    }
  });
}

}  // namespace berth::sweep
