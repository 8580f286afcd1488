// Slurm's accounting as `sacct -P` prints it: a row for each job, and one for each of its steps.
#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "workloads/formats/format.hpp"
#include "workloads/formats/logs/sacct_runs.hpp"
#include "workloads/formats/logs/sacct_table.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::sacct {
namespace {

constexpr std::string_view kCommand =
    "TZ=UTC sacct -P --allusers --duplicates --noconvert --starttime=DATE --format=JobID,Cluster,"
    "User,Account,Partition,QOS,Priority,State,Submit,Eligible,Start,End,Elapsed,Suspended,"
    "Timelimit,AllocTRES,ReqTRES,NodeList,NTasks,TotalCPU,TRESUsageInAve,TRESUsageInTot,SubmitLine,"
    "JobName";

constexpr std::int64_t kMaxListedTasks = 500'000;

constexpr Cause kStep{"job_step", "a step runs within its job's allocation"};
constexpr Cause kArrayCutShort{"array_cut_short",
                               "sacct cut the list of tasks short, so only those that it shows "
                               "count; sacct --array lists all"};
constexpr Cause kTooManyTasks{
    "too_many_array_tasks",
    "ranges such as 12_[4-99] may stand for 500,000 tasks in all; sacct --array gives each a row"};

bool is_unset(const Cell& cell) {
  return cell.missing() ||
         std::ranges::any_of(std::array{"Unknown", "UNLIMITED", "Partition_Limit", "INVALID"},
                             [&](auto word) { return equal_ignoring_case(cell.text(), word); });
}

// SLURM_TIME_FORMAT=%s gives Unix seconds.
bool is_unix_time(const Cell& cell) { return std::ranges::all_of(cell.text(), is_digit); }

std::optional<Time> instant(const Cell& cell) {
  if (is_unset(cell)) return std::nullopt;
  return is_unix_time(cell) ? cell.time() : cell.date();
}

// From "CANCELLED by 7" or "Cancelled+".
std::string state_in(std::string_view text) {
  std::string state(text.substr(0, text.find_first_of(" +.")));
  for (char& byte : state)
    byte = is_letter(byte) ? static_cast<char>(lower_case(byte) - 'a' + 'A') : byte;
  return state;
}

// A span as the clock shows it, or else its twin that is a plain number.
struct SpanColumns {
  Column clock;
  Column raw;
  Unit raw_unit;

  bool any() const { return clock.position || raw.position; }
  std::optional<Time> read(const Table& table) const {
    if (!is_unset(table[clock])) return clock_span(table[clock]);
    return is_unset(table[raw]) ? std::nullopt : std::optional(table[raw].time(raw_unit));
  }
};

class SacctReader {
 public:
  SacctReader(const Reading& reading, TraceBuilder& trace)
      : file_(reading.only_member().name),
        text_(as_table(reading.only_member())),
        table_(text_.member, text_.layout),
        trace_(trace),
        workload_(trace.workload()),
        is_replayed_(reading.source.purpose == Purpose::replay),
        shards_per_gpu_(reading.source.shards_per_gpu) {
    if (!id_.position) id_ = table_.optional_column("JobIDRaw");
    if (!id_.position) id_ = table_.column("JobID");
    estimate_ = reading.estimate_column(table_);
    check_columns();
  }

  void read() {
    while (trace_.next_row(table_)) {
      const std::string_view id = table_[id_].name();
      if (!is_digit(id.front())) table_[id_].fail("a job id such as 123, 123_4 or 123.batch");
      if (const auto [job, step] = cut_at(id, '.');
          job == id || job.find('[') != std::string_view::npos) {
        read_job(id);
      } else {
        read_step(job, step);
      }
    }
    std::move(runs_).add_to_trace(shards_per_gpu_, host_lists_);
    trace_.start_at_first_submission();
  }

 private:
  // The builder keeps places for longer than the mended text lives.
  Place place() const { return {file_, table_.place().line}; }

  void check_columns() {
    std::string lacking;
    const auto need = [&](bool present, std::string_view columns) {
      if (!present) lacking.append(lacking.empty() ? "" : "; ").append(columns);
    };
    need(submit_.position || (!is_replayed_ && start_.position), "Submit");
    need(!is_replayed_ || elapsed_.any() || (start_.position && end_.position),
         "Elapsed, or Start and End");
    need(!is_replayed_ || request_.any(), "AllocTRES or NCPUS");
    if (!lacking.empty()) {
      place().fail(fmt::format("{} needs columns that the header lacks: {}. This gives them:\n  {}",
                               is_replayed_ ? "a replay" : "an analysis", lacking, kCommand));
    }
    const auto warn = [&](const char* message) { trace_.warn(place().text() + ": " + message); };
    if (!submit_.position) {
      trace_.lose_submit_times();
      warn("there is no Submit column, so each job counts as submitted at its start");
    }
    if (!request_.has_gpus()) warn("there is no AllocTRES column, so no job has GPUs");
  }

