#include "experiments/sweep/worker.hpp"

#include <mutex>
#include <new>
#include <utility>

#include "base/threads.hpp"
#include "experiments/sweep/shared_traces.hpp"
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
