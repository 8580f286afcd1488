#include "workloads/transforms/combine.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth {
namespace {

// By id in `from`: the id in `to`.
std::vector<NameId> copy_names(const NameTable& from, NameTable& to, const std::string& prefix) {
  std::vector<NameId> ids(from.size(), kNoName);
  for (NameId id = kNoName + 1; id < from.size(); ++id) ids[id] = to.intern(prefix + from[id]);
  return ids;
}

void append_jobs(Workload& whole, const Workload& part, const std::string& name,
                 std::optional<std::int32_t> priority) {
  const std::string prefix = name + kPartSeparator;
  const std::vector<NameId> apps = copy_names(part.apps, whole.apps, prefix);
  const std::vector<NameId> users = copy_names(part.users, whole.users, prefix);
  const std::vector<NameId> groups = copy_names(part.groups, whole.groups, prefix);
  const std::vector<NameId> teams = copy_names(part.teams, whole.teams, prefix);
  const std::vector<NameId> roles = copy_names(part.roles, whole.roles, "");
  const std::vector<NameId> partitions = copy_names(part.partitions, whole.partitions, "");
  const std::vector<NameId> qos_levels = copy_names(part.qos_levels, whole.qos_levels, "");
  const std::vector<NameId> statuses = copy_names(part.statuses, whole.statuses, "");
  const std::vector<NameId> selectors = copy_names(part.selectors, whole.selectors, "");
  const auto role_for = [&](NameId role) {
    return role != kNoName ? roles[role] : whole.roles.intern(name);
  };

  whole.reserve(whole.jobs().size() + part.jobs().size());
  std::vector<Task> tasks;
  for (Job job : part.jobs()) {
    tasks.clear();
    for (const Task& task : part.tasks(job)) {
      Shape shape = part.shapes()[task.shape];
      shape.role = role_for(shape.role);
      shape.labels = selectors[shape.labels];
      shape.gpu_models = selectors[shape.gpu_models];
      tasks.push_back({whole.intern(shape), task.count, task.max_per_node});
    }
    job.name.insert(0, prefix);
    job.app = apps[job.app];
    job.user = users[job.user];
    job.group = groups[job.group];
    job.team = teams[job.team];
    job.partition = partitions[job.partition];
    job.qos = qos_levels[job.qos];
    job.role = role_for(job.role);
    job.recorded.status = statuses[job.recorded.status];
    job.recorded.gpu_model = selectors[job.recorded.gpu_model];
    job.priority = priority.value_or(job.priority);
    whole.add_job(std::move(job), tasks);
  }
}

void append_item(std::string& list, const std::string& item) {
  if (!item.empty()) list += (list.empty() ? "" : "|") + item;
}

void add_audit(Audit& sum, const Audit& part) {
  sum.rows_read += part.rows_read;
  for (const auto& [cause, rows] : part.repaired) sum.repaired[cause] += rows;
  for (const auto& [cause, rows] : part.left_out) sum.left_out[cause] += rows;
}

std::set<std::string> roles_of(const Workload& workload, const TracePart& part) {
  std::vector<bool> is_used(workload.roles.size());
  for (JobId job = part.first_job; job < part.end_job; ++job) {
    for (const Task& task : workload.tasks(workload.jobs()[job]))
      is_used[workload.shapes()[task.shape].role] = true;
  }
  std::set<std::string> roles;
  for (NameId role = 0; role < is_used.size(); ++role) {
    if (is_used[role]) roles.insert(workload.roles[role]);
  }
  return roles;
}

}  // namespace

void append_part(Trace& whole, const Trace& part, const std::string& name,
                 std::optional<std::int32_t> priority) {
  const auto first_job = static_cast<JobId>(whole.workload.jobs().size());
  append_jobs(whole.workload, part.workload, name, priority);
  whole.unify_statuses();
  const auto end_job = static_cast<JobId>(whole.workload.jobs().size());
  whole.parts.push_back(
      {name, first_job, end_job, part.format, part.synthetic, part.audit, part.merging});

  if (!whole.usage.empty() || !part.usage.empty()) {
    whole.usage.resize(end_job);
    std::ranges::copy(part.usage, whole.usage.begin() + first_job);
  }
  if (!part.details.empty()) {
    whole.details.resize(first_job);
    whole.details.insert(whole.details.end(), part.details.begin(), part.details.end());
  }
  append_item(whole.format, part.format);
  append_item(whole.sha256, part.sha256);
  whole.synthetic |= part.synthetic;
  add_audit(whole.audit, part.audit);
  for (const std::string& warning : part.warnings)
    whole.warnings.push_back(fmt::format("workload {}: {}", in_quotes(name), warning));
}

std::vector<JobId> jobs_of(const TracePart& part) {
  std::vector<JobId> jobs(part.end_job - part.first_job);
  std::iota(jobs.begin(), jobs.end(), part.first_job);
  return jobs;
}

const TracePart* part_of(const Trace& trace, JobId job) {
  const auto found = std::ranges::upper_bound(trace.parts, job, {}, &TracePart::end_job);
  return found != trace.parts.end() ? &*found : nullptr;
}

std::string full_name(const Trace& trace, const std::string& typed,
                      const std::function<bool(const std::string&)>& exists) {
  if (trace.parts.empty() || exists(typed)) return typed;
  std::vector<std::string> found;
  for (const TracePart& part : trace.parts) {
    if (std::string name = part.name + kPartSeparator + typed; exists(name))
      found.push_back(std::move(name));
  }
  if (found.size() <= 1) return found.empty() ? typed : found.front();
  const std::vector<std::string_view> names(found.begin(), found.end());
  throw InputError(fmt::format("found {}, which several workloads have; expected one of {}",
                               in_quotes(typed), list_of(names)));
}

void accept_workloads(NodeType& pool, const Trace& trace) {
  const auto is_named = [&](const TracePart& part) {
    return std::ranges::count(pool.accepts, part.name) > 0;
  };
  if (std::ranges::none_of(trace.parts, is_named)) return;

  std::set<std::string> written(pool.accepts.begin(), pool.accepts.end());
  std::set<std::string> added;
  for (const TracePart& part : trace.parts) {
    if (!is_named(part)) continue;
    added.merge(roles_of(trace.workload, part));
    if (!trace.workload.roles.find(part.name)) written.erase(part.name);
  }
  for (const TracePart& part : trace.parts) {
    if (is_named(part)) continue;
    for (const std::string& role : roles_of(trace.workload, part)) {
      if (!added.contains(role) || written.contains(role)) continue;
      throw InputError(fmt::format(
          "pool {0}: accepts: found a workload that shares the role {1} with the workload {2}, and "
          "a pool tells jobs apart by role alone; expected {1} or {2} in the list too",
          in_quotes(pool.pool), in_quotes(role), in_quotes(part.name)));
    }
  }
  added.merge(written);
  pool.accepts.assign(added.begin(), added.end());
}

}  // namespace berth
