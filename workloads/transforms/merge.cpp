#include "workloads/transforms/merge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"

namespace berth {
namespace {

// GPUs stay where they are, and the traffic that a CPU instance needed RDMA for is now local.
constexpr std::array kMoved{Resource::cpu, Resource::memory, Resource::disk};

struct App {
  std::vector<JobId> with_gpu;
  std::vector<JobId> without;
};

// When the services that are never deleted are taken to end. A trace of one instant gets a length.
Time horizon_of(const Workload& workload) {
  Time last = 1;
  for (const Job& job : workload.jobs())
    last = std::max(last, job.deletion.value_or(job.eligible()));
  return last;
}

std::vector<App> apps_of(const Workload& workload) {
  std::vector<App> apps(workload.apps.size());
  for (JobId id = 0; id < workload.jobs().size(); ++id) {
    const Job& job = workload.jobs()[id];
    if (job.app == kNoName || job.duration || job.totals_only || workload.instance_count(job) > 1)
      continue;
    (workload.total_request(job).gpu > 0 ? apps[job.app].with_gpu : apps[job.app].without)
        .push_back(id);
  }
  return apps;
}

Resources largest_allowed(const Workload& workload, const MergeRule& rule) {
  Resources largest;
  for (const Shape& shape : workload.shapes()) largest = most_of(largest, shape.request);
  return {rule.cpu.value_or(largest.cpu), rule.memory.value_or(largest.memory),
          rule.disk.value_or(largest.disk)};
}

PerResource<MergeAudit::Demand> compare_demand(const Workload& before, const Workload& after,
                                               Time horizon) {
  struct Change {
    Time time;
    std::int16_t sign;
    bool is_after;
    const Job* job;
  };
  std::vector<Change> changes;
  for (const bool is_after : {false, true}) {
    for (const Job& job : (is_after ? after : before).jobs()) {
      if (job.duration) continue;
      changes.push_back({job.eligible(), 1, is_after, &job});
      if (job.deletion) changes.push_back({*job.deletion, -1, is_after, &job});
    }
  }
  std::ranges::sort(changes, {}, &Change::time);

  PerResource<MergeAudit::Demand> all;
  Resources old_sum;
  Resources new_sum;
  for (std::size_t at = 0; at < changes.size(); ++at) {
    const auto [time, sign, is_after, job] = changes[at];
    (is_after ? new_sum : old_sum) += (is_after ? after : before).total_request(*job) * sign;
    const bool is_last = at + 1 == changes.size();
    const Time until = is_last ? horizon : changes[at + 1].time;
    if (until == time && !is_last) continue;
    const double weight = static_cast<double>(until - time) / static_cast<double>(horizon);
    for (const Resource resource : kResources) {
      const auto was = static_cast<double>(old_sum[resource]);
      const auto is = static_cast<double>(new_sum[resource]);
      MergeAudit::Demand& demand = all[resource];
      demand.mean_before += was * weight;
      demand.mean_after += is * weight;
      demand.mean_gap += std::abs(is - was) * weight;
      demand.peak_before = std::max(demand.peak_before, was);
      demand.peak_after = std::max(demand.peak_after, is);
    }
  }
  return all;
}

bool exceeds(const PerResource<double>& demand, const PerResource<double>& room) {
  return std::ranges::any_of(kMoved, [&](Resource moved) { return demand[moved] > room[moved]; });
}

class Merger {
 public:
  Merger(const Trace& trace, const MergeRule& rule)
      : trace_(trace),
        source_(trace.workload),
        horizon_(horizon_of(source_)),
        limit_(largest_allowed(source_, rule)),
        adds_gpus_(rule.add_gpus),
        fates_(source_.jobs().size()),
        outcomes_(source_.apps.size()) {}

