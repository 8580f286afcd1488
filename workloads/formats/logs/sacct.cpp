// Slurm's accounting as `sacct -P` prints it: a row for each job, and one for each of its steps.
#include "workloads/formats/logs/sacct.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "workloads/formats/format.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::sacct {
namespace {

constexpr std::string_view kCommand =
    "sacct -P --allusers --duplicates --starttime=DATE --format=JobID,User,Account,Partition,"
    "State,Submit,Start,End,Elapsed,Timelimit,AllocTRES,ReqTRES,NodeList,JobName";

constexpr Cause kStep{"job_step", "a step runs within its job's allocation"};
constexpr Cause kListedAgain{"listed_again", "a later row gives the same run of the same job"};

bool is_unset(const Cell& cell) {
  return cell.missing() ||
         std::ranges::any_of(std::array{"Unknown", "UNLIMITED", "Partition_Limit", "INVALID"},
                             [&](auto word) { return equal_ignoring_case(cell.text(), word); });
}

// SLURM_TIME_FORMAT=%s gives Unix seconds.
std::optional<Time> instant(const Cell& cell) {
  if (is_unset(cell)) return std::nullopt;
  return std::ranges::all_of(cell.text(), is_digit) ? cell.time() : cell.date();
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

// One time that a job was queued. A job that was requeued has several.
struct Run {
  Job job;
  Task task;
  Place place;
  AtTraceEnd state;
  Time cpu_time;  // 0 if it is not known
};

class SacctReader {
 public:
  SacctReader(const Reading& reading, TraceBuilder& trace)
      : file_(reading.only_member().name),
        text_(as_table(reading.only_member())),
        table_(text_.member, text_.layout),
        trace_(trace),
        workload_(trace.workload()) {
    if (!id_.position) id_ = table_.optional_column("JobIDRaw");
    if (!id_.position) id_ = table_.column("JobID");
    estimate_ = reading.estimate_column(table_);
    check_columns(reading.source.purpose);
  }

  void read() {
    while (trace_.next_row(table_)) {
      const std::string_view id = table_[id_].name();
      if (!is_digit(id.front())) table_[id_].fail("a job id such as 123, 123_4 or 123.batch");
      if (id.find('.') == std::string_view::npos) {
        read_job(id);
      } else {
        read_step(cut_at(id, '.').first);
      }
    }
    trace_.reserve(runs_.size());
    for (Run& run : runs_) add(std::move(run));
    trace_.start_at_first_submission();
  }

 private:
  // The builder keeps places for longer than the mended text lives.
  Place place() const { return {file_, table_.place().line}; }

  void check_columns(Purpose purpose) {
    std::string lacking;
    const auto need = [&](bool present, std::string_view columns) {
      if (!present) lacking.append(lacking.empty() ? "" : "; ").append(columns);
    };
    const bool is_replayed = purpose == Purpose::replay;
    need(submit_.position || (!is_replayed && start_.position), "Submit");
    need(!is_replayed || elapsed_.any() || (start_.position && end_.position),
         "Elapsed, or Start and End");
    need(!is_replayed || request_.any(), "AllocTRES or NCPUS");
    if (!lacking.empty()) {
      place().fail(fmt::format("{} needs columns that the header lacks: {}. This gives them:\n  {}",
                               is_replayed ? "a replay" : "an analysis", lacking, kCommand));
    }
    const auto warn = [&](const char* message) { trace_.warn(place().text() + ": " + message); };
    if (!submit_.position) {
      trace_.lose_submit_times();
      warn("there is no Submit column, so each job counts as submitted at its start");
    }
    if (!request_.has_gpus()) warn("there is no AllocTRES column, so no job has GPUs");
  }

  void read_step(std::string_view job) {
    trace_.leave_out(kStep, place());
    const Cell total = tres_value(table_[usage_], "mem");
    const Cell largest_task = table_[max_rss_];
    if (total.missing() && largest_task.missing()) return;
    const Amount memory = total.missing()
                              ? times(binary_size(largest_task, kInBytes),
                                      table_[tasks_].optional_integer().value_or(1), largest_task)
                              : binary_size(total, kInBytes);
    Amount& peak = peak_memory_[std::string(job)];
    peak = std::max(peak, memory);
  }

  // A job that is cancelled in the queue is given the moment of that as its start.
  bool never_ran(std::string_view status, const Job& job) const {
    if (status == "PENDING") return true;
    if (nodes_.position) return table_[nodes_].as_written() == "None assigned";
    return status == "CANCELLED" && job.duration == 0;
  }

  AtTraceEnd read_times(std::string_view status, Job& job) const {
    std::optional<Time>& start = job.recorded.start = instant(table_[start_]);
    std::optional<Time>& end = job.recorded.end = instant(table_[end_]);
    // Unlike the two dates, Elapsed is not misled by a suspension or a change of the clocks.
    job.duration = elapsed_.read(table_);
    if (!job.duration && start && end && *end >= *start) job.duration = *end - *start;
    if (never_ran(status, job) || (start_.position && !start)) {
      start = job.duration = std::nullopt;
      return AtTraceEnd::over;
    }
    if (!start && end && job.duration) start = *end - *job.duration;
    const bool is_running =
        status.empty() ? end_.position.has_value() : state_of(status) == AtTraceEnd::running;
    if (start && !end && is_running) {
      job.duration.reset();
      return AtTraceEnd::running;
    }
    if (start && !end && job.duration) end = *start + *job.duration;
    return AtTraceEnd::over;
  }

  void read_job(std::string_view id) {
    const std::string_view status = cut_at(table_[state_].text(), ' ').first;  // "CANCELLED by 7"
    const Request request = request_.read();
    Job job{.name = std::string(id),
            .time_limit = limit_.read(table_),
            .estimate = table_[estimate_].optional_time(),
            .recorded = {.status = workload_.statuses.intern(status),
                         .gpu_model = workload_.selectors.intern(request.gpu_model)},
            .role = workload_.roles.intern(table_[partition_].text()),
            .user = workload_.users.intern(table_[user_].text()),
            .group = workload_.groups.intern(table_[job_name_].text()),
            .team = workload_.teams.intern(table_[account_].text()),
            .priority = slurm_priority_in(table_[priority_])};
    const AtTraceEnd state = read_times(status, job);
    const std::optional<Time> last_seen =
        job.recorded.start ? job.recorded.start : job.recorded.end;
    const std::optional<Time> submit = submit_.position ? instant(table_[submit_]) : last_seen;
    if (!submit) return trace_.leave_out(kNoSubmitTime, place());
    job.submit = *submit;

    const Task task = task_for(request, job);
    const Time cpu_time = is_unset(table_[cpu_time_]) ? 0 : clock_span(table_[cpu_time_]);
    keep({std::move(job), task, place(), state, cpu_time});
  }

  Task task_for(const Request& request, Job& job) {
    const auto& [total, nodes, model] = request;
    job.totals_only = total.gpu == 0 || nodes == 0 || total.gpu % (nodes * kWholeGpu) != 0 ||
                      total.cpu % (nodes * kCore) != 0 || total.memory % nodes != 0;
    const std::int64_t count = job.totals_only ? 1 : nodes;
    const Resources each{
        .cpu = total.cpu / count, .memory = total.memory / count, .gpu = total.gpu / count};
    return {workload_.intern({.request = each, .role = job.role}),
            static_cast<std::int32_t>(count)};
  }

  // Exports of adjoining periods both list the jobs that span them, and the later knows more.
  void keep(Run run) {
    const auto [entry, is_new] =
        run_at_.try_emplace(fmt::format("{} {} {} {}", table_[cluster_].text(), run.job.name,
                                        run.job.submit, run.job.recorded.start.value_or(0)),
                            runs_.size());
    if (is_new) return runs_.push_back(std::move(run));
    trace_.leave_out(kListedAgain, runs_[entry->second].place);
    runs_[entry->second] = std::move(run);
  }

  void add(Run run) {
    const auto peak = peak_memory_.find(run.job.name);
    const Time duration = run.job.duration.value_or(0);
    const auto id = trace_.add_batch_job(std::move(run.job), {&run.task, 1}, run.place, run.state);
    if (!id || duration == 0) return;
    const auto instances = static_cast<float>(run.task.count);
    if (run.cpu_time > 0) trace_.usage(*id).cores = mean_cores(run.cpu_time, duration) / instances;
    if (peak != peak_memory_.end())
      trace_.usage(*id).peak_memory_gib = in_gib(peak->second) / instances;
  }

  std::string_view file_;
  Text text_;
  Table table_;
  TraceBuilder& trace_;
  Workload& workload_;

  Column id_ = table_.optional_column("JobID");
  Column cluster_ = table_.optional_column("Cluster");
  Column job_name_ = table_.optional_column("JobName");
  Column user_ = table_.optional_column("User");
  Column account_ = table_.optional_column("Account");
  Column partition_ = table_.optional_column("Partition");
  Column priority_ = table_.optional_column("Priority");
  Column state_ = table_.optional_column("State");
  Column submit_ = table_.optional_column("Submit");
  Column start_ = table_.optional_column("Start");
  Column end_ = table_.optional_column("End");
  Column nodes_ = table_.optional_column("NodeList");
  Column cpu_time_ = table_.optional_column("TotalCPU");
  Column usage_ = table_.optional_column("TRESUsageInTot");
  Column max_rss_ = table_.optional_column("MaxRSS");
  Column tasks_ = table_.optional_column("NTasks");
  Column estimate_;
  SpanColumns elapsed_{table_.optional_column("Elapsed"), table_.optional_column("ElapsedRaw"),
                       kInSeconds};
  SpanColumns limit_{table_.optional_column("Timelimit"), table_.optional_column("TimelimitRaw"),
                     kInMinutes};
  RequestColumns request_{table_};

  std::vector<Run> runs_;
  std::unordered_map<std::string, std::size_t> run_at_;
  std::unordered_map<std::string, Amount> peak_memory_;  // of any step, by job id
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
