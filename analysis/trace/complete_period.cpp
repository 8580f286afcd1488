#include "analysis/trace/complete_period.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace berth {
namespace {

// Arrivals are one burst if most of the jobs run this many times as long as the arrivals go on.
constexpr Time kBurstRatio = 10;

// None for a service that is never deleted.
std::optional<Time> lifetime_of(const Job& job) {
  if (job.duration || !job.deletion) return job.duration;
  return std::max<Time>(*job.deletion - job.eligible(), 0);
}

std::optional<Time> end_on_record(const Job& job) {
  if (job.recorded.end || !job.recorded.start || !job.duration) return job.recorded.end;
  return *job.recorded.start + *job.duration;
}

struct Landmarks {
  Time first_arrival = kForever;
  Time last_arrival = 0;
  Time first_recorded_end = kForever;
  Time first_end = kForever;  // these two if no job waits
  Time last_end = 0;
};

Landmarks landmarks_of(std::span<const Job> jobs) {
  Landmarks found;
  std::vector<Time> releases;  // of the jobs that were held
  for (const Job& job : jobs) {
    const Time arrival = std::max<Time>(job.eligible(), 0);
    found.first_arrival = std::min(found.first_arrival, arrival);
    found.last_arrival = std::max(found.last_arrival, job.submit);
    found.first_recorded_end =
        std::min(found.first_recorded_end, end_on_record(job).value_or(kForever));
    if (job.duration) found.first_end = std::min(found.first_end, arrival + *job.duration);
    found.last_end = std::max(found.last_end, arrival + lifetime_of(job).value_or(0));
    // When a pending job would be released can be only an estimate.
    if (job.held > 0 && !job.duration_is_estimated) releases.push_back(arrival);
  }
  // A few jobs that were held until long after the last submission are part of the drain.
  if (const std::size_t stragglers = jobs.size() / 100; stragglers < releases.size()) {
    const auto last = releases.begin() + static_cast<std::ptrdiff_t>(stragglers);
    std::ranges::nth_element(releases, last, std::greater());
    found.last_arrival = std::max(found.last_arrival, *last);
  }
  return found;
}

// Of the jobs that end and arrive at `since` or later: the share that run for at least `span`.
double share_lasting(std::span<const Job> jobs, Time since, Time span) {
  std::size_t all = 0;
  std::size_t lasting = 0;
  for (const Job& job : jobs) {
    const std::optional<Time> lifetime = lifetime_of(job);
    if (!lifetime || job.eligible() < since) continue;
    ++all;
    lasting += *lifetime >= span ? 1 : 0;
  }
  return all > 0 ? static_cast<double>(lasting) / static_cast<double>(all) : 1;
}

struct Completeness {
  Period period{};
  bool is_burst = false;
};

// An export lists the older jobs that outlasted its start, and none that had ended. So it has a
// lead-in if no job ends for longer than most jobs run.
Time end_of_lead_in(std::span<const Job> jobs, const Landmarks& marks) {
  const bool has_record = marks.first_recorded_end != kForever;
  const Time first_end = has_record ? marks.first_recorded_end : marks.first_end;
  const Time from = marks.first_arrival;
  Time start = std::min(first_end, marks.last_arrival);
  if (first_end == kForever || start <= from) return from;
  // A table without a record may be no export, so it must look plainly like one.
  const auto later =
      std::ranges::count_if(jobs, [&](const Job& job) { return job.eligible() >= start; });
  if (!has_record &&
      (start - from <= marks.last_arrival - start || 3 * later <= 2 * std::ssize(jobs)))
    return from;
  if (start == marks.last_arrival) {
    // This would leave only the drain, so the arrival before counts too, if it is near.
    Time before = from;
    for (const Job& job : jobs)
      before = job.eligible() < start ? std::max(before, job.eligible()) : before;
    if (share_lasting(jobs, before, start - before) > 0.5) start = before;
  }
  return share_lasting(jobs, start, start - from) <= 0.5 ? start : from;
}

Completeness completeness_of(std::span<const Job> jobs) {
  const Landmarks marks = landmarks_of(jobs);
  const Time from = end_of_lead_in(jobs, marks);
  const Time span = marks.last_arrival - from;
  const bool is_burst = marks.last_end - from >= span * kBurstRatio &&
                        share_lasting(jobs, from, span * kBurstRatio) > 0.5;
  return {{from, is_burst ? marks.last_end : marks.last_arrival}, is_burst};
}

}  // namespace

Period complete_period(const Trace& trace) {
  const std::span<const Job> jobs = trace.workload.jobs();
  // A burst lacks no job at any time, so only the other workloads of a list set limits.
  Period shared;
  for (const TracePart& part : trace.parts) {
    const auto [own, is_burst] =
        completeness_of(jobs.subspan(part.first_job, part.end_job - part.first_job));
    if (!is_burst) shared = {std::max(shared.from, own.from), std::min(shared.to, own.to)};
  }
  return shared.to != kForever && shared.length() > 0 ? shared : completeness_of(jobs).period;
}

}  // namespace berth