  void merge(NameId id, App app) {
    double gpu_time = 0;
    Resources largest;
    for (const JobId job : app.with_gpu) {
      gpu_time += lifetime(job);
      largest = most_of(largest, request(job));
    }
    if (gpu_time == 0) {
      if (!app.without.empty()) audit_.kept_apart["no_gpu_instance"] += std::ssize(app.without);
      return;
    }
    const auto headroom = most_of(limit_ - largest, {}).as<double>();
    PerResource<double> room = headroom * gpu_time;
    std::ranges::stable_sort(app.without, std::greater(), [&](JobId job) { return lifetime(job); });
    const PerResource<double> taken = take(app.without, room);
    if (taken == PerResource<double>()) return;

    for (const JobId job : app.without) {
      if (!exceeds(taken, room)) break;
      if (fates_[job] != Fate::gone) continue;
      fates_[job] = Fate::converted;
      room += limit_.as<double>() * lifetime(job);
    }
    Outcome& outcome = outcomes_[id];
    outcome.model = app.with_gpu.front();
    for (const Resource moved : kMoved) {
      const double filled = room[moved] > 0 ? taken[moved] / room[moved] : 0;
      outcome.growth[moved] = std::llround(filled * headroom[moved]);
      outcome.of_converted[moved] = std::llround(filled * static_cast<double>(limit_[moved]));
    }
    for (const JobId job : app.with_gpu) fates_[job] = Fate::enlarged;
  }

  Trace finish() && {
    Trace result = trace_.without_jobs();
    std::vector<Task> tasks;
    for (JobId id = 0; id < source_.jobs().size(); ++id) {
      if (fates_[id] == Fate::gone) continue;
      Job job = source_.jobs()[id];
      const Outcome& outcome = outcomes_[job.app];
      const Job& model = source_.jobs()[fates_[id] == Fate::converted ? outcome.model : id];
      job.role = model.role;
      tasks.clear();
      for (const Task& task : source_.tasks(model)) {
        Shape shape = source_.shapes()[task.shape];
        for (const Resource moved : kMoved) {
          if (fates_[id] == Fate::enlarged) shape.request[moved] += outcome.growth[moved];
          if (fates_[id] == Fate::converted) shape.request[moved] = outcome.of_converted[moved];
        }
        tasks.push_back({result.workload.intern(shape), task.count, task.max_per_node});
      }
      result.workload.add_job(std::move(job), tasks);
      result.copy_measurements(trace_, id);
    }
    audit_.merged = std::ranges::count(fates_, Fate::gone);
    audit_.enlarged = std::ranges::count(fates_, Fate::enlarged);
    audit_.converted = std::ranges::count(fates_, Fate::converted);
    if (audit_.merged > 0) result.audit.left_out["merged_into_gpu_instances"] += audit_.merged;
    audit_.demand = compare_demand(source_, result.workload, horizon_);
    result.merging = std::move(audit_);
    return result;
  }

 private:
  enum class Fate : std::uint8_t { same, gone, enlarged, converted };

  struct Outcome {
    Resources growth;        // of each GPU instance
    Resources of_converted;  // what a converted instance asks for
    JobId model = 0;         // whose role, GPUs, RDMA and cap it takes
  };

  // Marks the jobs that merge, and returns their requests times their lifetimes.
  PerResource<double> take(std::span<const JobId> jobs, const PerResource<double>& room) {
    PerResource<double> taken;
    for (const JobId job : jobs) {
      const auto own = request(job).as<double>();
      const PerResource<double> with_it = taken + own * lifetime(job);
      if (adds_gpus_ ? exceeds(own, limit_.as<double>()) : exceeds(with_it, room)) {
        ++audit_.kept_apart["over_the_limit"];
      } else {
        taken = with_it;
        fates_[job] = Fate::gone;
      }
    }
    return taken;
  }

  Resources request(JobId job) const { return source_.total_request(source_.jobs()[job]); }
  double lifetime(JobId id) const {
    const Job& job = source_.jobs()[id];
    return static_cast<double>(job.deletion.value_or(horizon_) - job.eligible());
  }

  const Trace& trace_;
  const Workload& source_;
  Time horizon_;
  Resources limit_;
  bool adds_gpus_;
  std::vector<Fate> fates_;        // by job
  std::vector<Outcome> outcomes_;  // by app
  MergeAudit audit_;
};

}  // namespace

Trace merge_into_gpu_instances(const Trace& trace, const MergeRule& rule) {
  std::vector<App> apps = apps_of(trace.workload);
  if (std::ranges::all_of(
          apps, [](const App& app) { return app.with_gpu.empty() || app.without.empty(); })) {
    throw InputError(fmt::format(
        "disaggregation: found it off, but this {} trace has nothing to merge; expected an app "
        "that has services both with and without GPUs, such as DLRM's HN and CN instances",
        trace.format));
  }
  Merger merger(trace, rule);
  for (NameId app = 0; app < apps.size(); ++app) merger.merge(app, std::move(apps[app]));
  return std::move(merger).finish();
}

}  // namespace berth
