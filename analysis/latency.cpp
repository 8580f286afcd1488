#include "analysis/latency.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/random.hpp"

namespace berth {
namespace {

// How many of the latest delays a draw is from. Those of an app change from day to day, so few
// count.
constexpr std::size_t kDelaysOfApp = 8;
constexpr std::size_t kDelaysOfRole = 64;

// An assumption: no control plane takes longer than this to start a batch job.
constexpr Time kLongestBatchLatency = 10 * kMinute;

// A recorded delay is known from the job's recorded start on.
struct KnownDelay {
  Time since = 0;
  JobId job = 0;
  Time length = 0;
};

// In the order in which they became known.
std::vector<KnownDelay> recorded_delays(const Workload& workload) {
  std::vector<KnownDelay> delays;
  for (JobId id = 0; id < workload.jobs().size(); ++id) {
    const Job& job = workload.jobs()[id];
    const std::optional<Time>& start = job.recorded.start;
    if (!start || job.preexisting || job.recorded.submit_is_lost) continue;
    delays.push_back({*start, id, std::max<Time>(*start - job.eligible(), 0)});
  }
  std::ranges::stable_sort(delays, {}, &KnownDelay::since);
  return delays;
}

std::vector<Time> recorded_ends(const Workload& workload) {
  std::vector<Time> ends;
  for (const Job& job : workload.jobs()) {
    const Recorded& recorded = job.recorded;
    if (recorded.end) {
      ends.push_back(*recorded.end);
    } else if (recorded.start && job.duration) {
      ends.push_back(*recorded.start + *job.duration);
    }
  }
  std::ranges::sort(ends);
  return ends;
}

// Latency makes a batch job hold its resources for longer, and the run does its own queueing. So a
// batch job's delay counts only from the last end within it, which may be what let it in. If most
// of their delay is queueing, the rest says little about latency, and all of it goes. Returns
// whether that is so.
bool take_out_queueing(const Workload& workload, std::vector<KnownDelay>& delays) {
  const auto is_of_batch_job = [&](const KnownDelay& delay) {
    return workload.jobs()[delay.job].duration.has_value();
  };
  if (std::ranges::none_of(delays, is_of_batch_job)) return false;
  const std::vector<Time> ends = recorded_ends(workload);
  double total = 0;
  double queued = 0;
  for (KnownDelay& delay : delays) {
    if (!is_of_batch_job(delay)) continue;
    const auto next_end = std::ranges::upper_bound(ends, delay.since);
    Time latency = delay.length > kLongestBatchLatency ? 0 : delay.length;
    if (next_end != ends.begin()) latency = std::min(latency, delay.since - *std::prev(next_end));
    total += static_cast<double>(delay.length);
    queued += static_cast<double>(delay.length - latency);
    delay.length = latency;
  }
  const bool is_mostly_queueing = 2 * queued > total;
  if (is_mostly_queueing) std::erase_if(delays, is_of_batch_job);
  return is_mostly_queueing;
}

// The delays that are known so far. Services and batch jobs learn nothing from each other.
class DelayHistory {
 public:
  void add(const Job& job, Time delay) {
    OfRole& role = of_role(job);
    role.all.push_back(delay);
    role.by_app[job.app].push_back(delay);
  }

  // A service gets none that would last until its deletion, since the trace has it run. Such a draw
  // passes to a later service that is delayed anyway, or long delays would be too rare.
  Time draw(const Job& job, Random& random) {
    OfRole& role = of_role(job);
    const Time life = job.deletion && !job.duration ? *job.deletion - job.eligible() : kForever;
    const Time delay = draw_below(kForever, role, job.app, random);
    std::multiset<Time>& passed = role.passed_on;
    if (delay >= life) {
      passed.insert(delay);
      return draw_below(life, role, job.app, random);
    }
    const auto too_long = passed.lower_bound(life);
    if (delay == 0 || too_long == passed.begin() || *std::prev(too_long) <= delay) return delay;
    return passed.extract(std::prev(too_long)).value();
  }

 private:
  struct OfRole {
    std::vector<Time> all;
    std::map<NameId, std::vector<Time>> by_app;
    std::multiset<Time> passed_on;
  };

  OfRole& of_role(const Job& job) { return roles_[{job.duration.has_value(), job.role}]; }

  Time draw_below(Time limit, OfRole& role, NameId app, Random& random) {
    choose(role.by_app[app], kDelaysOfApp, limit);
    if (choices_.empty()) choose(role.all, kDelaysOfRole, limit);
    return choices_.empty() ? 0 : choices_[random.below(choices_.size())];
  }

  void choose(std::span<const Time> delays, std::size_t latest, Time limit) {
    choices_.clear();
    for (const Time delay : delays.last(std::min(latest, delays.size()))) {
      if (delay < limit) choices_.push_back(delay);
    }
  }

  std::map<std::pair<bool, NameId>, OfRole> roles_;
  std::vector<Time> choices_;
};

}  // namespace

Time calibration_split(const Workload& workload) {
  Time first = kMaxInputTime;
  Time last = 0;
  for (const Job& job : workload.jobs()) {
    if (job.preexisting) continue;
    first = std::min(first, job.submit);
    last = std::max(last, job.submit);
  }
  return first <= last ? first + (last - first) / 2 : 0;
}

RecordedLatency draw_recorded_latency(const Workload& workload, std::uint64_t seed) {
  std::vector<KnownDelay> delays = recorded_delays(workload);
  if (delays.empty()) {
    throw InputError(
        "scheduler.start_latency: found 'recorded', but the trace records no start times; expected "
        "a time such as 30s, or off");
  }
  RecordedLatency latency{.batch_jobs_queued = take_out_queueing(workload, delays)};
  if (delays.empty()) return latency;

  const std::span<const Job> jobs = workload.jobs();
  std::vector<std::pair<Time, JobId>> arrivals;
  for (JobId job = 0; job < jobs.size(); ++job) {
    if (!jobs[job].preexisting) arrivals.emplace_back(jobs[job].eligible(), job);
  }
  std::ranges::sort(arrivals);

  latency.by_job.resize(jobs.size());
  DelayHistory history;
  Random random(seed, Stream::latency);
  auto known = delays.begin();
  for (const auto& [now, job] : arrivals) {
    // Strictly before, or a job that started at once would be told its own delay.
    for (; known != delays.end() && known->since < now; ++known)
      history.add(jobs[known->job], known->length);
    latency.by_job[job] = history.draw(jobs[job], random);
  }
  return latency;
}

std::vector<Time> constant_latency(const Workload& workload, Time latency) {
  std::vector<Time> all;
  all.reserve(workload.jobs().size());
  for (const Job& job : workload.jobs()) all.push_back(job.preexisting ? 0 : latency);
  return all;
}

std::vector<JobId> held_out_jobs(const Workload& workload, std::span<const JobId> jobs) {
  const Time split = calibration_split(workload);
  std::vector<JobId> later;
  std::ranges::copy_if(jobs, std::back_inserter(later),
                       [&](JobId job) { return workload.jobs()[job].submit > split; });
  return later;
}

CalibrationError calibration_error(const Workload& workload, const Lifecycles& simulated,
                                   std::span<const JobId> jobs) {
  const std::vector<JobId> later = held_out_jobs(workload, jobs);
  const std::vector<Time> recorded = Lifecycles(workload).sample(later, delay_of);
  const std::vector<Time> calibrated = simulated.sample(later, delay_of);
  return {stats_of(recorded), stats_of(calibrated),
          ks_distance(cumulative_counts(recorded), cumulative_counts(calibrated))};
}

}  // namespace berth
