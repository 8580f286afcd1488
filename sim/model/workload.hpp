// The jobs that a run replays, whatever trace they came from.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/name_table.hpp"
#include "base/units.hpp"

namespace berth {

using JobId = std::uint32_t;  // position in the trace, which is also "file order"
using ShapeId = std::uint32_t;

inline constexpr JobId kNoJob = std::numeric_limits<JobId>::max();
inline constexpr std::int32_t kNoDensityCap = std::numeric_limits<std::int32_t>::max();
inline constexpr std::int64_t kMaxInstancesPerJob = 1'000'000;

// What one instance asks of a node. Traces have few distinct shapes, and scores are cached by
// shape.
struct Shape {
  Resources request{};
  Amount gpu_memory = 0;        // MiB on each device that it uses
  NameId role = kNoName;        // in Workload::roles
  NameId labels = kNoName;      // in Workload::selectors: "key=value|key=value", all needed
  NameId gpu_models = kNoName;  // in Workload::selectors: "A100|V100", any will do
  bool is_remainder = false;    // of a job that was cut; marked only for a policy that asks

  bool operator==(const Shape&) const = default;
};

// `count` identical instances.
struct Task {
  ShapeId shape = 0;
  std::int32_t count = 1;
  std::int32_t max_per_node = kNoDensityCap;  // of the job's app; has no effect without an app

  bool operator==(const Task&) const = default;
};

// What the trace says happened to a job. It is compared with the simulation and never steers it.
struct Recorded {
  std::optional<Time> start{};
  std::optional<Time> end{};
  bool submit_is_lost = false;  // Job::submit is a stand-in, so the wait is unknown
  bool end_is_lost = false;     // it did end, but the trace does not say when
  NameId status = kNoName;      // in Workload::statuses
  NameId gpu_model = kNoName;   // in Workload::selectors: the model that it was given
};

struct Job {
  std::string name{};  // unique in its workload
  Time submit = 0;     // 0 if preexisting
  Time held = 0;       // from then until it was eligible: by a dependency, a begin time or a hold

  // A batch job has a duration. A job without one is a service, which lives until its deletion
  // time (never before it is eligible), or for ever if it has none.
  std::optional<Time> duration{};
  std::optional<Time> deletion{};

  std::optional<Time> time_limit{};  // the user's own bound on the duration
  std::optional<Time> estimate{};    // from the trace column that the scenario names
  Recorded recorded{};

  NameId app = kNoName;
  NameId role = kNoName;  // the role that its figures are reported under
  NameId user = kNoName;
  NameId group = kNoName;      // shared by the runs of a recurring job
  NameId team = kNoName;       // virtual cluster, account or tenant
  NameId partition = kNoName;  // or queue
  NameId qos = kNoName;
  std::int32_t priority = 0;  // higher goes first

  bool preexisting = false;       // was there before the trace began
  bool totals_only = false;       // its one task is the job's total, still to be cut into instances
  bool one_per_node = false;      // no two of its instances share a node
  bool split_is_assumed = false;  // the trace gives only its totals and its count of nodes
  bool exclusive = false;         // no other job shares its nodes
  bool duration_is_estimated = false;  // it had not started when the trace was taken

  // Set by Workload::add_job.
  std::uint32_t first_task = 0;
  std::uint32_t task_count = 0;

  // When it joins the queue. Waits count from here.
  Time eligible() const { return submit + held; }
};

// Filled once by a reader or a transform, then shared between runs as const.
class Workload {
 public:
  NameTable apps, roles, users, groups, teams, partitions, qos_levels, statuses, selectors;

  // The start of a transformed workload: the same name tables, with no shapes and no jobs.
  Workload with_names_only() const;

  ShapeId intern(const Shape& shape);

  // Jobs need not come in time order. `tasks` must not be empty, each count must be positive, the
  // counts may add up to kMaxInstancesPerJob, and no amount may pass kMaxInputAmount.
  JobId add_job(Job job, std::span<const Task> tasks);
  void reserve(std::size_t jobs);

  std::span<const Job> jobs() const { return jobs_; }
  std::span<const Shape> shapes() const { return shapes_; }
  std::span<const Task> tasks(const Job& job) const {
    return std::span(tasks_).subspan(job.first_task, job.task_count);
  }

  // For readers that learn about a job after adding it. Its tasks cannot be changed.
  Job& edit_job(JobId job) { return jobs_[job]; }

  // The sum over all of the job's instances.
  Resources total_request(const Job& job) const;
  std::int64_t instance_count(const Job& job) const;

 private:
  std::vector<Job> jobs_;
  std::vector<Task> tasks_;
  std::vector<Shape> shapes_;
  HashIndex shape_ids_;
  ShapeId latest_shape_ = 0;  // a job often repeats the shape of the job before
};

}  // namespace berth
