#include "experiments/plan/readings.hpp"

#include <algorithm>
#include <limits>

#include "analysis/lifecycle.hpp"
#include "run/results/run_summary.hpp"

namespace berth::plan {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr Time kNever = std::numeric_limits<Time>::max();

// The job's time in the target's figure, if it has one there.
std::optional<Time> time_of(const Run& run, const Target& target, JobId job) {
  if (is_miss(run.result, job)) return kNever;
  const Lifecycle life = Lifecycles(run.workload(), run.result, run.latency)[job];
  if (target.figure == "jct") return completion_time_of(life);
  if (run.workload().jobs()[job].preexisting) return life.start > 0 ? life.start : std::nullopt;
  return target.figure == "delay" ? delay_of(life) : wait_of(life);
}

std::optional<double> with_misses(const Run& run, const Target& target) {
  const std::span<const Job> jobs = run.workload().jobs();
  std::vector<Time> sample;
  for (JobId job = 0; job < jobs.size(); ++job) {
    if (!target.covers(*run.trace, job)) continue;
    if (const auto time = time_of(run, target, job)) sample.push_back(*time);
  }
  const TimeStats stats = stats_of(std::move(sample));
  Summary summary;
  summary["time"].set(stats);
  const std::optional<double> value = numbers_of(summary).at("time." + target.statistic);
  const double never = to_seconds(kNever);
  return value == never || (target.statistic == "mean" && stats.max == never) ? kInfinite : value;
}

double count_misses(const Run& run, const Target& target) {
  double count = 0;
  for (JobId job = 0; job < run.result.jobs.size(); ++job)
    count += is_miss(run.result, job) && target.covers(*run.trace, job) ? 1 : 0;
  return count;
}

Reading read_both(const Target& target, std::optional<double> summary,
                  std::optional<double> counted) {
  // A replay shows the summary's figure, so that must be within the limits too.
  const bool is_counted_met = !counted || target.admits(*counted);
  const std::optional<double> value =
      is_counted_met && summary && !target.admits(*summary) ? summary : counted;
  return {value, !value || target.admits(*value)};
}

std::int64_t uncounted_misses(const Run& run, const Target& target,
                              std::span<const Target> targets) {
  const std::span<const Job> jobs = run.workload().jobs();
  std::int64_t count = 0;
  for (JobId job = 0; job < jobs.size(); ++job) {
    if (!is_miss(run.result, job) || !target.covers(*run.trace, job)) continue;
    count += std::ranges::none_of(targets, [&](const Target& other) {
      return other.covers(*run.trace, job) && other.counts_misses(run.result.jobs[job].state);
    });
  }
  return count;
}

}  // namespace

bool is_miss(const RunResult& result, JobId job) {
  return !result.jobs[job].start || result.attempts_of(job).back().was_stopped();
}

Numbers numbers_of(const Summary& summary) {
  Numbers numbers;
  for (const Summary::Entry& entry : summary.entries()) {
    const std::string key = entry.key();
    const Summary::Value& value = entry.value;
    if (const auto* whole = std::get_if<std::int64_t>(&value))
      numbers[key] = static_cast<double>(*whole);
    if (const auto* number = std::get_if<double>(&value)) numbers[key] = *number;
    if (std::holds_alternative<std::monostate>(value)) numbers[key] = std::nullopt;
  }
  return numbers;
}

std::vector<Reading> readings_of(const Run& run, std::span<const Target> targets) {
  const Numbers numbers = numbers_of(summarize(run));
  std::vector<Reading> readings;
  readings.reserve(targets.size());
  for (const Target& target : targets) {
    const auto found = numbers.find(target.key);
    const std::optional<double> value = found != numbers.end() ? found->second : std::nullopt;
    Reading reading;
    if (target.is_job_time()) {
      reading = read_both(target, value, with_misses(run, target));
    } else if (target.limits_misses()) {
      reading = read_both(target, value, count_misses(run, target));
    } else {
      reading = {.value = value, .uncounted_misses = uncounted_misses(run, target, targets)};
      reading.is_met = reading.uncounted_misses == 0 && value && target.admits(*value);
    }
    reading.wants_fewer_nodes = !reading.is_met && reading.uncounted_misses == 0 && reading.value &&
                                target.wants_fewer_nodes(*reading.value);
    readings.push_back(reading);
  }
  return readings;
}

std::vector<JobId> jobs_against(const Run& run, const Target& target) {
  const std::span<const Job> jobs = run.workload().jobs();
  const bool limits_each_job = target.is_job_time() && target.is_time && target.statistic != "mean";
  std::vector<JobId> found;
  for (JobId job = 0; job < jobs.size(); ++job) {
    if (!target.covers(*run.trace, job)) continue;
    const bool counts =
        limits_each_job ? to_seconds(time_of(run, target, job).value_or(0)) > target.max
                        : !target.limits_misses() && run.result.jobs[job].start > jobs[job].submit;
    if (counts || is_miss(run.result, job)) found.push_back(job);
  }
  return found;
}

std::vector<JobId> jobs_lost_at(const RunResult& result, Time instant) {
  std::vector<JobId> jobs;
  for (const Attempt& attempt : result.attempts) {
    if (attempt.end == instant && attempt.was_evicted() && !result.restart_after(attempt))
      jobs.push_back(attempt.job);
  }
  return jobs;
}

}  // namespace berth::plan
