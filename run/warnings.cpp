#include "run/warnings.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "analysis/trace/demand.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "policies/placement/reserve_and_pack.hpp"
#include "run/estimates.hpp"
#include "sim/model/feasibility.hpp"

namespace berth {
namespace {

using Lines = std::vector<std::string>;

void check_provenance(const Run& run, Lines& lines) {
  for (const std::string& key : run.changed_inputs()) {
    lines.push_back(
        fmt::format("provenance.{}: the input is not the one that this scenario was stored with: "
                    "its hash differs",
                    key));
  }
}

void check_roles(const Run& run, Lines& lines) {
  const NameTable& roles = run.workload().roles;
  std::vector<std::string_view> names;
  for (NameId role = 1; role < roles.size(); ++role) names.emplace_back(roles[role]);
  for (const TracePart& part : run.trace->parts) names.emplace_back(part.name);
  for (const auto& [type, count] : run.scenario.cluster.pools) {
    for (const std::string& role : type.accepts) {
      if (run.fleet.pooled || std::ranges::count(names, role) > 0) continue;
      lines.push_back(fmt::format("pool {} accepts the role {}, which no job has{}",
                                  in_quotes(type.pool), in_quotes(role),
                                  did_you_mean(role, names)));
    }
  }
}

void check_models(const Run& run, Lines& lines) {
  std::set<std::string_view> present;
  for (const NodeType& type : run.fleet.types) present.insert(type.gpu_model);
  const std::vector<std::string_view> models(present.begin(), present.end());
  std::set<std::string_view> asked;
  for (const Shape& shape : run.workload().shapes())
    asked.insert(run.workload().selectors[shape.gpu_models]);
  asked.erase("");
  if (!asked.empty() && !run.fleet.pooled && !names_gpu_models(run.fleet)) {
    lines.push_back("no node has a gpu_model, so any GPU will do for the jobs that ask for " +
                    list_of(std::vector(asked.begin(), asked.end())));
  }
  for (const std::string_view model : asked) {
    if (run.fleet.pooled || model.find('|') != std::string_view::npos ||
        std::ranges::any_of(run.fleet.types,
                            [&](const NodeType& type) { return has_model(type, model); }))
      continue;
    lines.push_back(fmt::format("jobs ask for the GPU model {}, which no node has{}",
                                in_quotes(model), did_you_mean(model, models)));
  }
}

// Slurm records GPUs only if it is told to.
void check_tracked_gpus(const Run& run, Lines& lines) {
  const auto lacks_gpus = [&](std::string_view format, std::size_t first, std::size_t end) {
    return format == "sacct" &&
           std::ranges::none_of(
               run.workload().jobs().subspan(first, end - first),
               [&](const Job& job) { return run.workload().total_request(job).gpu > 0; });
  };
  const bool is_lacking = run.trace->parts.empty()
                              ? lacks_gpus(run.trace->format, 0, run.workload().jobs().size())
                              : std::ranges::any_of(run.trace->parts, [&](const TracePart& part) {
                                  return lacks_gpus(part.format, part.first_job, part.end_job);
                                });
  if (!is_lacking || run.fleet.capacity().gpu == 0) return;
  lines.emplace_back(
      "the fleet has GPUs, but no job of the sacct log asks for one; Slurm records GPUs only if "
      "AccountingStorageTRES in slurm.conf has gres/gpu");
}

bool all_share(const Run& run, auto Job::* field) {
  return std::ranges::adjacent_find(run.workload().jobs(), std::ranges::not_equal_to(), field) ==
         run.workload().jobs().end();
}

void check_queue(const Run& run, Lines& lines) {
  const std::string& queue = run.scenario.scheduler.queue;
  if (queue == "drf" && all_share(run, &Job::user))
    lines.emplace_back("the trace tells no users apart, so drf is the same as fifo");
  if (queue == "priority" && all_share(run, &Job::priority))
    lines.emplace_back("all jobs have the same priority, so the queue is the same as fifo");
}

void check_policy(const Run& run, Lines& lines) {
  const SchedulerSpec& spec = run.scenario.scheduler;
  if (spec.placement == "weighted" &&
      std::ranges::all_of(spec.placement_parameters.numbers,
                          [](double weight) { return weight == 0; }))
    lines.emplace_back("no term of `weighted` has a weight, so all nodes score the same");
  if (spec.placement != ReserveAndPack::kName) return;
  const std::vector<std::string>& ranked = spec.placement_parameters.names;
  std::set<std::string_view> unranked;
  for (const NodeType& type : run.fleet.types) {
    if (type.gpus > 0 && ReserveAndPack::rank_of(type.gpu_model, ranked) == std::ssize(ranked))
      unranked.insert(type.gpu_model.empty() ? std::string_view("those without a name")
                                             : type.gpu_model);
  }
  if (unranked.empty()) return;
  lines.push_back("scheduler.placement.models leaves out GPU models, which count as the weakest: " +
                  list_of(std::vector(unranked.begin(), unranked.end())));
}

void check_preemption(const Run& run, Lines& lines) {
  const SchedulerSpec& spec = run.scenario.scheduler;
  if (spec.rules.preemption && all_share(run, &Job::priority))
    lines.emplace_back("all jobs have the same priority, so none preempts another");
  if (spec.rules.checkpoint && !spec.rules.may_preempt() && run.node_changes.empty() &&
      run.failures.empty())
    lines.emplace_back("nothing evicts a job, so scheduler.checkpoint has no effect");
}

void check_estimates(const Run& run, Lines& lines) {
  if (!goes_by_estimates(run.scenario.scheduler)) return;
  const auto report = [&](auto field, std::string_view lack, std::string_view outcome) {
    const auto count =
        std::ranges::count_if(run.workload().jobs(), [&](const Job& job) { return !(job.*field); });
    if (count > 0)
      lines.push_back(fmt::format("there is no {} for {}; the estimator takes {}", lack,
                                  counted(count, "job"), outcome));
  };
  const std::string& estimator = run.scenario.scheduler.estimator;
  if (estimator == "requested")
    report(&Job::time_limit, "time limit",
           "their real durations, where `scheduler.estimator: history` would guess");
  if (estimator == "column") report(&Job::estimate, "estimate", "them as longer than any other");
}

// "'HN' jobs for the GPU model 'A10'"
std::string describe_jobs(const Workload& workload, const Shape& shape) {
  std::string text =
      shape.role == kNoName ? "jobs" : in_quotes(workload.roles[shape.role]) + " jobs";
  if (shape.gpu_models != kNoName)
    text += " for the GPU model " + in_quotes(workload.selectors[shape.gpu_models]);
  if (shape.labels != kNoName)
    text += " for the labels " + in_quotes(workload.selectors[shape.labels]);
  return text;
}

void check_demand(const Run& run, Lines& lines) {
  if (run.scenario.workload.inflate) return;
  for (const Overload& overload :
       find_overloads(run.workload(), run.fleet, run.coverage.means.from)) {
    lines.push_back(
        fmt::format("demand exceeds the fleet: {} ask for {} {}, and {} {}",
                    describe_jobs(run.workload(), overload.selectors.value_or(Shape{})),
                    format_amount(overload.resource, overload.demand),
                    overload.is_peak ? "at their peak" : "on average while they arrive",
                    overload.selectors ? "the nodes that accept them have" : "the fleet has",
                    format_amount(overload.resource, overload.capacity)));
  }
}

void check_priorities(const Run& run, Lines& lines) {
  std::set<std::int32_t> priorities;
  for (const WorkloadSpec& part : run.scenario.workload.parts)
    priorities.insert(part.priority.value_or(0));
  const SchedulerSpec& scheduler = run.scenario.scheduler;
  // A plugin's queue may well go by priority.
  const bool is_built_in =
      scheduler.kind == kQueueKind &&
      std::ranges::count(queue_orders(), scheduler.queue, &QueueInfo::name) > 0;
  if (priorities.size() > 1 && is_built_in && scheduler.queue != "priority" &&
      !scheduler.rules.preemption) {
    lines.emplace_back(
        "the workloads' priorities have no effect without `scheduler.queue: priority` or "
        "`scheduler.preemption`");
  }
}

void check_admission(const Run& run, Lines& lines) {
  if (run.fleet.pooled) return;
  const Workload& workload = run.workload();
  for (const TracePart& part : run.trace->parts) {
    const auto jobs = workload.jobs().subspan(part.first_job, part.end_job - part.first_job);
    const bool is_taken = std::ranges::any_of(jobs, [&](const Job& job) {
      return std::ranges::any_of(run.fleet.types, [&](const NodeType& type) {
        return type.takes_role(workload.roles[job.role]);
      });
    });
    if (is_taken) continue;
    lines.push_back(
        fmt::format("no pool accepts the workload {}; add its name to a pool's `accepts`",
                    in_quotes(part.name)));
  }
}

void check_power(const Run& run, Lines& lines) {
  const std::vector<NodeType>& types = run.fleet.types;
  if (std::ranges::none_of(types, [](const NodeType& type) { return type.power.has_value(); }))
    return;
  const std::vector<std::int64_t> counts = run.fleet.count_by_type();
  std::set<std::string_view> lacking;
  for (std::size_t type = 0; type < types.size(); ++type) {
    if (counts[type] == 0) continue;
    const auto& power = types[type].power;
    if (!power) lacking.insert(types[type].pool);
    if (power && power->peak > power->idle && types[type].gpus == 0 && !types[type].cpu) {
      lines.push_back(fmt::format("pool {} has neither GPUs nor `cpu`, so it draws only idle power",
                                  in_quotes(types[type].pool)));
    }
  }
  if (lacking.empty()) return;
  const std::vector names(lacking.begin(), lacking.end());
  lines.push_back("energy is not reported, since these pools have no idle_power and peak_power: " +
                  list_of(names));
}

}  // namespace

Lines warnings_before(const Run& run) {
  Lines lines;
  for (const auto check : {check_policy, check_provenance, check_roles, check_models,
                           check_tracked_gpus, check_queue, check_preemption, check_estimates,
                           check_demand, check_priorities, check_admission, check_power})
    check(run, lines);
  return lines;
}

Lines warnings_after(const Run& run) {
  constexpr std::size_t kMaxNamed = 5;
  std::map<Reason, std::vector<std::string_view>> unschedulable;
  std::vector<std::string_view> given_up;
  for (JobId job = 0; job < run.result.jobs.size(); ++job) {
    const JobRecord& record = run.result.jobs[job];
    if (record.state == JobState::unschedulable && record.blocked_by)
      unschedulable[*record.blocked_by].emplace_back(run.workload().jobs()[job].name);
    if (record.was_given_up()) given_up.emplace_back(run.workload().jobs()[job].name);
  }
  Lines lines;
  if (!given_up.empty()) {
    lines.push_back(
        fmt::format("{} lost all work to failures {} times in a row, and would not end without "
                    "scheduler.checkpoint (dropped): {}",
                    counted(std::ssize(given_up), "job"), format_count(kMaxFruitlessAttempts),
                    list_of(given_up, kMaxNamed)));
  }
  for (const auto& [reason, names] : unschedulable) {
    lines.push_back(fmt::format(
        "{} would not fit {} (unschedulable, reason {}): {}", counted(std::ssize(names), "job"),
        reason == Reason::quota ? "even a whole quota" : "even the empty cluster", name_of(reason),
        list_of(names, kMaxNamed)));
  }
  return lines;
}

}  // namespace berth
