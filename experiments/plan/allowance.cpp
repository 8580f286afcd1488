#include "experiments/plan/allowance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/lifecycle.hpp"
#include "sim/engine/state.hpp"

namespace berth::plan {
namespace {

constexpr auto kEndless = static_cast<double>(Allowance::kEndless);

class Collector {
 public:
  Collector(const Run& run, const Upsets& upsets)
      : run_(run),
        upsets_(upsets),
        all_{{std::vector(run.workload().jobs().size(), Allowance::kNotCovered), 0}} {}

  void add_job_time(const Target& target) {
    // No sample of these jobs is larger, and a smaller one allows no more misses.
    std::int64_t jobs = 0;
    for (JobId job = 0; job < run_.workload().jobs().size(); ++job)
      jobs += counts_for(target, run_, job) ? 1 : 0;
    if (target.statistic == "zero_share") {
      constexpr double kRounding = 1e-6;
      if (target.min > 0)
        add(target, 0,
            std::floor((1 - target.min.value_or(0)) * static_cast<double>(jobs) + kRounding));
      return;
    }
    if (!target.max) return;
    const double limit = std::round(*target.max * kSecond);
    if (target.statistic == "max" || (target.statistic == "mean" && limit == 0)) {
      add(target, limit, 0);
    } else if (target.statistic == "mean") {
      // Markov's inequality: one job more than `misses` beyond this would use up the whole sum.
      std::int64_t last = -1;
      for (const std::int64_t misses : {std::int64_t{0}, jobs / 100, jobs / 10}) {
        if (std::exchange(last, misses) == misses) continue;
        add(target, limit * static_cast<double>(jobs) / static_cast<double>(misses + 1) + 1,
            static_cast<double>(misses));
      }
    } else {
      const std::int64_t rank = nearest_rank(std::stoll(target.statistic.substr(1)), jobs);
      add(target, limit, static_cast<double>(jobs - rank));
    }
  }

  void add(const Target& target, double limit, double misses) {
    const std::span<const Job> jobs = run_.workload().jobs();
    if (misses >= static_cast<double>(jobs.size())) return;
    Allowance& allowance =
        misses < 1 ? all_.front()
                   : all_.emplace_back(Allowance{std::vector(jobs.size(), Allowance::kNotCovered),
                                                 static_cast<std::int64_t>(misses)});
    for (JobId job = 0; job < jobs.size(); ++job) {
      if (!counts_for(target, run_, job)) continue;
      const Time patience =
          patience_of(jobs[job], target, static_cast<Time>(std::min(limit, kEndless)));
      allowance.patience[job] =
          allowance.covers(job) ? std::min(allowance.patience[job], patience) : patience;
    }
  }

  std::vector<Allowance> take() && {
    std::erase_if(all_, [](const Allowance& allowance) {
      return std::ranges::count(allowance.patience, Allowance::kNotCovered) ==
             std::ssize(allowance.patience);
    });
    return std::move(all_);
  }

 private:
  Time patience_of(const Job& job, const Target& target, Time limit) const {
    if (target.figure != "jct" || limit == Allowance::kEndless) return limit;
    if (!job.duration || job.preexisting) return Allowance::kEndless;
    return upsets_.can_speed_up ? limit : std::max<Time>(limit - *job.duration, 0);
  }

  const Run& run_;
  const Upsets& upsets_;
  std::vector<Allowance> all_;
};

}  // namespace

Upsets upsets_of(const Run& run) {
  const std::span<const Job> jobs = run.workload().jobs();
  const SchedulerSpec& scheduler = run.scenario.scheduler;
  const SchedulerSettings& rules = scheduler.rules;
  // Which nodes fail depends on the fleet, so this goes by the scenario.
  const ClusterSpec& cluster = run.scenario.cluster;
  const bool can_stop_any =
      scheduler.kind != kQueueKind || !cluster.failures.empty() ||
      (rules.quotas && rules.quotas->borrow) ||
      std::ranges::count(cluster.changes, ChangeSpec::Kind::outage, &ChangeSpec::kind) > 0;
  // Only a plugin's scheduler sets speeds.
  Upsets upsets{std::vector<bool>(jobs.size(), can_stop_any),
                std::ranges::count(schedulers(), scheduler.kind, &SchedulerInfo::name) == 0};
  if (can_stop_any || !rules.preemption || jobs.empty()) return upsets;
  const std::int32_t highest = std::ranges::max_element(jobs, {}, &Job::priority)->priority;
  for (JobId job = 0; job < jobs.size(); ++job) upsets.can_stop[job] = jobs[job].priority < highest;
  return upsets;
}

bool counts_for(const Target& target, const Run& run, JobId job) {
  return target.covers(*run.trace, job) &&
         arrives_in(run.coverage.totals, run.workload().jobs()[job]);
}

std::vector<Allowance> allowances_of(std::span<const Target> targets, const Run& run,
                                     const Upsets& upsets) {
  const bool counts_misses = std::ranges::any_of(targets, [](const Target& target) {
    return std::ranges::any_of(kJobStates,
                               [&](JobState state) { return target.counts_misses(state); });
  });
  Collector collector(run, upsets);
  for (const Target& target : targets) {
    if (target.is_job_time()) {
      collector.add_job_time(target);
    } else if (target.limits_misses()) {
      collector.add(target, kEndless, target.max.value_or(0));
    } else if (!counts_misses) {
      collector.add(target, kEndless, 0);
    }
  }
  return std::move(collector).take();
}

Allowance no_wait(const Workload& workload) { return {std::vector<Time>(workload.jobs().size())}; }

Watch::Watch(const Workload& workload, std::span<const JobId> arrivals,
             std::span<const Allowance> allowances, const Upsets& upsets)
    : jobs_(workload.jobs()), upsets_(upsets), to_arrive_(arrivals) {
  tallies_.reserve(allowances.size());
  for (const Allowance& allowance : allowances) tallies_.push_back({&allowance});
}

bool Watch::is_late(JobId job, Time patience, const State& state) const {
  const JobRecord& record = state.records()[job];
  const Time eligible = jobs_[job].eligible();
  if (record.state == JobState::finished) return record.start > eligible + patience;
  if (!state.is_live(job)) return true;
  if (patience == Allowance::kEndless) return false;
  // A job that is waiting after an instant will wait longer still, or never be served.
  const Time waited = state.now() - eligible - state.run_time(job);
  return waited + (state.is_waiting(job) ? 1 : 0) > patience;
}

bool Watch::must_fail(const State& state) {
  for (; !to_arrive_.empty() && jobs_[to_arrive_.front()].eligible() <= state.now();
       to_arrive_ = to_arrive_.subspan(1)) {
    for (Tally& tally : tallies_) {
      if (tally.allowance->covers(to_arrive_.front())) tally.open.push_back(to_arrive_.front());
    }
  }
  for (broken_ = 0; broken_ < tallies_.size(); ++broken_) {
    Tally& tally = tallies_[broken_];
    // A long queue is looked through less often, so that an instant costs a few steps on average.
    constexpr std::size_t kStepsPerInstant = 4;
    if (++tally.instants * kStepsPerInstant < tally.open.size()) continue;
    tally.instants = 0;
    std::erase_if(tally.open, [&](JobId job) {
      if (!is_late(job, tally.allowance->patience[job], state))
        return upsets_.can_stop[job] ? !state.is_live(job) : !state.is_waiting(job);
      tally.late.push_back(job);
      return true;
    });
    if (std::ssize(tally.late) > tally.allowance->misses) return true;
  }
  return false;
}

}  // namespace berth::plan
