#include "analysis/run/quota_use.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/lifecycle.hpp"
#include "sim/cluster/job_classes.hpp"

namespace berth {

std::vector<QuotaUse> quota_uses(const Workload& workload, const Fleet& fleet,
                                 const RunResult& result, const QuotaSettings& rules) {
  const bool by_user = rules.by == QuotaSettings::Holder::user;
  const NameTable& names = by_user ? workload.users : workload.teams;
  std::vector<std::vector<JobId>> jobs_of(names.size());
  for (JobId id = 0; const Job& job : workload.jobs())
    jobs_of[by_user ? job.user : job.team].push_back(id++);

  const auto gpus = [](Amount amount) { return static_cast<double>(amount) / kWholeGpu; };
  std::vector<QuotaUse> uses;
  for (NameId holder = 0; holder < names.size(); ++holder) {
    const Amount quota = rules.gpus[holder];
    if (quota == kUnlimited || jobs_of[holder].empty()) continue;
    QuotaUse& use = uses.emplace_back(QuotaUse{names[holder], gpus(quota)});
    const std::vector<JobId> counted =
        arriving_in(result.coverage.totals, workload, jobs_of[holder]);
    use.wait = stats_of(Lifecycles(workload, result, {}).sample(counted, wait_of));
    use.never_started =
        std::ranges::count_if(counted, [&](JobId job) { return !result.jobs[job].start; });
    std::map<Time, Amount> changes{{kForever, 0}};
    for (const JobId job : jobs_of[holder]) {
      const Amount held = gpus_held(workload, workload.jobs()[job], fleet.pooled);
      for (const Attempt& attempt : result.attempts_of(job)) {
        changes[attempt.start] += held;
        if (attempt.end) changes[*attempt.end] -= held;
      }
    }
    Amount held = 0;
    for (Time since = 0; const auto& [time, change] : changes) {
      const double hours = static_cast<double>(result.totalled().overlap(since, time)) / kHour;
      use.gpu_hours += gpus(held) * hours;
      use.borrowed_gpu_hours += gpus(std::max<Amount>(held - quota, 0)) * hours;
      if (result.coverage.totals.overlap(std::exchange(since, time), time) > 0)
        use.peak_gpus = std::max(use.peak_gpus, gpus(held));
      held += change;
    }
  }
  std::ranges::sort(uses, {}, &QuotaUse::holder);
  return uses;
}

}  // namespace berth
