#include "sim/engine/restarts.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace berth {
namespace {

constexpr std::size_t kMaxEvictions = 100'000'000;

}  // namespace

Restarts::Restarts(const Simulation& simulation, RunResult& result)
    : simulation_(simulation),
      result_(result),
      jobs_(result.jobs.size()),
      by_node_(simulation.node_changes.empty() ? 0 : simulation.fleet.nodes.size()) {}

void Restarts::started(JobId job, Time now, Time work_begins) {
  Progress& progress = jobs_[job];
  progress.start = now;
  progress.work_begins = work_begins;
  if (progress.last_eviction) result_.evictions[*progress.last_eviction].restart = now;
  if (by_node_.empty()) return;
  for (const Placement& row : result_.placements_of(result_.jobs[job]))
    by_node_[row.node].push_back(job);
}

void Restarts::finished(JobId job) {
  if (by_node_.empty()) return;
  for (const Placement& row : result_.placements_of(result_.jobs[job]))
    std::erase(by_node_[row.node], job);
}

void Restarts::evicted(JobId job, Time now, EvictionCause cause) {
  if (result_.evictions.size() == kMaxEvictions)
    throw InputError(
        "the run passes the limit of 100,000,000 evictions; check how often nodes fail");
  finished(job);
  Progress& progress = jobs_[job];
  JobRecord& record = result_.jobs[job];
  const std::uint32_t first_placement = std::exchange(record.first_placement, 0);
  const std::uint32_t placement_count = std::exchange(record.placement_count, 0);
  if (progress.start == now) {
    (progress.last_eviction ? result_.evictions[*progress.last_eviction].restart : record.start)
        .reset();
    return;
  }
  Time lost = 0;
  if (simulation_.workload.jobs()[job].duration) {
    const Time worked = std::max<Time>(now - progress.work_begins, 0);
    const std::optional<Time>& interval = simulation_.rules.checkpoint;
    const Time kept = !interval ? 0 : *interval == 0 ? worked : worked - worked % *interval;
    progress.saved += kept;
    lost = now - progress.start - kept;
  }
  progress.last_eviction = static_cast<std::uint32_t>(result_.evictions.size());
  result_.evictions.push_back(
      {job, cause, progress.start, now, lost, std::nullopt, first_placement, placement_count});
}

bool Restarts::ends_at(JobId job, Time time) const {
  const std::optional<Time>& duration = simulation_.workload.jobs()[job].duration;
  return !duration || (result_.jobs[job].state == JobState::running &&
                       jobs_[job].work_begins + *duration - jobs_[job].saved == time);
}

std::vector<JobId> Restarts::jobs_on(NodeId node) const {
  std::vector<JobId> jobs = by_node_[node];
  std::ranges::sort(jobs);
  jobs.erase(std::ranges::unique(jobs).begin(), jobs.end());
  return jobs;
}

void Restarts::sort_evictions() { std::ranges::stable_sort(result_.evictions, {}, &Eviction::job); }

}  // namespace berth
