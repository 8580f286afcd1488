// A run as it stands: the clock, the cluster, and the jobs that have arrived and not yet left.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/cluster/cluster_model.hpp"
#include "sim/engine/job_list.hpp"
#include "sim/engine/progress.hpp"
#include "sim/engine/simulation.hpp"
#include "sim/model/job_view.hpp"

namespace berth {

// Only Transitions changes it.
class State {
 public:
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  Time now() const { return now_; }
  const Fleet& fleet() const { return simulation_.fleet; }
  const SchedulerSettings& settings() const { return simulation_.rules; }
  std::size_t job_count() const { return workload_.jobs().size(); }
  std::size_t user_count() const { return workload_.users.size(); }
  JobView job(JobId id) const { return {workload_, id}; }
  double past_gpu_hours(NameId user) const;

  // By job. One that is still to arrive reads as waiting, but is not live.
  std::span<const JobRecord> records() const { return result_.jobs; }
  bool is_live(JobId job) const { return slots_[job] != kNoSlot; }
  bool is_waiting(JobId job) const { return is_live(job) && has_state(job, JobState::waiting); }
  bool is_running(JobId job) const { return has_state(job, JobState::running); }

  // In the order in which they last began to wait, or to run. These are copies, so that a scheduler
  // can act on them as it goes; `limit` keeps a look at the head of a long queue cheap.
  std::vector<JobId> waiting(std::size_t limit = SIZE_MAX) const { return waiting_.first(limit); }
  std::vector<JobId> running(std::size_t limit = SIZE_MAX) const { return running_.first(limit); }
  std::int64_t waiting_count() const { return waiting_.size(); }
  std::int64_t running_count() const { return running_.size(); }

  // These are for live jobs. The estimate is made once, on arrival, and a service does no work.
  Time estimate(JobId job) const { return live(job).estimate; }
  Time work_done(JobId job) const { return live(job).progress.at(now_).work; }
  Time run_time(JobId job) const;   // on nodes, in all its attempts
  Time remaining(JobId job) const;  // by the estimate, at speed 1 and with its overhead

  // Of a live job's present or last attempt. They last until the next job starts.
  std::span<const Placement> placements(JobId job) const {
    return std::span(result_.placements)
        .subspan(live(job).first_placement, live(job).placement_count);
  }

  const ClusterModel& model() const { return model_; }
  const JobClasses& classes() const { return model_.classes(); }
  Capacity& capacity() const { return *allocator_; }

  // Selects the random numbers of the next placement.
  std::uint64_t draw() const { return starts_; }

  // Why a job of the class could not start now, if it could not.
  std::optional<WaitCause> why_not(const JobClass& job) const {
    const auto cause = allocator_->why_not(job, starts_);
    return cause && closures_ > 0 && needs_closed_nodes(job) ? kUnavailable : cause;
  }

  // Likewise, for a job that has just failed to start. A gang of unlike tasks can fail in its turn,
  // and yet fit once later jobs have moved its choices.
  WaitCause why_blocked(const JobClass& job) const {
    return why_not(job).value_or(
        WaitCause{job.total.gpu > 0 ? Reason::gpu : Reason::cpu, WaitKind::fragmentation});
  }

 private:
  friend class Transitions;

  struct LiveJob {
    std::optional<Time> duration{};  // these two are copies, which spare a job's end a cache miss
    NameId role = kNoName;
    std::uint32_t position = 0;  // among the waiting or the running jobs
    std::uint32_t attempt = 0;   // position in the result, while it runs
    std::uint32_t first_placement = 0;
    std::uint32_t placement_count = 0;
    std::uint32_t fruitless_attempts = 0;  // in a row
    Time estimate = 0;
    Time started = 0;
    Time ends = 0;        // if it is a batch job that runs
    Time saved_work = 0;  // what it had done when this attempt began
    Time earlier_run_time = 0;
    Progress progress{};
  };
  static constexpr std::uint32_t kNoSlot = UINT32_MAX;

  explicit State(const Simulation& simulation);
  ~State() = default;

  void close_node(NodeId node, std::int32_t times);
  bool needs_closed_nodes(const JobClass& job) const;
  bool has_state(JobId job, JobState state) const { return result_.jobs[job].state == state; }
  const LiveJob& live(JobId job) const { return live_[slots_[job]]; }

  const Simulation& simulation_;
  const Workload& workload_;
  ClusterModel model_;
  std::unique_ptr<Allocator> allocator_;
  RunResult result_;
  Time now_ = 0;
  std::uint64_t starts_ = 0;

  // The cluster as it would be without any job, once a node has been closed.
  std::unique_ptr<Allocator> vacated_;
  std::int64_t closures_ = 0;
  mutable std::unordered_map<const JobClass*, bool> fits_vacated_;

  JobList waiting_, running_;
  std::vector<LiveJob> live_;  // by slot; slots are used again, so that they stay in the cache
  std::vector<std::uint32_t> slots_;  // by job
};

}  // namespace berth
