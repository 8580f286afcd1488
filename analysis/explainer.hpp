// Gathers the explanation of one job while a run is replayed.
#pragma once

#include <vector>

#include "analysis/explanation.hpp"
#include "sim/engine/observer.hpp"

namespace berth {

class Explainer final : public Observer {
 public:
  static constexpr std::size_t kMaxListed = 5;

  Explainer(JobId job, const SchedulerSettings& rules);
  ~Explainer();

  // After the run, with the time at which the job or the run ended.
  Explanation finish(Time end);

 private:
  class Tracker;

  void on_wait(const Moment& moment, const WaitReport& report) override;
  void on_start(const Moment& moment, std::span<const Placement> placements) override;
  void on_refusal(const Moment& moment) override;
  void on_preemption(Time now, JobId preemptor, JobId victim) override;

  bool must_be_local(const JobClass& job) const;
  void look(const Moment& moment);
  void charge_until(Time now);

  bool locality_is_required_;
  Explanation explanation_;
  std::vector<Tracker> trackers_;  // by task

  // What holds from the last look on.
  Time since_ = 0;
  std::optional<WaitCause> cause_;
  std::optional<JobId> behind_;
};

}  // namespace berth
