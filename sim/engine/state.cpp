#include "sim/engine/state.hpp"

#include <algorithm>

namespace berth {

State::State(const Simulation& simulation)
    : simulation_(simulation),
      workload_(*simulation.workload),
      model_(workload_, simulation.fleet, *simulation.placement, simulation.rules,
             {simulation.tie_order, simulation.scheduler.tells_users_apart,
              simulation.scheduler.widens, simulation.score_cache_bytes}),
      allocator_(model_.make_allocator(1)),
      result_{.jobs = std::vector<JobRecord>(job_count())},
      live_(job_count()) {
  result_.attempts.reserve(job_count());
  result_.placements.reserve(job_count());
}

double State::past_gpu_hours(NameId user) const {
  const std::vector<double>& used = simulation_.initial.gpu_hours_by_user;
  return user < used.size() ? used[user] : 0;
}

Time State::run_time(JobId job) const {
  return live_[job]->earlier_run_time + (is_running(job) ? now_ - live_[job]->started : 0);
}

Time State::remaining(JobId job) const {
  const LiveJob& live = *live_[job];
  if (live.estimate == kForever) return kForever;
  const Job& details = workload_.jobs()[job];
  // A service's time runs out whether it runs or not.
  if (!details.duration) return std::max<Time>(details.submit + live.estimate - now_, 0);
  const Progress progress = live.progress.at(now_);
  return std::max<Time>(live.estimate - progress.work, 0) + progress.overhead;
}

std::vector<JobId> State::ids(const LiveList& jobs, std::size_t limit) {
  std::vector<JobId> all(std::min(limit, jobs.size()));
  auto job = jobs.begin();
  for (JobId& id : all) id = job++->id;
  return all;
}

}  // namespace berth
