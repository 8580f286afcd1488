#include "experiments/plan/allowance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace berth::plan {
namespace {

constexpr auto kEndless = static_cast<double>(Allowance::kEndless);

class Collector {
 public:
  explicit Collector(const Trace& trace)
      : trace_(trace),
        all_{{std::vector(trace.workload.jobs().size(), Allowance::kNotCovered), 0}} {}

  void add_job_time(const Target& target) {
    // No sample of these jobs is larger, and a smaller one allows no more misses.
    std::int64_t jobs = 0;
    for (JobId job = 0; job < trace_.workload.jobs().size(); ++job)
      jobs += target.covers(trace_, job) ? 1 : 0;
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
      const std::int64_t rank = (std::stoll(target.statistic.substr(1)) * jobs + 99) / 100;
      add(target, limit, static_cast<double>(jobs - rank));
    }
  }

  void add(const Target& target, double limit, double misses) {
    const std::span<const Job> jobs = trace_.workload.jobs();
    if (misses >= static_cast<double>(jobs.size())) return;
    Allowance& allowance =
        misses < 1 ? all_.front()
                   : all_.emplace_back(Allowance{std::vector(jobs.size(), Allowance::kNotCovered),
                                                 static_cast<std::int64_t>(misses)});
    for (JobId job = 0; job < jobs.size(); ++job) {
      if (!target.covers(trace_, job)) continue;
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
  static Time patience_of(const Job& job, const Target& target, Time limit) {
    if (target.figure != "jct" || limit == Allowance::kEndless) return limit;
    return job.duration && !job.preexisting ? std::max<Time>(limit - *job.duration, 0)
                                            : Allowance::kEndless;
  }

  const Trace& trace_;
  std::vector<Allowance> all_;
};

}  // namespace

bool Allowance::is_late(JobId job, const Job& details, const JobRecord& record, Time now) const {
  if (record.start)
    return patience[job] != kEndless && *record.start - details.submit > patience[job];
  return record.state != JobState::waiting ||
         (patience[job] != kEndless && now - details.submit >= patience[job]);
}

std::vector<Allowance> allowances_of(std::span<const Target> targets, const Trace& trace) {
  const bool counts_misses = std::ranges::any_of(targets, [](const Target& target) {
    return std::ranges::any_of(kJobStates,
                               [&](JobState state) { return target.counts_misses(state); });
  });
  Collector collector(trace);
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
             std::span<const Allowance> allowances)
    : jobs_(workload.jobs()), to_arrive_(arrivals) {
  tallies_.reserve(allowances.size());
  for (const Allowance& allowance : allowances) tallies_.push_back({&allowance});
}

bool Watch::must_fail(Time now, std::span<const JobRecord> so_far) {
  for (; !to_arrive_.empty() && jobs_[to_arrive_.front()].submit <= now;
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
      const bool is_late = tally.allowance->is_late(job, jobs_[job], so_far[job], now);
      if (is_late) tally.late.push_back(job);
      return is_late || so_far[job].start.has_value();
    });
    if (std::ssize(tally.late) > tally.allowance->misses) return true;
  }
  return false;
}

}  // namespace berth::plan
