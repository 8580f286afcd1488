#include "analysis/trace/profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/trace/demand.hpp"

namespace berth {
namespace {

constexpr std::size_t kCommonestKept = 10;

// How many instances have each shape.
using ShapeCounts = std::vector<std::pair<Resources, std::int64_t>>;

std::int64_t distinct_names(const Workload& workload, std::span<const JobId> jobs,
                            const NameTable& table, NameId Job::* field) {
  std::vector<bool> seen(table.size());
  for (const JobId job : jobs) seen[workload.jobs()[job].*field] = true;
  return std::count(seen.begin() + 1, seen.end(), true);
}

void add_correlations(const ShapeCounts& shapes, GroupProfile& profile) {
  const auto covariance = [&](Resource a, Resource b) {
    double sum = 0;
    for (const auto& [request, instances] : shapes) {
      sum += static_cast<double>(instances) *
             (static_cast<double>(request[a]) - profile.requests[a].mean) *
             (static_cast<double>(request[b]) - profile.requests[b].mean);
    }
    return sum;
  };
  for (const Resource a : kResources) {
    for (const Resource b : kResources) {
      if (profile.requests[a].instances.size() < 2 || profile.requests[b].instances.size() < 2)
        continue;
      profile.correlation[a][b] = covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
    }
  }
}

void add_requests(const ShapeCounts& shapes, GroupProfile& profile) {
  std::map<Resources, std::int64_t> alike;
  for (auto [request, instances] : shapes) {
    for (const Resource resource : kResources) {
      profile.requests[resource].instances[request[resource]] += instances;
      profile.requests[resource].mean += static_cast<double>(request[resource] * instances);
    }
    request.disk = 0;
    alike[request] += instances;
  }
  for (const Resource resource : kResources)
    profile.requests[resource].mean /= static_cast<double>(profile.instances);
  for (const auto& [request, instances] : alike) profile.commonest.push_back({request, instances});
  std::ranges::stable_sort(profile.commonest, std::greater(), &CommonRequest::instances);
  profile.commonest.resize(std::min(profile.commonest.size(), kCommonestKept));
  add_correlations(shapes, profile);
}

void add_counts(const Workload& workload, std::span<const JobId> jobs, GroupProfile& profile) {
  ShapeCounts shapes;
  for (const Shape& shape : workload.shapes()) shapes.emplace_back(shape.request, 0);
  for (const JobId id : jobs) {
    const Job& job = workload.jobs()[id];
    profile.preexisting +=
        job.preexisting && !job.recorded.end_is_lost ? 1 : 0;  // or else it has no times at all
    profile.never_ended +=
        job.duration || job.deletion || job.recorded.end || job.recorded.end_is_lost ? 0 : 1;
    if (job.recorded.status != kNoName) ++profile.statuses[workload.statuses[job.recorded.status]];
    for (const Task& task : workload.tasks(job)) {
      profile.instances += task.count;
      profile.density_caps[task.max_per_node] += task.count;
      shapes[task.shape].second += task.count;
    }
  }
  std::erase_if(shapes, [](const auto& shape) { return shape.second == 0; });
  add_requests(shapes, profile);
}

GroupProfile profile_of(const Workload& workload, const JobGroup& group) {
  const Lifecycles recorded(workload);
  GroupProfile profile{.role = workload.roles[group.role.value_or(kNoName)],
                       .jobs = std::ssize(group.jobs),
                       .apps = distinct_names(workload, group.jobs, workload.apps, &Job::app),
                       .users = distinct_names(workload, group.jobs, workload.users, &Job::user),
                       .wait = stats_of(recorded.sample(group.jobs, wait_of)),
                       .runtime = stats_of(recorded.sample(group.jobs, runtime_of))};
  if (const StepCurve running = recorded.concurrency(group.jobs); !running.empty())
    profile.peak_running = peak_of(running);
  profile.peak_demand = peak_demand(workload, group.jobs);
  add_counts(workload, group.jobs, profile);
  return profile;
}

std::vector<NamedGroup> without_empty(std::vector<NamedGroup> groups) {
  std::erase_if(groups, [](const NamedGroup& group) { return group.jobs.empty(); });
  return groups;
}

}  // namespace

double GroupProfile::uncapped_share() const {
  const auto uncapped = density_caps.find(kNoDensityCap);
  return uncapped == density_caps.end()
             ? 0
             : static_cast<double>(uncapped->second) / static_cast<double>(instances);
}

TraceProfile profile_of(const Trace& trace) {
  TraceProfile profile;
  for (const JobGroup& group : group_by_role(trace.workload)) {
    (group.role ? profile.roles.emplace_back() : profile.all) = profile_of(trace.workload, group);
  }
  constexpr Time kWeek = 7 * kDay;
  constexpr Time kMondayBefore1970 = -3 * kDay;
  for (const Job& job : trace.workload.jobs()) {
    profile.length = std::max({profile.length, job.eligible(), job.recorded.start.value_or(0),
                               job.recorded.end.value_or(0)});
    if (job.preexisting) continue;
    const Time since_monday =
        trace.origin
            ? clock_after(*trace.origin, job.eligible(), trace.zone.get()) - kMondayBefore1970
            : job.eligible();
    ++profile.arrivals_by_hour[since_monday % kDay / kHour];
    ++profile.arrivals_by_weekday[since_monday % kWeek / kDay];
  }
  return profile;
}

std::vector<NamedGroup> group_by_gpu_request(const Workload& workload) {
  constexpr std::array<Amount, 5> kUpTo{0, kWholeGpu - 1, kWholeGpu, 4 * kWholeGpu, 8 * kWholeGpu};
  std::vector<NamedGroup> groups{{"no GPU"},       {"under 1 GPU"},  {"1 GPU"},
                                 {"up to 4 GPUs"}, {"up to 8 GPUs"}, {"over 8 GPUs"}};
  for (JobId job = 0; job < workload.jobs().size(); ++job) {
    groups[std::ranges::lower_bound(kUpTo, workload.total_request(workload.jobs()[job]).gpu) -
           kUpTo.begin()]
        .jobs.push_back(job);
  }
  return without_empty(std::move(groups));
}

std::vector<NamedGroup> group_by_gpu_model(const Workload& workload) {
  std::vector<NamedGroup> groups;
  groups.reserve(workload.selectors.size());
  for (NameId model = 0; model < workload.selectors.size(); ++model)
    groups.push_back({workload.selectors[model]});
  for (JobId job = 0; job < workload.jobs().size(); ++job) {
    if (const NameId model = workload.jobs()[job].recorded.gpu_model; model != kNoName)
      groups[model].jobs.push_back(job);
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const NamedGroup& group) { return group.jobs.size(); });
  return without_empty(std::move(groups));
}

}  // namespace berth
