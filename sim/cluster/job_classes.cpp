#include "sim/cluster/job_classes.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "base/hash_index.hpp"
#include "sim/cluster/affinity.hpp"
#include "sim/model/fleet.hpp"

namespace berth {
namespace {

Resources held_by(const Shape& shape, bool pooled) {
  Resources held = shape.request;
  if (!pooled) held.gpu = gpu_held_for(held.gpu);
  return held;
}

struct ClassKey {
  std::span<const Task> tasks;
  NameId app;
  NameId user;
  NameId holder;
  std::int32_t priority;
  bool one_per_node;
  bool exclusive;

  bool operator==(const ClassKey& other) const {
    return app == other.app && user == other.user && holder == other.holder &&
           priority == other.priority && one_per_node == other.one_per_node &&
           exclusive == other.exclusive && std::ranges::equal(tasks, other.tasks);
  }
};

// Numbers the distinct keys in order of first appearance.
class KeyTable {
 public:
  ClassId intern(const ClassKey& key) {
    QuickHash hash;
    hash.add((std::uint64_t{key.app} << 32U | key.user) + (std::uint64_t{key.holder} << 16U) +
             (static_cast<std::uint64_t>(key.priority) << 48U));
    for (const Task& task : key.tasks) {
      hash.add(std::uint64_t{task.shape} << 32U ^
               (static_cast<std::uint64_t>(task.count) * 31 + task.max_per_node));
    }
    const ClassId id = index_.find_or_add(hash, static_cast<ClassId>(keys_.size()),
                                          [&](ClassId known) { return keys_[known] == key; });
    if (id == keys_.size()) keys_.push_back(key);
    return id;
  }

  std::span<const ClassKey> keys() const { return keys_; }

 private:
  HashIndex index_;
  std::vector<ClassKey> keys_;
};

NameId holder_of(const Job& job, const SchedulerSettings& rules) {
  if (!rules.quotas) return kNoName;
  return rules.quotas->by == QuotaSettings::Holder::user ? job.user : job.team;
}

// Instances of an app that never has a cap need no counting.
std::vector<bool> apps_with_a_cap(const Workload& workload, std::span<const ClassKey> keys) {
  std::vector<bool> capped(workload.apps.size());
  for (const ClassKey& key : keys) {
    for (const Task& task : key.tasks) {
      if (task.max_per_node != kNoDensityCap) capped[key.app] = true;
    }
  }
  capped[kNoName] = false;
  return capped;
}

// A small instance must not take the only node that a large one of its job fits.
void put_in_placing_order(std::span<TaskPlan> plans, const Workload& workload) {
  std::ranges::sort(plans, {}, [&](const TaskPlan& plan) {
    const Resources& request = workload.shapes()[plan.shape].request;
    return std::tuple(-request.gpu, plan.one_per_node ? request * -1 : Resources{}, plan.position);
  });
}

bool must_be_local(const JobClass& job, const SchedulerSettings& rules) {
  return rules.locality_is_required && (job.app != kNoName || job.is_gang());
}

bool may_reclaim(const JobClass& job, const SchedulerSettings& rules) {
  return rules.quotas && rules.quotas->borrow && job.total.gpu > 0;
}

}  // namespace

Demand demand_of(const Shape& shape) {
  const Resources held = held_by(shape, /*pooled=*/false);
  Demand demand;
  // What is cut off here is still more than any node has, unless the resource is not modelled.
  for (const Resource resource : kResources) {
    demand[resource] = static_cast<std::int32_t>(std::min(held[resource], kMaxNodeAmount + 1));
  }
  return demand;
}

Request request_of(const Workload& workload, ShapeId id) {
  const Shape& shape = workload.shapes()[id];
  return {demand_of(shape), id,
          static_cast<std::int32_t>(std::min(shape.gpu_memory, kMaxNodeAmount + 1)),
          shape.is_remainder};
}

Amount gpus_held(const Workload& workload, const Job& job, bool pooled) {
  Amount total = 0;
  for (const Task& task : workload.tasks(job))
    total += held_by(workload.shapes()[task.shape], pooled).gpu * task.count;
  return total;
}

JobClasses::JobClasses(const Workload& workload, const SchedulerSettings& rules, Options options)
    : stages_(options.stages) {
  // The jobs are large and many, so they are read once: first by app, then merged where it is moot.
  KeyTable by_app;
  ids_.reserve(workload.jobs().size());
  for (const Job& job : workload.jobs()) {
    ids_.push_back(
        by_app.intern({workload.tasks(job), options.pooled ? kNoName : job.app,
                       options.by_user ? job.user : kNoName, holder_of(job, rules),
                       rules.preemption ? job.priority : 0, job.one_per_node, job.exclusive}));
  }
  const std::vector<bool> capped = apps_with_a_cap(workload, by_app.keys());
  const auto ruled = widest_rules(rules, workload.apps.size());
  std::int32_t lowest_priority = std::numeric_limits<std::int32_t>::max();
  KeyTable merged;
  std::vector<ClassId> merged_ids;
  std::size_t task_count = 0;
  for (ClassKey key : by_app.keys()) {
    if (!capped[key.app] && !rules.locality && !ruled[key.app]) key.app = kNoName;
    lowest_priority = std::min(lowest_priority, key.priority);
    merged_ids.push_back(merged.intern(key));
    task_count += key.tasks.size();
  }
  for (ClassId& id : ids_) id = merged_ids[id] * stages_;

  std::map<std::pair<NameId, NameId>, DensityGroup> groups;
  const auto density_group = [&](NameId app, NameId role) {
    if (!capped[app]) return kUncounted;
    const std::pair key(app, rules.density_scope == DensityScope::app_role ? role : kNoName);
    return groups.try_emplace(key, static_cast<DensityGroup>(groups.size() + 1)).first->second;
  };

  tasks_.reserve(task_count * stages_);  // the classes point into it
  for (std::size_t id = 0; id < merged.keys().size() * stages_; ++id) {
    const ClassKey& key = merged.keys()[id / stages_];
    const std::size_t first = tasks_.size();
    Resources total;
    for (const Task& task : key.tasks) {
      const Shape& shape = workload.shapes()[task.shape];
      total += held_by(shape, options.pooled) * task.count;
      tasks_.push_back(
          {request_of(workload, task.shape),
           static_cast<std::uint32_t>(std::size_t{task.shape} * stages_ + id % stages_), task.count,
           task.max_per_node, density_group(key.app, shape.role),
           static_cast<std::uint32_t>(tasks_.size() - first), ruled[key.app] ? key.app : kNoName,
           key.one_per_node, key.exclusive});
    }
    const std::span plans = std::span(tasks_).subspan(first);
    put_in_placing_order(plans, workload);
    JobClass& job =
        classes_.emplace_back(JobClass{plans, total, key.app, key.user, key.holder, key.priority});
    job.must_be_local = must_be_local(job, rules);
    job.is_coupled = ruled[key.app] > Domain::node || job.must_be_local;
    job.may_preempt = key.priority > lowest_priority || may_reclaim(job, rules);
  }
}

}  // namespace berth
