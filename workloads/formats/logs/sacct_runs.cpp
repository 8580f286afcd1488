#include "workloads/formats/logs/sacct_runs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "workloads/formats/notation.hpp"

namespace berth::sacct {
namespace {

constexpr Cause kListedAgain{"listed_again", "another row gives the same run of the same job"};
constexpr Cause kUntrackedGpus{
    "gpus_from_submit_line",
    "only SubmitLine shows the job's GPUs, so jobs that ask in their script have none; add "
    "gres/gpu to AccountingStorageTRES in slurm.conf"};

// Of two rows of one run, the greater is from the later export.
std::pair<int, Time> progress_of(const Run& run) {
  if (run.state == AtTraceEnd::running) return {1, run.job.duration.value_or(0)};
  return {run.state == AtTraceEnd::pending ? 0 : 2, 0};
}

bool may_be_requeued(std::string_view status) {
  return status.starts_with("REQUEUE") || status == "PREEMPTED" || status == "NODE_FAIL";
}

Resources on_one_node(const Request& request) {
  Resources each = request.total.request;
  for (const Resource resource : kResources) each[resource] /= std::max<Amount>(request.nodes, 1);
  return each;
}

// The components of a heterogeneous job start together, and hold their nodes until the last ends.
void join_component(Job& gang, const Job& component) {
  const Time eligible = std::max(gang.eligible(), component.eligible());
  gang.submit = std::min(gang.submit, component.submit);
  gang.held = eligible - gang.submit;
  gang.duration = std::max(gang.duration, component.duration);
  gang.time_limit = gang.time_limit && component.time_limit
                        ? std::max(gang.time_limit, component.time_limit)
                        : std::nullopt;
  if (gang.recorded.end && component.recorded.end)
    gang.recorded.end = std::max(gang.recorded.end, component.recorded.end);
  if (gang.recorded.gpu_model == kNoName) gang.recorded.gpu_model = component.recorded.gpu_model;
}

void add_usage(Usage& sum, const Usage& more) {
  for (const auto measure :
       {&Usage::gpu_percent, &Usage::peak_gpu_memory_gib, &Usage::cores, &Usage::peak_memory_gib}) {
    if (const std::optional<float> value = more.*measure)
      sum.*measure = (sum.*measure).value_or(0) + *value;
  }
}

// Slurm may put two components on one node.
bool share_a_node(std::span<Run* const> components) {
  std::set<NameId> seen;
  return components.size() > 1 && std::ranges::any_of(components, [&](const Run* run) {
           return run->hosts != kNoName && !seen.insert(run->hosts).second;
         });
}

// A job's time on a node.
struct Stay {
  Time start;
  Time end;
  JobId job;
};

// Nothing for a job that was suspended, since it lent its nodes at times that the log lacks.
std::optional<Stay> stay_of(JobId id, const Workload& workload) {
  const Job& job = workload.jobs()[id];
  if (!job.recorded.start || job.duration == 0) return std::nullopt;
  const Time end = job.duration ? *job.recorded.start + *job.duration : kForever;
  if (job.recorded.end.value_or(end) > end || workload.statuses[job.recorded.status] == "SUSPENDED")
    return std::nullopt;
  return Stay{*job.recorded.start, job.recorded.end.value_or(end), id};
}

void unmark_overlapping(std::vector<Stay>& stays, Workload& workload) {
  std::ranges::stable_sort(stays, {}, &Stay::start);
  const Stay* longest = nullptr;
  for (const Stay& stay : stays) {
    if (longest != nullptr && stay.start < longest->end && stay.job != longest->job)
      workload.edit_job(stay.job).exclusive = workload.edit_job(longest->job).exclusive = false;
    if (longest == nullptr || stay.end > longest->end) longest = &stay;
  }
}

}  // namespace

std::string key_of(NameId cluster, std::string_view id) {
  return cluster == kNoName ? std::string(id) : fmt::format("{} {}", cluster, id);
}

// Exports of adjoining periods both list the jobs that span them.
void Runs::keep(Run run) {
  const auto [entry, is_new] =
      run_at_.try_emplace(fmt::format("{} {} {} {}", run.cluster, run.job.name, run.job.submit,
                                      run.job.recorded.start.value_or(0)),
                          runs_.size());
  if (is_new) return runs_.push_back(std::move(run));
  Run& known = runs_[entry->second];
  if (progress_of(run) >= progress_of(known)) std::swap(known, run);
  trace_.leave_out(kListedAgain, run.place);
}

// A job that one export lists as pending may have run, or been queued anew, by another.
void Runs::drop_outdated_pending() {
  std::unordered_multimap<std::string, Run*> pending;
  for (Run& run : runs_) {
    if (run.state == AtTraceEnd::pending) pending.emplace(key_of(run.cluster, run.job.name), &run);
  }
  if (pending.empty()) return;
  for (const Run& run : runs_) {
    const bool is_queued_again = may_be_requeued(workload_.statuses[run.job.recorded.status]);
    auto [entry, end] = pending.equal_range(key_of(run.cluster, run.job.name));
    while (entry != end) {
      Run& waiting = *entry->second;
      const bool is_outdated =
          &run != &waiting && run.job.submit >= waiting.job.submit &&
          (run.job.submit > waiting.job.submit || !is_queued_again || &run > &waiting);
      if (is_outdated) trace_.leave_out(kListedAgain, waiting.place);
      waiting.is_outdated = is_outdated;
      entry = is_outdated ? pending.erase(entry) : std::next(entry);
    }
  }
  std::erase_if(runs_, [](const Run& run) { return run.is_outdated; });
}

// Under --begin, Eligible is a time that may not have come.
void Runs::hold_until_begin_times() {
  Time last = 0;
  for (const Run& run : runs_) last = std::max(last, last_time_of(run.job));
  for (Run& run : runs_) {
    if (run.state == AtTraceEnd::pending && is_eligible_only_after(run.job, last))
      run.is_eligible = false;
  }
}

// A job that was never given anything counts as it would have been, going by those that were.
void Runs::complete_unallocated() {
  Resources most;  // on one node
  for (const Run& run : runs_) {
    if (run.request.is_allocated) most = most_of(most, on_one_node(run.request));
  }
  if (most.cpu == 0) return;
  for (Run& run : runs_) {
    Request& request = run.request;
    if (request.is_allocated || run.job.recorded.start) continue;
    if (most.memory == 0) request.total.request.memory = 0;
    // Without --nodes, a request names one node, however many its tasks need.
    const Resources each = on_one_node(request);
    if (request.nodes == 1 && (each.cpu > most.cpu || each.gpu > std::max(most.gpu, kWholeGpu)))
      request.nodes = 0;
  }
}

// The least that explains the log: the most shards in use at once on a node, over the most GPUs
// that a job had there.
std::int64_t Runs::shards_seen_on_a_gpu() const {
  struct Node {
    std::vector<std::pair<Time, std::int64_t>> changes;
    std::int64_t gpus = 1;
  };
  std::map<std::pair<NameId, NameId>, Node> nodes;
  std::int64_t most = 1;
  for (const Run& run : runs_) {
    const Request& request = run.request;
    most = std::max(most, request.shards / std::max<std::int64_t>(request.nodes, 1));
    if (request.nodes != 1 || run.hosts == kNoName || !run.job.recorded.start) continue;
    Node& node = nodes[{run.cluster, run.hosts}];
    node.gpus = std::max(node.gpus, request.total.request.gpu / kWholeGpu);
    if (request.shards == 0) continue;
    node.changes.emplace_back(*run.job.recorded.start, request.shards);
    node.changes.emplace_back(run.job.recorded.end.value_or(kForever), -request.shards);
  }
  for (auto& [name, node] : nodes) {
    std::ranges::sort(node.changes);
    std::int64_t in_use = 0;
    for (const auto& [time, change] : node.changes)
      most = std::max(most, ((in_use += change) + node.gpus - 1) / node.gpus);
  }
  return most;
}

void Runs::turn_shards_into_shares(std::optional<std::int64_t> shards_per_gpu) {
  const auto first =
      std::ranges::find_if(runs_, [](const Run& run) { return run.request.shards > 0; });
  if (first == runs_.end()) return;
  const std::int64_t per_gpu = shards_per_gpu ? *shards_per_gpu : shards_seen_on_a_gpu();
  if (!shards_per_gpu) {
    trace_.warn(fmt::format(
        "{}: assumption: a GPU has {} of gres/shard, the most that the log shows in use on one; "
        "workload.shards_per_gpu gives the site's number",
        first->place.text(), per_gpu));
  }
  for (Run& run : runs_) {
    Request& request = run.request;
    if (request.shards == 0) continue;
    const std::int64_t nodes = std::max<std::int64_t>(request.nodes, 1);
    const Amount each = std::max<Amount>(request.shards * kWholeGpu / per_gpu / nodes, 1);
    request.total.request.gpu = std::min(each * nodes, kMaxInputAmount);
  }
}

Usage Runs::usage_of(const Run& run) const {
  const Time duration = run.job.duration.value_or(0);
  if (duration == 0) return {};
  Usage usage = steps_.usage_of(key_of(run.cluster, run.job.name), run.written, duration);
  if (run.cpu_time > 0) usage.cores = mean_cores(run.cpu_time, duration);
  // Slurm reports 0 for a job without GPUs, and steps that overlap may report one GPU twice.
  const Amount devices = std::max(devices_for(run.request.total.request.gpu), run.request.nodes);
  if (run.request.total.request.gpu == 0) usage.gpu_percent = usage.peak_gpu_memory_gib = {};
  usage.gpu_percent = std::min(usage.gpu_percent, {100 * static_cast<float>(devices)});
  return usage;
}

void Runs::add(std::span<Run* const> components) {
  Run& first = *components.front();
  if (first.state == AtTraceEnd::pending && !first.is_eligible)
    return trace_.leave_out(kNotEligible, first.place, std::ssize(components));
  Usage used;
  std::int64_t instances = 0;
  tasks_.clear();
  for (Run* run : components) {
    Request& request = run->request;
    const std::int64_t nodes = std::max<std::int64_t>(request.nodes, 1);
    request.total.role = run->job.role;
    spread_over(nodes, request.total, workload_, tasks_, request.shares_gpus ? 1 : kWholeGpu);
    instances += nodes;
    add_usage(used, usage_of(*run));
    if (run != &first) join_component(first.job, run->job);
    first.job.exclusive = first.job.exclusive || request.is_exclusive;
    if (request.has_untracked_gpus) trace_.repair(kUntrackedGpus, run->place);
  }
  Job& job = first.job;
  job.name.resize(std::min(job.name.size(), job.name.find('+')));
  job.totals_only = components.size() == 1 && first.request.nodes == 0;
  job.one_per_node = instances > 1 && !share_a_node(components);
  job.split_is_assumed = job.one_per_node && components.size() == 1;
  if (first.state == AtTraceEnd::running && job.duration) trace_.repair(kStillRunning, first.place);
  const std::optional<JobId> id =
      trace_.add_batch_job(std::move(job), tasks_, first.place, first.state);
  if (!id) return;
  trace_.wait_for_turn(first.turn);
  for (Run* run : components) {
    run->id = id;
    const Request& request = run->request;
    if (!request.shares_gpus)
      whole_nodes_.note(*id, {request.total.request, request.nodes}, request.asked);
  }
  if (used.cores || used.peak_memory_gib || used.gpu_percent || used.peak_gpu_memory_gib)
    trace_.usage(*id) = usage_by_instance(used, workload_, *id);
}

// Whatever its request suggests, a job that ran beside another did not have its nodes to itself.
void Runs::unmark_jobs_that_shared(const NameTable& host_lists) {
  if (std::ranges::none_of(workload_.jobs(), &Job::exclusive)) return;
  std::map<std::pair<NameId, NameId>, std::vector<Stay>> by_list;
  for (const Run& run : runs_) {
    if (const auto stay = run.id ? stay_of(*run.id, workload_) : std::nullopt)
      by_list[{run.cluster, run.hosts}].push_back(*stay);
  }
  std::unordered_map<std::string, std::vector<Stay>> by_node;
  for (const auto& [list, stays] : by_list) {
    for (const std::string& host : host_names(host_lists[list.second])) {
      std::vector<Stay>& all = by_node[key_of(list.first, host)];
      all.insert(all.end(), stays.begin(), stays.end());
    }
  }
  for (auto& [node, stays] : by_node) unmark_overlapping(stays, workload_);
}

void Runs::add_to_trace(std::optional<std::int64_t> shards_per_gpu,
                        const NameTable& host_lists) && {
  run_at_ = {};
  drop_outdated_pending();
  hold_until_begin_times();
  complete_unallocated();
  turn_shards_into_shares(shards_per_gpu);

  // The first run of each component belongs to the job's first run, and so on.
  std::map<std::pair<std::string, int>, std::vector<Run*>> gangs;
  std::unordered_map<std::string, int> runs_of_component;
  std::unordered_map<const Run*, const std::vector<Run*>*> gang_of;
  for (Run& run : runs_) {
    const auto [leader, offset] = cut_at(run.job.name, '+');
    if (offset.empty()) continue;
    const int number = runs_of_component[key_of(run.cluster, run.job.name)]++;
    std::vector<Run*>& gang = gangs[{key_of(run.cluster, leader), number}];
    gang.push_back(&run);
    gang_of.emplace(&run, &gang);
  }

  trace_.reserve(runs_.size());
  for (Run& run : runs_) {
    if (const auto gang = gang_of.find(&run); gang == gang_of.end()) {
      add(std::array{&run});
    } else if (gang->second->front() == &run) {
      add(*gang->second);
    }
  }
  whole_nodes_.mark_exclusive(workload_);
  unmark_jobs_that_shared(host_lists);
}

}  // namespace berth::sacct
