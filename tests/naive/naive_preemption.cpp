#include "tests/naive/naive_preemption.hpp"

#include <algorithm>
#include <tuple>

namespace berth::naive {

bool Tenancy::passes_quota(JobId job, std::span<const JobId> beside) const {
  const auto& quotas = simulation.rules.quotas;
  if (!quotas) return false;
  const auto holder = [&](JobId id) {
    const Job& details = simulation.workload->jobs()[id];
    return quotas->by == QuotaSettings::Holder::user ? details.user : details.team;
  };
  Amount gpu = cluster.held_by(job).gpu;
  if (gpu == 0) return false;
  for (const JobId other : beside)
    gpu += holder(other) == holder(job) ? cluster.held_by(other).gpu : 0;
  return gpu > quotas->gpus[holder(job)];
}

std::optional<Tenancy::Preempted> Tenancy::preempt_for(JobId job, std::uint64_t draw) const {
  const SchedulerSettings& rules = simulation.rules;
  if (!rules.may_preempt() || passes_quota(job, running)) return std::nullopt;
  const auto priority = [&](JobId id) {
    return rules.preemption ? simulation.workload->jobs()[id].priority : 0;
  };
  const auto rows_of = [&](JobId id) { return std::span(rows[id]); };
  std::vector<std::tuple<bool, std::int32_t, std::int64_t, JobId>> order;
  for (std::int64_t index = 0; index < std::ssize(running); ++index) {
    const JobId other = running[index];
    const bool is_borrower =
        cluster.held_by(job).gpu > 0 && passes_quota(other, running.first(index));
    if (is_borrower || priority(other) < priority(job))
      order.emplace_back(!is_borrower, priority(other), -index, other);
  }
  std::ranges::sort(order);

  Cluster trial = cluster;
  for (std::size_t removed = 0; removed < order.size(); ++removed) {
    trial.vacate(std::get<JobId>(order[removed]), rows_of(std::get<JobId>(order[removed])));
    const auto found = trial.place(job, draw);
    if (!found) continue;
    Preempted done{*found, {}};
    for (std::size_t index = removed + 1; index-- > 0;) {
      const JobId other = std::get<JobId>(order[index]);
      trial.occupy(other, rows_of(other));
      if (trial.keeps_every_rule()) continue;
      trial.vacate(other, rows_of(other));
      done.victims.push_back(other);
    }
    std::ranges::sort(done.victims);
    cluster = trial;
    return done;
  }
  return std::nullopt;
}

}  // namespace berth::naive
