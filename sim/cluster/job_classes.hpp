// Groups the jobs that placement cannot tell apart, so that one refusal answers for them all.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/model/settings.hpp"
#include "sim/model/workload.hpp"
#include "sim/scoring/node_view.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

using ClassId = std::uint32_t;

// The instances that a density cap counts together.
using DensityGroup = std::uint32_t;

// The group of instances that no cap ever counts.
inline constexpr DensityGroup kUncounted = 0;

// What an instance takes of a real node.
Demand demand_of(const Shape& shape);
Request request_of(const Workload& workload, ShapeId id);

// The GPU that a whole job holds while it runs.
Amount gpus_held(const Workload& workload, const Job& job, bool pooled);

struct TaskPlan : Request {
  std::uint32_t variant = 0;  // as Layout numbers them
  std::int32_t count = 1;
  std::int32_t max_per_node = kNoDensityCap;
  DensityGroup density_group = kUncounted;
  std::uint32_t position = 0;  // among the job's own tasks
  NameId ruled_app = kNoName;  // its app, if an anti-affinity rule names it
  bool one_per_node = false;   // these two are the job's
  bool exclusive = false;
};

struct JobClass {
  std::span<const TaskPlan> tasks{};  // in the order of placement
  Resources total{};                  // what the whole job holds while it runs
  NameId app = kNoName;               // set only where a rule depends on it
  NameId user = kNoName;              // likewise, as are the next two
  NameId holder = kNoName;            // of the quota
  std::int32_t priority = 0;

  bool is_coupled = false;     // a rule ties what one node can take of it to other nodes
  bool must_be_local = false;  // it has to stay within one rack or pod
  bool may_preempt = false;

  bool is_exclusive() const { return tasks.front().exclusive; }
  bool is_gang() const { return tasks.size() > 1 || tasks.front().count > 1; }

  // Whether it fits follows from each node's room alone, whatever the policy chooses.
  bool is_simple() const { return tasks.size() == 1 && !is_coupled; }
};

class JobClasses {
 public:
  struct Options {
    bool pooled = false;
    bool by_user = false;
    Stage stages = 1;
  };

  JobClasses(const Workload& workload, const SchedulerSettings& rules, Options options);
  JobClasses(const JobClasses&) = delete;
  JobClasses& operator=(const JobClasses&) = delete;

  ClassId id_of(JobId job) const { return ids_[job]; }
  ClassId id_of(const JobClass& job) const { return static_cast<ClassId>(&job - classes_.data()); }
  const JobClass& of(JobId job) const { return classes_[ids_[job]]; }
  const JobClass& operator[](ClassId id) const { return classes_[id]; }
  void prefetch(JobId job) const { __builtin_prefetch(&ids_[job]); }
  std::size_t size() const { return classes_.size(); }

  // Like jobs at different stages of patience are in different classes. All start at stage 0.
  Stage stage_of(JobId job) const { return ids_[job] % stages_; }
  ClassId at_stage(JobId job, Stage stage) const { return ids_[job] - stage_of(job) + stage; }
  void set_stage(JobId job, Stage stage) { ids_[job] = at_stage(job, stage); }

 private:
  Stage stages_;
  std::vector<ClassId> ids_;
  std::vector<JobClass> classes_;
  std::vector<TaskPlan> tasks_;
};

}  // namespace berth
