// Hands runs to workers, here or on other ranks, does them, and takes their records back.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "experiments/sweep/record.hpp"
#include "experiments/sweep/tasks.hpp"
#include "policies/registry.hpp"
#include "workloads/trace.hpp"

namespace berth::sweep {

struct Finished {
  Task task;
  Record record;
};

// Gives in a worker's last run, if it had one, for its next. Nothing means that it may stop.
using Exchange = std::function<std::optional<Task>(std::optional<Finished>)>;

// A worker stays with one trace while that has runs left, then starts a trace that nobody has, and
// at the end helps with the largest. So no worker waits for another's parse while there is other
// work, and no more traces are in memory than there are workers.
class Dispatcher {
 public:
  // `keep` is called for one record at a time. If it throws, no more runs are handed out.
  Dispatcher(std::vector<Task> tasks, std::function<void(Finished&&)> keep);

  // An Exchange, for any number of threads.
  std::optional<Task> exchange(std::optional<Finished> last);

  // Throws what `keep` threw.
  void check() const;

 private:
  // The tasks of one source that are not yet handed out.
  struct Group {
    std::size_t source;
    std::size_t next;
    std::size_t end;
  };

  std::vector<Task> tasks_;
  std::function<void(Finished&&)> keep_;
  std::mutex mutex_;
  std::vector<Group> started_;
  std::size_t unstarted_ = 0;  // the first task of the next group
  std::exception_ptr failure_;
};

// A trace that is made once, by the first thread to need it, and goes with its last holder.
class SharedTrace {
 public:
  using Pointer = std::shared_ptr<const Trace>;

  // What the first caller's `make` returned, or threw.
  Pointer get(const std::function<Pointer()>& make) {
    const std::lock_guard lock(mutex_);
    try {
      if (!trace_ && !failure_) trace_ = make();
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    if (failure_) std::rethrow_exception(failure_);
    return trace_;
  }

 private:
  std::mutex mutex_;
  Pointer trace_;
  std::exception_ptr failure_;
};

// For one thread at a time.
class SharedTraces {
 public:
  // The one that others hold under this number, or else a new one.
  std::shared_ptr<SharedTrace> hold(std::size_t number) {
    std::erase_if(held_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<SharedTrace> trace = held_[number].lock();
    if (!trace) held_[number] = trace = std::make_shared<SharedTrace>();
    return trace;
  }

 private:
  std::map<std::size_t, std::weak_ptr<SharedTrace>> held_;
};

// Gives a run's scenario. It may throw, and is called from many threads.
using ScenarioOf = std::function<Scenario(std::size_t run)>;

// Does the runs that `exchange` hands out, until it has no more. A run that throws gets a record
// with its error. `exchange` is called by one thread at a time.
void work(const ScenarioOf& scenario_of, Fingerprints& fingerprints, Backend backend, int threads,
          const Exchange& exchange);

}  // namespace berth::sweep
