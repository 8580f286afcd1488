// Why one job waited, and why it went where it did.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sim/engine/observer.hpp"

namespace berth {

// A node that admits an instance but cannot take it, at the moment when it came closest.
struct NearMiss {
  NodeId node = 0;
  Time time = 0;
  Reason reason = Reason::cpu;  // the first rule that it broke
  Resources short_by{};         // for GPU and RDMA, against what its devices can take at once
  double distance = 0;          // the largest part of a request that was missing
};

// How many nodes each rule refused first, and how many had room.
struct Census {
  PerReason<double> refused{};
  double fitting = 0;
  double closed = 0;  // absent, drained or failed
};

struct Candidate {
  NodeId node = 0;
  std::int64_t rank = 0;  // from 1
  double score = 0;
  Resources free{};  // kUnlimited for what is not modelled
  bool is_chosen = false;
};

struct TaskExplanation {
  ShapeId shape = 0;
  std::int32_t instances = 0;

  std::optional<Census> at_arrival{};  // when it first waited, if it ever did
  std::optional<Census> on_average{};  // over the time that it waited, if any passed
  std::int64_t most_room = 0;          // the most instances that there was ever room for
  std::vector<NearMiss> nearest_misses{};

  // For its first instance, in the last attempt: the best nodes, and the chosen one.
  std::optional<Census> when_placed{};
  std::vector<Candidate> candidates{};
  std::int64_t tied_with_chosen = 0;
};

struct Preempted {
  Time time = 0;
  JobId preemptor = 0;
  JobId victim = 0;
};

struct Explanation {
  std::optional<Time> first_wait{};      // when it began
  std::optional<QuotaState> quota{};     // when it arrived
  std::optional<std::uint32_t> home{};   // the last rack or pod that required locality kept it in
  std::vector<Preempted> preemptions{};  // of it, and by it
  PerReason<PerWaitKind<Time>> waited{};
  Time total_wait = 0;                     // also after evictions
  std::map<JobId, Time> behind{};          // the blocked jobs that held it up
  std::vector<TaskExplanation> tasks{};    // in the order of placement; none on a pooled fleet
  std::optional<NearMiss> nearest_pool{};  // on a pooled fleet, for the whole job
  bool is_scored = false;                  // or else the policy takes the first node, or any
};

// Gathers the explanation of one job while a run is replayed.
class Explainer final : public Observer {
 public:
  static constexpr std::size_t kMaxListed = 5;

  explicit Explainer(JobId job);
  ~Explainer();

  // After the run, with the time at which the job or the run ended.
  Explanation finish(Time end);

 private:
  class Tracker;

  void on_wait(const Moment& moment, const WaitReport& report) override;
  void on_start(const Moment& moment, std::span<const Placement> placements) override;
  void on_refusal(const Moment& moment) override { look(moment); }
  void on_preemption(Time now, JobId preemptor, JobId victim) override;

  void look(const Moment& moment);
  void charge_until(Time now);

  Explanation explanation_;
  std::vector<Tracker> trackers_;  // by task

  // What holds from the last look on.
  Time since_ = 0;
  std::optional<WaitCause> cause_;
  std::optional<JobId> behind_;
};

}  // namespace berth
