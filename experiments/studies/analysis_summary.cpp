
#include "base/format.hpp"
#include "experiments/studies/analysis.hpp"

namespace berth {
namespace {

void add_requests(auto&& root, const GroupProfile& group) {
  for (const Resource resource : kResources) {
    const RequestStats& stats = group.requests[resource];
    const Summary::Key key = root["requests"][name_of(resource)];
    key["mean"].set(in_usual_unit(resource, stats.mean));
    key["min"].set(in_usual_unit(resource, stats.instances.begin()->first));
    key["max"].set(in_usual_unit(resource, stats.instances.rbegin()->first));
    root["peak_demand"][name_of(resource)].set(
        in_usual_unit(resource, group.peak_demand[resource]));
    for (const Resource other : kResources) {
      if (resource < other)
        root["correlation"][name_of(resource)][name_of(other)].set(
            group.correlation[resource][other]);
    }
  }
  for (std::size_t rank = 0; rank < group.commonest.size(); ++rank) {
    const Summary::Key key = root["commonest"][rank];
    for (const Resource resource : kResources) {
      if (resource != Resource::disk)
        key[name_of(resource)].set(
            in_usual_unit(resource, group.commonest[rank].request[resource]));
    }
    key["instances"].set(group.commonest[rank].instances);
  }
}

// `root` is the summary itself, or one of its keys.
void add_group(auto&& root, const GroupProfile& group) {
  root["jobs"]["total"].set(group.jobs);
  root["jobs"]["preexisting"].set(group.preexisting);
  root["jobs"]["never_ended"].set(group.never_ended);
  root["instances"].set(group.instances);
  root["apps"].set(group.apps);
  root["users"].set(group.users);
  root["wait"].set(group.wait);
  root["runtime"].set(group.runtime);
  root["concurrency"]["peak"].set(group.peak_running);
  add_requests(root, group);
  root["density_caps"]["uncapped_share"].set(group.uncapped_share());
  for (const auto& [cap, instances] : group.density_caps)
    root["density_caps"]["instances"][cap_name(cap)].set(instances);
  root["status"].set(Summary::Group{});
  for (const auto& [status, jobs] : group.statuses) root["status"][status].set(jobs);
}

void add_times(const Summary::Key& root, const Workload& workload,
               const std::vector<NamedGroup>& groups) {
  root.set(Summary::Group{});
  for (const auto& [name, jobs] : groups) {
    root[name]["jobs"]["total"].set(std::ssize(jobs));
    root[name]["wait"].set(stats_of(Lifecycles(workload).sample(jobs, wait_of)));
    root[name]["runtime"].set(stats_of(Lifecycles(workload).sample(jobs, runtime_of)));
  }
}

}  // namespace

std::string cap_name(std::int32_t max_per_node) {
  return max_per_node == kNoDensityCap ? "none" : std::to_string(max_per_node);
}

Summary summarize(const TraceAnalysis& analysis) {
  const auto& [source, trace, profile] = analysis;
  Summary summary;
  summary["format"].set(kResultFormat);
  summary["workload"]["format"].set(trace.format);
  summary["workload"]["synthetic"].set(trace.synthetic);
  summary["audit"].set(trace.audit);
  summary["length"].set(to_seconds(profile.length));
  add_group(summary, profile.all);
  summary["arrivals"]["dated"].set(trace.origin.has_value());
  for (std::size_t hour = 0; const std::int64_t jobs : profile.arrivals_by_hour)
    summary["arrivals"]["by_hour"][hour++].set(jobs);
  for (std::size_t day = 0; const std::int64_t jobs : profile.arrivals_by_weekday)
    summary["arrivals"]["by_weekday"][day++].set(jobs);
  add_times(summary["gpu_requests"], trace.workload, group_by_gpu_request(trace.workload));
  add_times(summary["gpu_models"], trace.workload, group_by_gpu_model(trace.workload));
  summary["roles"].set(Summary::Group{});
  for (const GroupProfile& role : profile.roles) add_group(summary["roles"][role.role], role);
  return summary;
}

}  // namespace berth
