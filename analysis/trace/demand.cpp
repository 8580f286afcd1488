#include "analysis/trace/demand.hpp"

#include <algorithm>
#include <cmath>

namespace berth {
namespace {

struct DemandChange {
  Time time;
  JobId job;
  bool begins;
};

// In order of time, and ends first at each instant.
std::vector<DemandChange> demand_changes(const Workload& workload, std::span<const JobId> jobs) {
  std::vector<DemandChange> ends;
  std::vector<DemandChange> begins;
  begins.reserve(jobs.size());
  for (const JobId id : jobs) {
    const Job& job = workload.jobs()[id];
    std::optional<Time> end = job.deletion ? job.deletion : job.recorded.end;
    if (!end && job.duration) end = job.recorded.start.value_or(job.submit) + *job.duration;
    if (end ? *end <= job.submit : job.recorded.end_is_lost) continue;
    begins.push_back({job.submit, id, true});
    if (end) ends.push_back({*end, id, false});
  }
  std::ranges::stable_sort(ends, {}, &DemandChange::time);
  std::ranges::stable_sort(begins, {}, &DemandChange::time);
  std::vector<DemandChange> changes(ends.size() + begins.size());
  std::ranges::merge(ends, begins, changes.begin(), {}, &DemandChange::time, &DemandChange::time);
  return changes;
}

// Of the instances of `role`, or of all.
PerResource<double> peak_of(const Workload& workload, std::span<const DemandChange> changes,
                            std::optional<NameId> role) {
  PerResource<double> now;
  PerResource<double> peak;
  for (const DemandChange& change : changes) {
    Resources request;
    for (const Task& task : workload.tasks(workload.jobs()[change.job])) {
      const Shape& shape = workload.shapes()[task.shape];
      if (!role || role == shape.role) request += shape.request * task.count;
    }
    peak = most_of(peak, now += request.as<double>() * (change.begins ? 1 : -1));
  }
  return peak;
}

// The time of the submissions is cut into this many slices, to rule out a peak without a sort.
constexpr Time kSlices = 1024;

// What the instances of one role, or all instances, ask of the nodes that are open to them.
struct Load {
  std::optional<NameId> role{};
  Resources capacity{};
  PerResource<double> work{};  // amount x milliseconds
  // By slice: the services that are alive at any time in it, less those of the slice before.
  std::vector<PerResource<double>> service_steps = std::vector<PerResource<double>>(kSlices + 1);
};

std::vector<Load> loads_to_watch(const Workload& workload, const Fleet& fleet) {
  std::vector<Load> loads{{.capacity = fleet.capacity()}};
  const std::vector<std::int64_t> counts = fleet.count_by_type();
  for (NameId role = 1; role < workload.roles.size() && !fleet.pooled; ++role) {
    Resources capacity;
    for (std::size_t type = 0; type < counts.size(); ++type) {
      if (fleet.types[type].takes_role(workload.roles[role]))
        capacity = capped_sum(capacity, fleet.types[type].capacity(counts[type]));
    }
    if (capacity != loads.front().capacity && capacity != Resources{})
      loads.push_back({role, capacity});
  }
  return loads;
}

void add_jobs(std::vector<Load>& loads, const Workload& workload, Time last) {
  const double slices_per_ms = kSlices / (static_cast<double>(last) + 1);
  const auto slice_of = [&](Time time) {
    return static_cast<std::size_t>(static_cast<double>(time) * slices_per_ms);
  };
  for (const Job& job : workload.jobs()) {
    const Time end =
        std::min(last, job.duration ? job.submit + *job.duration : job.deletion.value_or(last));
    for (const Task& task : workload.tasks(job)) {
      const Shape& shape = workload.shapes()[task.shape];
      const PerResource<double> request = shape.request.as<double>() * task.count;
      for (Load& load : loads) {
        if (load.role && load.role != shape.role) continue;
        load.work += request * static_cast<double>(end - job.submit);
        if (job.duration) continue;
        load.service_steps[slice_of(job.submit)] += request;
        load.service_steps[slice_of(end) + 1] -= request;
      }
    }
  }
}

bool services_may_exceed(const Load& load) {
  PerResource<double> alive;
  return std::ranges::any_of(load.service_steps, [&](const PerResource<double>& step) {
    const PerResource<double> capacity = load.capacity.as<double>();
    return most_of(alive += step, capacity) != capacity;
  });
}

std::vector<DemandChange> service_changes(const Workload& workload) {
  std::vector<JobId> services;
  for (JobId job = 0; job < workload.jobs().size(); ++job) {
    if (!workload.jobs()[job].duration) services.push_back(job);
  }
  return demand_changes(workload, services);
}

std::optional<Overload> worst_of(const Load& load, const PerResource<double>& peak, Time span) {
  std::optional<Overload> worst;
  double worst_ratio = 1;
  for (const Resource resource : kResources) {
    const double mean = span > 0 ? load.work[resource] / static_cast<double>(span) : 0;
    const double demand = std::min(std::max(mean, peak[resource]), static_cast<double>(kUnlimited));
    // Jobs that need what the fleet lacks altogether are named as unschedulable instead.
    const double ratio =
        load.capacity[resource] > 0 ? demand / static_cast<double>(load.capacity[resource]) : 0;
    if (ratio <= worst_ratio) continue;
    worst_ratio = ratio;
    worst = {load.role, resource, std::llround(demand), load.capacity[resource],
             peak[resource] >= mean};
  }
  return worst;
}

}  // namespace

PerResource<double> peak_demand(const Workload& workload, std::span<const JobId> jobs) {
  return peak_of(workload, demand_changes(workload, jobs), std::nullopt);
}

std::vector<Overload> find_overloads(const Workload& workload, const Fleet& fleet) {
  std::vector<Load> loads = loads_to_watch(workload, fleet);
  const auto [first, last] = std::ranges::minmax_element(workload.jobs(), {}, &Job::submit);
  add_jobs(loads, workload, last->submit);

  std::vector<Overload> overloads;
  std::vector<DemandChange> changes;
  for (const Load& load : loads) {
    const bool needs_peak = services_may_exceed(load);
    if (needs_peak && changes.empty()) changes = service_changes(workload);
    const auto overload =
        worst_of(load, needs_peak ? peak_of(workload, changes, load.role) : PerResource<double>{},
                 last->submit - first->submit);
    if (!overload) continue;
    // A role's own nodes are the more useful thing to know.
    std::erase_if(overloads, [&](const Overload& other) {
      return !other.role && other.resource == overload->resource;
    });
    overloads.push_back(*overload);
  }
  return overloads;
}

}  // namespace berth
