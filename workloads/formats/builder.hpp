// Collects a trace's jobs and its audit on a reader's behalf.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "io/tables/table.hpp"
#include "workloads/formats/pending.hpp"
#include "workloads/trace.hpp"

namespace berth {

// Why a row was repaired or left out. Both texts must be constants.
struct Cause {
  std::string_view name;         // the audit's key, in snake_case
  std::string_view explanation;  // for the warning: what was wrong and what was done
};

inline constexpr Cause kNoSubmitTime{"no_submit_time", "the job has no submit time"};
inline constexpr Cause kNeverStarted{"never_started",
                                     "the job has no start time, so its run time is unknown"};
inline constexpr Cause kStillRunning{
    "still_running", "the job had not ended, so it runs for as long as it had when the trace ends"};
inline constexpr Cause kNotEligible{
    "not_eligible",
    "the job was still held back, by a dependency, a hold or a begin time, and asked for nothing"};

// What a job without a recorded end was doing when the trace was taken.
enum class AtTraceEnd : std::uint8_t { over, running, pending };

AtTraceEnd state_of(std::string_view status);

class TraceBuilder {
 public:
  explicit TraceBuilder(Purpose purpose = Purpose::replay,
                        std::shared_ptr<const TimeZone> zone = nullptr)
      : purpose_(purpose), trace_{.zone = std::move(zone)} {}

  // For its name tables and shapes, and to edit jobs. Add jobs through the builder.
  Workload& workload() { return trace_.workload; }
  void reserve(std::size_t jobs);

  // A repeated name is an InputError that gives both places. So is a job without instances, or
  // with more than kMaxInstancesPerJob.
  JobId add_job(Job&& job, std::span<const Task> tasks, const Place& place);
  // As add_job, but a repeated name becomes "name#2", "name#3" and so on, and is audited.
  JobId add_job_renaming(Job&& job, std::span<const Task> tasks, const Place& place);
  // As add_job_renaming, for a batch job whose duration, unless it is set, follows from its
  // recorded start and end. Audits times that are missing or contradict each other, and returns
  // nothing if that leaves the job out. One that is still running runs to the trace's last time,
  // and one that is pending gets an estimate. A further run of a job is held until the last ended.
  std::optional<JobId> add_batch_job(Job&& job, std::span<const Task> tasks, const Place& place,
                                     AtTraceEnd state = AtTraceEnd::over);
  // As add_batch_job, with an instance on each of `nodes` different nodes. If they are not known,
  // which 0 stands for, the job is known by its totals.
  std::optional<JobId> add_on_nodes(Job&& job, const Resources& total, std::int64_t nodes,
                                    const Place& place, AtTraceEnd state);
  // As add_batch_job, for a job of which only the total request is known. Without even that, a
  // replay leaves the job out, and an analysis keeps it as asking for nothing.
  std::optional<JobId> add_totals(Job&& job, const std::optional<Resources>& total,
                                  const Place& place, AtTraceEnd state = AtTraceEnd::over);
  std::optional<JobId> find_job(std::string_view name) const;

  // Of the job that was added last, if it is pending: so many like jobs must run before it, in
  // turn.
  void wait_for_turn(std::int64_t turn);
  // Of the job that was added last, if it is running: it has not run for this long since its start.
  void note_pause(Time pause);

  Usage& usage(JobId job);
  Detail& detail(JobId job);

  void count_rows(std::int64_t rows = 1) { trace_.audit.rows_read += rows; }
  // Moves to the table's next row, and counts it.
  bool next_row(Table& table) {
    if (!table.next()) return false;
    count_rows();
    return true;
  }

  // Each cause gives one warning, with its count and its first place.
  void repair(const Cause& cause, const Place& place, std::int64_t rows = 1) {
    tally({cause, false, place, rows});
  }
  void leave_out(const Cause& cause, const Place& place, std::int64_t rows = 1) {
    tally({cause, true, place, rows});
  }
  void warn(std::string line) { trace_.warnings.push_back(std::move(line)); }

  // For traces that do not say when jobs were submitted.
  void lose_submit_times() { has_submit_times_ = false; }

  // For a job whose instants were written as dates like `sample`. If that names no zone, they move
  // from the scenario's zone to UTC. Warns of a change of the clocks that is left unexplained.
  void settle_dates(Job& job, std::string_view sample, const Place& place, Time suspended = 0);
  // Likewise for one date.
  Time settled(const Cell& date) const;

  // For traces with dates: shifts every instant so that the earliest submission is time 0. Local
  // time is `zone` ahead of the trace's, unless the scenario names a zone.
  void start_at_first_submission(Time zone = 0);
  // For traces that keep their own time 0.
  void set_origin(Time local_unix_time_of_0) { trace_.origin = local_unix_time_of_0; }

  // Throws InputError if there are no jobs.
  Trace finish(std::string_view input_name) &&;
  // All that a reader without jobs has to give. The warnings follow those that are there.
  void hand_over(Audit& audit, std::vector<std::string>& warnings) &&;

 private:
  struct Tally {
    Cause cause;
    bool left_out;
    Place first;
    std::int64_t rows;
  };

  // Takes `job` unless its name is taken, and then returns the job that has the name.
  std::optional<JobId> add_or_find_namesake(Job& job, std::span<const Task> tasks,
                                            const Place& place);
  JobId last_job() const { return static_cast<JobId>(places_.size() - 1); }
  void hold_for_earlier_run(JobId first);
  void run_to_trace_end();
  void close_audit();
  void tally(const Tally& more);

  Purpose purpose_;
  bool has_submit_times_ = true;
  Trace trace_;
  bool has_clock_warning_ = false;
  std::vector<std::pair<JobId, Time>> still_running_;  // each with its pauses
  std::vector<PendingJob> pending_;
  std::vector<Task> tasks_;    // room for those of one job
  std::vector<Place> places_;  // by job
  HashIndex by_name_;
  std::unordered_map<JobId, std::int64_t> repeats_;
  std::vector<Tally> tallies_;
};

}  // namespace berth