  NameId cluster() { return clusters_.intern(table_[cluster_].text()); }

  void read_step(std::string_view job, std::string_view step) {
    trace_.leave_out(kStep, place());
    if (!steps_.is_measured()) return;
    const std::optional<Time> start = instant(table_[start_]);
    std::optional<Time> elapsed = elapsed_.read(table_);
    if (const std::optional<Time> end = elapsed ? std::nullopt : instant(table_[end_]);
        start && end)
      elapsed = std::max<Time>(*end - *start, 0);
    steps_.keep(key_of(cluster(), job), step, start, elapsed);
  }

  // A job that is cancelled in the queue is given the moment of that as its start.
  bool never_ran(std::string_view status, const Job& job) const {
    if (state_of(status) == AtTraceEnd::pending) return true;
    if (nodes_.position) return table_[nodes_].as_written() == "None assigned";
    const bool took_no_time = job.duration
                                  ? job.duration == 0
                                  : job.recorded.start && job.recorded.start == job.recorded.end;
    return status == "CANCELLED" && took_no_time;
  }

  // Reads the dates, and moves them to UTC. Returns false if there is none to submit the job at.
  bool read_dates(Run& run) {
    Job& job = run.job;
    run.written = {instant(table_[start_]), instant(table_[end_])};
    job.recorded.start = run.written.start;
    job.recorded.end = run.written.end;
    const Cell first = table_[submit_.position ? submit_ : run.written.start ? start_ : end_];
    const std::optional<Time> submit = instant(first);
    if (!submit) return false;
    job.submit = *submit;
    const Cell eligible = table_[eligible_];
    run.is_eligible = eligible.as_written().empty() || !is_unset(eligible);
    job.held = instant(eligible).value_or(*submit) - *submit;
    // Unlike the two dates, Elapsed is not misled by a suspension or a change of the clocks.
    job.duration = elapsed_.read(table_);
    if (!is_unix_time(first)) trace_.settle_dates(job, first.text(), place(), suspended());
    return true;
  }

  Time suspended() const {
    return is_unset(table_[suspended_]) ? 0 : clock_span(table_[suspended_]);
  }

  AtTraceEnd settle_state(std::string_view status, Run& run) {
    Job& job = run.job;
    std::optional<Time>& start = job.recorded.start;
    std::optional<Time>& end = job.recorded.end;
    if (never_ran(status, job) || (start_.position && !start)) {
      start = job.duration = std::nullopt;
      if (state_of(status) == AtTraceEnd::pending) end.reset();
      if (end && !run.is_eligible) job.held = *end - job.submit;
      const bool is_pending =
          status.empty() ? end_.position && !end : state_of(status) == AtTraceEnd::pending;
      return is_pending ? AtTraceEnd::pending : AtTraceEnd::over;
    }
    if (!job.duration && start && end && *end >= *start)
      job.duration = std::max<Time>(*end - *start - suspended(), 0);
    if (!start && end && job.duration) start = *end - *job.duration - suspended();
    const bool is_running =
        status.empty() ? end_.position.has_value() : state_of(status) == AtTraceEnd::running;
    if (start && !end && is_running) return AtTraceEnd::running;
    if (start && !end && job.duration) end = *start + *job.duration + suspended();
    return AtTraceEnd::over;
  }

