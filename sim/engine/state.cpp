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
      slots_(job_count(), kNoSlot) {
  // Memory that is never touched costs nothing, where growing would copy.
  live_.reserve(job_count());
  // A job's first attempt has the job's own row, so that most runs end with the table in order.
  result_.attempts.assign(job_count(), {.job = kNoJob});
  result_.placements.reserve(job_count());
}

void State::close_node(NodeId node, std::int32_t times) {
  if (!vacated_) vacated_ = model_.make_allocator(16);
  vacated_->close_node(node, times);
  allocator_->close_node(node, times);
  closures_ += times;
  if (!fits_vacated_.empty()) fits_vacated_ = {};
}

bool State::needs_closed_nodes(const JobClass& job) const {
  // How unlike tasks are packed changes as the policy learns, so that is not remembered.
  const auto [fits, is_new] = fits_vacated_.try_emplace(&job);
  if (is_new || job.tasks.size() > 1) fits->second = !vacated_->why_not(job, 0);
  return !fits->second;
}

double State::past_gpu_hours(NameId user) const {
  const std::vector<double>& used = simulation_.initial.gpu_hours_by_user;
  return user < used.size() ? used[user] : 0;
}

Time State::run_time(JobId job) const {
  return live(job).earlier_run_time + (is_running(job) ? now_ - live(job).started : 0);
}

Time State::remaining(JobId job) const {
  const LiveJob& known = live(job);
  if (known.estimate == kForever) return kForever;
  // A service's time runs out whether it runs or not.
  if (!known.duration)
    return std::max<Time>(workload_.jobs()[job].eligible() + known.estimate - now_, 0);
  const Progress progress = known.progress.at(now_);
  return std::max<Time>(known.estimate - progress.work, 0) + progress.overhead;
}

}  // namespace berth
