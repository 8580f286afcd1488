#include "experiments/plan/bound/presence.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace berth::plan {

Presence::Presence(const Items& items, const Allowance& allowance, const Upsets& upsets)
    : items_(items), misses_(allowance.misses) {
  constexpr Time kNoEnd = std::numeric_limits<Time>::max();
  const std::span<const Job> jobs = items.workload().jobs();
  for (JobId id = 0; id < jobs.size(); ++id) {
    const Job& job = jobs[id];
    const bool never_ends = !job.duration && !job.deletion;
    // Of the jobs that may take any time, only a service without an end is sure to be there: at
    // last.
    const Time allowed = allowance.patience[id];
    if (!allowance.covers(id) || (allowed == Allowance::kEndless && !never_ends) ||
        (job.duration && upsets.can_speed_up))
      continue;
    // Start latency and lost work only keep a job on its nodes for longer.
    const auto end_from = [&](Time start) {
      return job.duration ? start + *job.duration : job.deletion.value_or(kNoEnd);
    };
    const Time pause = upsets.can_stop[id] ? allowed : 0;
    const Time early = job.eligible();
    const Time late = early + (pause > 0 ? Allowance::kEndless : allowed);
    const RunWindows& windows =
        windows_.emplace_back(RunWindows{id, early, end_from(early), late, end_from(late), pause});
    if (allowed != Allowance::kEndless && (job.duration || pause > 0))
      slack_ = std::max(slack_, allowed);
    if (windows.late_start >= windows.early_end) continue;
    changes_.push_back({windows.late_start, 1, id});
    if (windows.early_end != kNoEnd) changes_.push_back({windows.early_end, -1, id});
  }
  std::ranges::sort(changes_);
}

Time Presence::busiest_instant(std::span<const double> values) const {
  double sum = 0;
  double most = 0;
  Time instant = 0;
  for (const auto& [time, sign, job] : changes_) {
    sum += sign * values[job];
    if (sum <= most) continue;
    most = sum;
    instant = time;
  }
  return instant;
}

double Presence::least_value(std::span<const double> values, Time from, Time to) const {
  const auto part_within = [&](Time start, Time end) {
    return std::max<Time>(std::min(end, to) - std::max(start, from), 0);
  };
  std::vector<double> parts;
  for (const RunWindows& windows : windows_) {
    if (values[windows.job] == 0) continue;
    // As a start moves later, the part first grows and then shrinks: it is least at one end.
    const Time at_once = part_within(windows.early_start, windows.early_end);
    Time part = std::min(at_once, part_within(windows.late_start, windows.late_end));
    if (windows.pause > 0) part = std::max(part, at_once - windows.pause);
    if (part > 0) parts.push_back(values[windows.job] * static_cast<double>(part));
  }
  if (misses_ >= std::ssize(parts)) return 0;
  const auto kept = parts.end() - misses_;
  std::ranges::nth_element(parts, kept);
  return std::accumulate(parts.begin(), kept, 0.0) / static_cast<double>(to - from);
}

std::vector<std::int64_t> Presence::instances_at(Time instant) const {
  std::vector<std::int64_t> counts(items_.all().size());
  for (const RunWindows& windows : windows_) {
    if (instant < windows.late_start || instant >= windows.early_end) continue;
    const Job& job = items_.workload().jobs()[windows.job];
    for (const Task& task : items_.workload().tasks(job))
      counts[items_.position_of(job, task)] += task.count;
  }
  return counts;
}

std::vector<std::int64_t> Presence::most_instances() const {
  std::vector<std::int64_t> counts(items_.all().size());
  std::vector<std::int64_t> most = counts;
  for (const Change& change : changes_) {
    const Job& job = items_.workload().jobs()[change.job];
    for (const Task& task : items_.workload().tasks(job)) {
      const std::uint32_t item = items_.position_of(job, task);
      counts[item] += std::int64_t{change.sign} * task.count;
      most[item] = std::max(most[item], counts[item]);
    }
  }
  return most;
}

}  // namespace berth::plan