  void read_job(std::string_view id) {
    const std::string status = state_in(table_[state_].text());
    // A job that has not started lists each partition that would do.
    const std::string_view partition = cut_at(table_[partition_].text(), ',').first;
    const std::int64_t component =
        table_[id_].part(cut_at(id, '+').second).optional_integer().value_or(0);
    Run run{.job = {.name = std::string(id),
                    .time_limit = limit_.read(table_),
                    .estimate = table_[estimate_].optional_time(),
                    .recorded = {.status = workload_.statuses.intern(status)},
                    .role = workload_.roles.intern(partition),
                    .user = workload_.users.intern(table_[user_].text()),
                    .group = workload_.groups.intern(table_[job_name_].text()),
                    .team = workload_.teams.intern(table_[account_].text()),
                    .partition = workload_.partitions.intern(partition),
                    .qos = workload_.qos_levels.intern(table_[qos_].text()),
                    .priority = slurm_priority_in(table_[priority_])},
            .request = request_.read(component, workload_.selectors),
            .place = place(),
            .cpu_time = is_unset(table_[cpu_time_]) ? 0 : clock_span(table_[cpu_time_]),
            .cluster = cluster()};
    run.job.recorded.gpu_model = run.request.gpu_type;
    if (!read_dates(run)) return trace_.leave_out(kNoSubmitTime, place());
    run.state = settle_state(status, run);
    if (run.job.recorded.start) run.hosts = host_lists_.intern(table_[nodes_].text());
    if (id.find("_[") == std::string_view::npos) return runs_.keep(std::move(run));
    keep_array(run);
  }

  // A row such as 12_[4-99%2] stands for each of those tasks, of which two may run at once.
  void keep_array(const Run& row) {
    const auto [array, list] = cut_at(row.job.name, '[');
    const std::vector<IndexRange> ranges = index_ranges(list);
    const std::int64_t count = count_of(ranges);
    if (count == 0) table_[id_].fail("an array's tasks, such as 123_[4-99]");
    if (list.find("...") != std::string_view::npos || !list.ends_with(']'))
      trace_.repair(kArrayCutShort, place());
    const std::string key = key_of(row.cluster, array);
    if (row.state == AtTraceEnd::pending) pending_arrays_.insert(key);
    if (is_replayed_ && !row.job.duration && !row.job.recorded.start &&
        !pending_arrays_.contains(key))
      return trace_.leave_out(kNeverStarted, place(), count);
    if (count > kMaxListedTasks - listed_tasks_)
      return trace_.leave_out(kTooManyTasks, place(), count);
    listed_tasks_ += count;

    const std::vector<IndexRange> throttle = index_ranges(cut_at(list, '%').second);
    const std::int64_t at_once =
        throttle.empty() || throttle[0].first == 0 ? count : throttle[0].first;
    std::int64_t position = 0;
    for (const auto& [first, last, step] : ranges) {
      for (std::int64_t index = first; index <= last; index += step) {
        Run task = row;
        task.job.name = fmt::format("{}{}", array, index);
        task.turn = static_cast<std::int32_t>(position++ / at_once);
        runs_.keep(std::move(task));
      }
    }
  }

  std::string_view file_;
  Text text_;
  Table table_;
  TraceBuilder& trace_;
  Workload& workload_;
  bool is_replayed_;
  std::optional<std::int64_t> shards_per_gpu_;

  Column id_ = table_.optional_column("JobID");
  Column cluster_ = table_.optional_column("Cluster");
  Column job_name_ = table_.optional_column("JobName");
  Column user_ = table_.optional_column("User");
  Column account_ = table_.optional_column("Account");
  Column partition_ = table_.optional_column("Partition");
  Column qos_ = table_.optional_column("QOS");
  Column priority_ = table_.optional_column("Priority");
  Column state_ = table_.optional_column("State");
  Column submit_ = table_.optional_column("Submit");
  Column eligible_ = table_.optional_column("Eligible");
  Column start_ = table_.optional_column("Start");
  Column end_ = table_.optional_column("End");
  Column suspended_ = table_.optional_column("Suspended");
  Column nodes_ = table_.optional_column("NodeList");
  Column cpu_time_ = table_.optional_column("TotalCPU");
  Column estimate_;
  SpanColumns elapsed_{table_.optional_column("Elapsed"), table_.optional_column("ElapsedRaw"),
                       kInSeconds};
  SpanColumns limit_{table_.optional_column("Timelimit"), table_.optional_column("TimelimitRaw"),
                     kInMinutes};
  RequestColumns request_{table_};

  Steps steps_{table_};
  Runs runs_{steps_, trace_};
  NameTable clusters_, host_lists_;
  std::unordered_set<std::string> pending_arrays_;
  std::int64_t listed_tasks_ = 0;
};

}  // namespace
}  // namespace berth::sacct

namespace berth {

Format sacct_format() {
  return {.name = "sacct",
          .summary = "Slurm accounting, as sacct -P prints it",
          .recognises = sacct::recognises,
          .read = [](auto& reading, auto& trace) { sacct::SacctReader(reading, trace).read(); }};
}

}  // namespace berth
