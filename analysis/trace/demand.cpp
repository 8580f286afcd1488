#include "analysis/trace/demand.hpp"

#include <algorithm>
#include <cmath>

#include "sim/model/feasibility.hpp"
#include "sim/model/period.hpp"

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
    if (!end && job.duration) end = job.recorded.start.value_or(job.eligible()) + *job.duration;
    if (end ? *end <= job.eligible() : job.recorded.end_is_lost) continue;
    begins.push_back({job.eligible(), id, true});
    if (end) ends.push_back({*end, id, false});
  }
  std::ranges::stable_sort(ends, {}, &DemandChange::time);
  std::ranges::stable_sort(begins, {}, &DemandChange::time);
  std::vector<DemandChange> changes(ends.size() + begins.size());
  std::ranges::merge(ends, begins, changes.begin(), {}, &DemandChange::time, &DemandChange::time);
  return changes;
}

// Of the instances whose shape `counts`.
PerResource<double> peak_of(const Workload& workload, std::span<const DemandChange> changes,
                            const auto& counts) {
  PerResource<double> now;
  PerResource<double> peak;
  for (const DemandChange& change : changes) {
    Resources request;
    for (const Task& task : workload.tasks(workload.jobs()[change.job])) {
      if (counts(task.shape)) request += workload.shapes()[task.shape].request * task.count;
    }
    peak = most_of(peak, now += request.as<double>() * (change.begins ? 1 : -1));
  }
  return peak;
}

// The time of the arrivals is cut into this many slices, to rule out a peak without a sort.
constexpr Time kSlices = 1024;

// What some instances ask for.
struct Load {
  PerResource<double> work{};  // amount x milliseconds
  // By slice: the services that are alive at any time in it, less those of the slice before.
  std::vector<PerResource<double>> service_steps{};
  std::optional<Shape> selectors{};  // what the instances have in common

  void share(const Shape& shape) {
    Shape& common = selectors ? *selectors : selectors.emplace(shape);
    for (const auto selector : {&Shape::role, &Shape::gpu_models, &Shape::labels})
      common.*selector = common.*selector == shape.*selector ? shape.*selector : kNoName;
  }

  void add(const Load& other) {
    work += other.work;
    service_steps.resize(std::max(service_steps.size(), other.service_steps.size()));
    for (std::size_t slice = 0; slice < other.service_steps.size(); ++slice)
      service_steps[slice] += other.service_steps[slice];
  }
};

// By the nodes that are open to them.
std::vector<Load> loads_of(const Workload& workload, const FeasibilityTable& feasibility,
                           const Period& period) {
  const Time last = period.to;
  std::vector<Load> loads(feasibility.distinct().size());
  for (ShapeId shape = 0; shape < workload.shapes().size(); ++shape)
    loads[feasibility.position_of(shape)].share(workload.shapes()[shape]);
  const double slices_per_ms = kSlices / (static_cast<double>(last) + 1);
  const auto slice_of = [&](Time time) {
    return static_cast<std::size_t>(static_cast<double>(time) * slices_per_ms);
  };
  for (const Job& job : workload.jobs()) {
    const Time end =
        std::min(last, job.duration ? job.eligible() + *job.duration : job.deletion.value_or(last));
    for (const Task& task : workload.tasks(job)) {
      const PerResource<double> request =
          workload.shapes()[task.shape].request.as<double>() * task.count;
      Load& load = loads[feasibility.position_of(task.shape)];
      load.work += request * static_cast<double>(period.overlap(job.eligible(), end));
      if (job.duration) continue;
      load.service_steps.resize(kSlices + 1);
      load.service_steps[slice_of(job.eligible())] += request;
      load.service_steps[slice_of(end) + 1] -= request;
    }
  }
  return loads;
}

// Whether there are nodes that are open under `one`, and all of them are under `other` too.
bool is_within(const Feasibility& one, const Feasibility& other) {
  return std::ranges::count(one, std::optional<Reason>()) > 0 &&
         std::ranges::equal(one, other,
                            [](const auto& refused, const auto& also) { return refused || !also; });
}

Resources capacity_of(const Fleet& fleet, std::span<const std::int64_t> counts,
                      const Feasibility& open) {
  Resources capacity;
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (!open[type]) capacity = capped_sum(capacity, fleet.types[type].capacity(counts[type]));
  }
  return capacity;
}

bool services_may_exceed(const Load& load, const PerResource<double>& capacity) {
  PerResource<double> alive;
  return std::ranges::any_of(load.service_steps, [&](const PerResource<double>& step) {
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

std::optional<Overload> worst_of(const Load& load, const Resources& capacity,
                                 const PerResource<double>& peak, Time span) {
  std::optional<Overload> worst;
  double worst_ratio = 1;
  for (const Resource resource : kResources) {
    const double mean = span > 0 ? load.work[resource] / static_cast<double>(span) : 0;
    const double demand = std::min(std::max(mean, peak[resource]), static_cast<double>(kUnlimited));
    // Jobs that need what the fleet lacks altogether are named as unschedulable instead.
    const double ratio =
        capacity[resource] > 0 ? demand / static_cast<double>(capacity[resource]) : 0;
    if (ratio <= worst_ratio) continue;
    worst_ratio = ratio;
    worst = {load.selectors, resource, std::llround(demand), capacity[resource],
             peak[resource] >= mean};
  }
  return worst;
}

}  // namespace

PerResource<double> peak_demand(const Workload& workload, std::span<const JobId> jobs) {
  return peak_of(workload, demand_changes(workload, jobs), [](ShapeId /*shape*/) { return true; });
}

std::vector<Overload> find_overloads(const Workload& workload, const Fleet& fleet, Time since) {
  const FeasibilityTable feasibility(fleet, workload);
  const std::span<const Feasibility> distinct = feasibility.distinct();
  const auto [first, last] = std::ranges::minmax_element(workload.jobs(), {}, &Job::eligible);
  const Period period{std::max(since, first->eligible()), last->eligible()};
  const Time span = period.length();
  const std::vector<Load> loads = loads_of(workload, feasibility, period);

  std::vector<Overload> overloads;
  std::vector<DemandChange> changes;
  // `row` is that of the nodes in question; none for all nodes.
  const auto watch = [&](std::optional<std::size_t> row, const Resources& capacity) {
    Load load{.selectors = row ? loads[*row].selectors : std::nullopt};
    std::vector<bool> counts(loads.size());
    for (std::size_t other = 0; other < loads.size(); ++other) {
      counts[other] = !row || is_within(distinct[other], distinct[*row]);
      if (counts[other]) load.add(loads[other]);
    }
    PerResource<double> peak;
    if (services_may_exceed(load, capacity.as<double>())) {
      if (changes.empty()) changes = service_changes(workload);
      peak = peak_of(workload, changes,
                     [&](ShapeId shape) -> bool { return counts[feasibility.position_of(shape)]; });
    }
    const auto overload = worst_of(load, capacity, peak, span);
    if (!overload) return;
    // The jobs' own nodes are the more useful thing to know.
    std::erase_if(overloads, [&](const Overload& other) {
      return !other.selectors && other.resource == overload->resource;
    });
    overloads.push_back(*overload);
  };
  const Resources whole = fleet.capacity();
  watch(std::nullopt, whole);
  const std::vector<std::int64_t> nodes = fleet.count_by_type();
  for (std::size_t row = 0; row < distinct.size() && !fleet.pooled; ++row) {
    if (const Resources capacity = capacity_of(fleet, nodes, distinct[row]); capacity != whole)
      watch(row, capacity);
  }
  return overloads;
}

}  // namespace berth
