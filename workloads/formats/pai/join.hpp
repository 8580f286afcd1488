// Joins the rows of PAI's tables into jobs. docs/formats/pai.md gives the rules.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "workloads/formats/builder.hpp"
#include "workloads/formats/pai/key_index.hpp"
#include "workloads/formats/pai/tables.hpp"

namespace berth::pai {

inline constexpr Cause kRepeatedJob{"repeated_job",
                                    "the job table has an earlier row with this job_name"};
inline constexpr Cause kRepeatedTag{"repeated_group_tag", "an earlier row has tagged the job"};

// Rows may come in any order, except that the first of a job must be the one that makes it known:
// its JobRow or, where there are none, any row given to `add_alone`.
class Join {
 public:
  Join(TraceBuilder& trace, Purpose purpose) : trace_(&trace), purpose_(purpose) {}

  void reserve(std::size_t jobs);

  void add(const JobRow& row, const Place& place);
  void add(const TaskRow& row, const Place& place);
  void add(const GroupRow& row, const Place& place);
  void add(const InstanceRow& row, const Place& place);
  void add(const SensorRow& row, const Place& place);

  // For an instance table without job and task tables: the row implies its job and its task.
  void add_alone(const InstanceRow& row, const Place& place);

  bool has_tasks() const { return !tasks_.empty(); }

  // Hands the jobs to the builder.
  void finish() &&;

 private:
  struct DraftTask {
    Resources request{};
    std::int32_t count = 0;
    NameId role = kNoName;
    NameId gpu_model = kNoName;               // in models_
    std::optional<std::uint32_t> previous{};  // of the same job
  };

  struct DraftJob {
    Place place{};
    Period own{};
    Period tasks{};      // from the earliest start to the latest end
    Period instances{};  // likewise
    std::optional<Time> estimate{};
    std::optional<std::uint32_t> last_task{};
    NameId user = kNoName;
    NameId status = kNoName;
    NameId group = kNoName;
    NameId app = kNoName;
    NameId gpu_model = kNoName;  // in models_
    bool is_tagged = false;
    bool has_instances = false;
  };

  struct Measured {
    std::array<double, kMeasures.size()> sums{};
    std::array<std::uint32_t, kMeasures.size()> readings{};
  };

  struct Attempt {
    std::uint32_t task;
    std::uint32_t line;
    std::size_t instance;  // the hash of its name
  };

  std::optional<std::uint32_t> find(KeyIndex& index, std::string_view key, const Cause& orphan,
                                    const Place& place);
  std::uint32_t add_task(DraftJob& job, DraftTask task);
  void count_instances();
  bool set_times(const DraftJob& draft, Job& job);
  void set_tasks(const DraftJob& draft, Job& job);
  std::optional<JobId> hand_over(const DraftJob& draft, std::string_view name);
  void set_usage(JobId job, const Measured& measured);

  TraceBuilder* trace_;
  Purpose purpose_;
  KeyIndex names_;
  KeyIndex ids_;
  NameTable models_;  // apart from the workload's, whose ids must not depend on the rows' order
  std::deque<DraftJob> jobs_;
  std::deque<DraftTask> tasks_;
  std::deque<Measured> measured_;  // by job; empty without a sensor table
  std::vector<Attempt> attempts_;  // of add_alone
  std::vector<Task> gang_;         // of the job being handed over
  bool has_tags_ = false;
  bool has_instances_ = false;
};

}  // namespace berth::pai
