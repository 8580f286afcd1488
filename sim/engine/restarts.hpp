// What is kept of each job in a run that can evict them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/engine/engine.hpp"

namespace berth {

class Restarts {
 public:
  // Writes the evictions of `result`. Keeps references to both.
  Restarts(const Simulation& simulation, RunResult& result);

  // The run time that a batch job has saved in checkpoints.
  Time saved(JobId job) const { return jobs_[job].saved; }

  // While the result holds the job's placements. `work_begins` is after its start latency.
  void started(JobId job, Time now, Time work_begins);
  void finished(JobId job);

  // Takes the placements out of the job's record. A start at this same instant is taken back, and
  // counts as no attempt.
  void evicted(JobId job, Time now, EvictionCause cause);

  // False for the end that an evicted attempt of a batch job was to have.
  bool ends_at(JobId job, Time time) const;

  // In file order.
  std::vector<JobId> jobs_on(NodeId node) const;

  void sort_evictions();

 private:
  struct Progress {
    Time start = 0;
    Time work_begins = 0;
    Time saved = 0;
    std::optional<std::uint32_t> last_eviction{};
  };

  const Simulation& simulation_;
  RunResult& result_;
  std::vector<Progress> jobs_;
  std::vector<std::vector<JobId>> by_node_;  // a job for each of its rows; empty if no node changes
};

}  // namespace berth
