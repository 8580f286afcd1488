// Accounting logs of Torque and PBS, such as Blue Waters': "DATE TIME;TYPE;JOB;key=value ...".
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "io/values/date.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/instances.hpp"
#include "workloads/formats/logs/torque_record.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::torque {
namespace {

constexpr Cause kOtherRecord{"not_an_end_record",
                             "another record tells more of the job, or it is about no job"};
constexpr Cause kWholeArray{"array_summary", "each job of the array has a record of its own"};
constexpr Cause kNoQueueTime{"no_submit_time", "the record has neither qtime nor ctime"};
constexpr Cause kNoResources{"no_resources", "the record does not say what the job asked for"};
constexpr Cause kSameRun{"listed_again", "an earlier record gives the same run of the same job"};
constexpr Cause kEndIsLost{"no_end_time",
                           "the log goes on long past the job's time limit, and has no end for it"};

// Prologues and epilogues hold the nodes too, and walltime does not count them.
constexpr Time kShortestSuspension = 5 * kMinute;

struct Line {
  std::string_view stamp;  // local time
  char type;
  std::string_view job;
  std::string_view pairs;
};

std::optional<Line> as_record(std::string_view text) {
  constexpr std::string_view kPattern = "00/00/0000 00:00:00;";
  const auto fits = [](char wanted, char byte) {
    return wanted == '0' ? is_digit(byte) : wanted == byte;
  };
  if (!std::ranges::equal(kPattern, text.substr(0, kPattern.size()), fits)) return std::nullopt;
  const auto [type, rest] = cut_at(text.substr(kPattern.size()), ';');
  const auto [job, pairs] = cut_at(rest, ';');
  if (type.size() != 1 || job.empty()) return std::nullopt;
  return Line{text.substr(0, kPattern.size() - 1), type.front(), job, pairs};
}

bool is_torque(const Member& member) {
  bool found = false;
  for_each_piece(member.head, '\n',
                 [&](std::string_view line) { found = found || as_record(trimmed(line)); });
  return found;
}

// On the server's clock.
Time time_of(const Line& line, const Place& place) {
  auto date = std::to_array("YYYY/MM/DD HH:MM:SS");
  line.stamp.copy(date.data(), 4, 6);
  line.stamp.copy(&date[5], 5, 0);
  line.stamp.copy(&date[11], 8, 11);
  const auto parsed = parse_date(date.data());
  if (const Time* time = std::get_if<Time>(&parsed))
    return std::clamp<Time>(*time, 0, kMaxInputTime);
  place.fail(fmt::format("found the date {}, expected MM/DD/YYYY HH:MM:SS", in_quotes(line.stamp)));
}

std::optional<Time> span(const Cell& cell) {
  return cell.missing() ? std::nullopt : std::optional(clock_span(cell));
}

// A job that is queued or running, by the last record that says so.
struct OpenJob {
  std::string pairs{};
  Place place{};
  Time since = 0;  // by the stamps, like the next
  std::optional<Time> suspended_at{};
  Time paused = 0;
  bool is_running = false;
  bool is_counted = false;  // its record has given a run, or the audit has it

  Time paused_until(Time now) const { return paused + now - suspended_at.value_or(now); }
};

// The runs of a job that have been read.
struct PastRuns {
  Time stamp = 0;  // of the latest
  std::set<std::optional<Time>> starts{};
};

class TorqueReader {
 public:
  explicit TorqueReader(TraceBuilder& trace) : trace_(trace), workload_(trace.workload()) {}

  void read(const Member& member) {
    LineReader lines(member);
    while (const auto text = lines.next()) {
      if (trimmed(*text).empty()) continue;
      const std::optional<Line> line = as_record(trimmed(*text));
      if (!line) {
        lines.place().fail(fmt::format(
            "found {}, expected a record like 'MM/DD/YYYY HH:MM:SS;E;JOB;key=value ...'",
            in_quotes(*text)));
      }
      trace_.count_rows();
      read_record(*line, lines.place());
    }
  }

  void finish() {
    std::vector<std::pair<Time, std::string>> names;
    names.reserve(open_.size());
    for (const auto& [name, job] : open_) names.emplace_back(job.since, name);
    std::ranges::sort(names);
    for (const auto& [since, name] : names) add_unfinished(name, open_.at(name));
    trace_.start_at_first_submission(zone_.value_or(0));
  }

 private:
  void read_record(const Line& line, const Place& place) {
    const Time now = time_of(line, place);
    latest_ = std::max(latest_, now);
    if (line.job.find("[]") != std::string_view::npos)
      return trace_.leave_out(line.type == 'E' ? kWholeArray : kOtherRecord, place);
    const std::string name(line.job);
    if (line.type == 'E') return read_end(name, Record(line.pairs, place), place, now);
    if (line.type == 'R') return read_rerun(name, line.pairs, place, now);
    if (line.type == 'Q' || line.type == 'S')
      return open(name, {std::string(line.pairs), place, now, {}, 0, line.type == 'S'});

    trace_.leave_out(kOtherRecord, place);
    const auto found = open_.find(name);
    if (found == open_.end()) return;
    OpenJob& job = found->second;
    if (line.type == 'z' && !job.suspended_at) job.suspended_at = now;
    if (line.type == 'r') {
      job.paused = job.paused_until(now);
      job.suspended_at.reset();
    }
    // Deleted, aborted, or moved to another server. A job that ran gets a record of its end.
    if (!job.is_running && (line.type == 'D' || line.type == 'A' || line.type == 'M')) {
      past_[name].stamp = now;
      close(name);
    }
  }

  // Logs that were joined may be out of order, or overlap.
  void open(const std::string& name, OpenJob job) {
    const auto last = past_.find(name);
    const auto known = open_.find(name);
    const bool is_old = known != open_.end()
                            ? job.since < known->second.since
                            : last != past_.end() && job.since <= last->second.stamp;
    // A server that restarts queues its jobs again, and Torque then names only the queue.
    const bool tells_less =
        known != open_.end() && !job.is_running &&
        (known->second.is_running || job.pairs.find("qtime=") == std::string::npos);
    if (is_old || tells_less) return trace_.leave_out(kOtherRecord, job.place);
    close(name);
    open_.emplace(name, std::move(job));
  }

  void close(const std::string& name) {
    const auto found = open_.find(name);
    if (found == open_.end()) return;
    if (!found->second.is_counted) trace_.leave_out(kOtherRecord, found->second.place);
    open_.erase(found);
  }

  // How far the server's clock is ahead of UTC, as a record's stamp and its own time show it.
  void note_zone(Time stamp, std::optional<Time> utc) {
    constexpr double kQuarterHour = 15 * kMinute;
    if (zone_ || !utc || std::abs(stamp - *utc) > 15 * kHour) return;
    zone_ =
        std::llround(std::round(static_cast<double>(stamp - *utc) / kQuarterHour) * kQuarterHour);
  }

  // Nothing, and an entry in the audit, if the record has no time of submission.
  std::optional<Job> job_of(const std::string& name, const Record& record, const Place& place) {
    std::optional<Time> submit = time_unless_0(record["qtime"]);
    if (!submit) submit = time_unless_0(record["ctime"]);
    if (!submit) {
      trace_.leave_out(kNoQueueTime, place);
      return std::nullopt;
    }
    const std::string_view queue = record["queue"].text();
    return Job{
        .name = name,
        .submit = *submit,
        .held = time_unless_0(record["etime"]).value_or(*submit) - *submit,
        .time_limit = span(record["Resource_List.walltime"]),
        .recorded = {.start = time_unless_0(record["start"]), .end = time_unless_0(record["end"])},
        .role = workload_.roles.intern(queue),
        .user = workload_.users.intern(record["user"].text()),
        .group = workload_.groups.intern(record["jobname"].text()),
        .team = workload_.teams.intern(record.first_of({"account", "group"}).text()),
        .partition = workload_.partitions.intern(queue),
        .qos = workload_.qos_levels.intern(record["Resource_List.qos"].text())};
  }

  std::optional<JobId> add(Job&& job, std::string_view status, const Record& record,
                           const Place& place) {
    job.recorded.status = workload_.statuses.intern(status);
    const std::vector<Task> tasks = tasks_of(record, job, workload_);
    if (!tasks.empty()) return trace_.add_batch_job(std::move(job), tasks, place, state_of(status));
    trace_.leave_out(kNoResources, place);
    return std::nullopt;
  }

  // From a record with a start and an end. It lasted for its walltime if it was suspended.
  void add_run(Job&& job, std::string_view status, const Record& record, const Place& place,
               Time now) {
    const auto& [start, end] = std::tie(job.recorded.start, job.recorded.end);
    const auto known = open_.find(job.name);
    const Time paused = known == open_.end() ? 0 : known->second.paused_until(now);
    PastRuns& past = past_[job.name];
    past.stamp = std::max(now, past.stamp);
    const bool has_started_again = known != open_.end() && known->second.is_running;
    if (!past.starts.insert(start).second && !has_started_again)
      return trace_.leave_out(kSameRun, place);

    if (start && end && *end >= *start) {
      const Time whole = *end - *start;
      const Time walltime = span(record["resources_used.walltime"]).value_or(0);
      const bool was_suspended = walltime > 0 && whole - walltime >= kShortestSuspension;
      job.duration = was_suspended ? walltime : std::clamp<Time>(whole - paused, 0, whole);
    }
    const Time duration = job.duration.value_or(0);
    const std::optional<JobId> id = add(std::move(job), status, record, place);
    Usage used;
    if (const auto busy = span(record["resources_used.cput"]); busy && duration > 0)
      used.cores = mean_cores(*busy, duration);
    if (const Cell memory = record["resources_used.mem"]; !memory.missing())
      used.peak_memory_gib = in_gib(size_in(memory));
    if (id && (used.cores || used.peak_memory_gib))
      trace_.usage(*id) = usage_by_instance(used, workload_, *id);
  }

  void read_end(const std::string& name, const Record& record, const Place& place, Time now) {
    if (std::optional<Job> job = job_of(name, record, place)) {
      note_zone(now, job->recorded.end);
      const std::optional<double> code = record["Exit_status"].optional_number();
      const std::string_view status = !code ? "" : *code == 0 ? "completed" : "failed";
      add_run(std::move(*job), status, record, place, now);
    }
    close(name);
  }

  // PBS describes the run that is given up. Torque does not, and then the record of its start does.
  void read_rerun(const std::string& name, std::string_view pairs, const Place& place, Time now) {
    const auto known = open_.find(name);
    const bool is_whole = !Record(pairs, place)["start"].missing();
    if (!is_whole) trace_.leave_out(kOtherRecord, place);
    if (!is_whole && (known == open_.end() || !known->second.is_running)) return;
    OpenJob queued{is_whole ? std::string(pairs) : known->second.pairs,
                   is_whole ? place : known->second.place, now};
    queued.is_counted = true;
    if (!is_whole) known->second.is_counted = true;

    const Record record(queued.pairs, queued.place);
    const auto last = past_.find(name);
    const bool is_over = last != past_.end() && last->second.stamp >= now;
    if (std::optional<Job> job = job_of(name, record, queued.place)) {
      Recorded& recorded = job->recorded;
      if (recorded.start && !recorded.end && known != open_.end())
        recorded.end = *recorded.start + now - known->second.since;
      add_run(std::move(*job), "requeued", record, queued.place, now);
    }
    close(name);
    if (!is_over) open_.emplace(name, std::move(queued));
  }

  void add_unfinished(const std::string& name, const OpenJob& last) {
    const Record record(last.pairs, last.place);
    // Torque's record of a submission names only the queue.
    if (!last.is_running && record.first_of({"qtime", "ctime"}).missing())
      return trace_.leave_out(kNoResources, last.place);
    std::optional<Job> job = job_of(name, record, last.place);
    if (!job) return;
    job->recorded.end.reset();
    if (!last.is_running) {
      if (!record["depend"].missing() && !time_unless_0(record["etime"]))
        return trace_.leave_out(kNotEligible, last.place);
      job->recorded.start.reset();
      add(std::move(*job), "queued", record, last.place);
      return;
    }
    note_zone(last.since, job->recorded.start);
    const Time ran = std::max<Time>(latest_ - last.since - last.paused_until(latest_), 0);
    if (ran > job->time_limit.value_or(kForever) + kDay)
      return trace_.leave_out(kEndIsLost, last.place);
    job->duration = ran;
    if (add(std::move(*job), last.suspended_at ? "suspended" : "running", record, last.place))
      trace_.repair(kStillRunning, last.place);
  }

  TraceBuilder& trace_;
  Workload& workload_;
  std::unordered_map<std::string, OpenJob> open_;
  std::unordered_map<std::string, PastRuns> past_;
  Time latest_ = 0;  // of the stamps
  std::optional<Time> zone_;
};

void read(const Reading& reading, TraceBuilder& trace) {
  reading.refuse_estimate_column(reading.input.name());
  TorqueReader reader(trace);
  for (const Member* member : reading.members) reader.read(*member);
  reader.finish();
}

}  // namespace
}  // namespace berth::torque

namespace berth {

Format torque_format() {
  return {.name = "torque",
          .summary = "Torque and PBS accounting logs, such as those of NCSA's Blue Waters",
          .recognises = torque::is_torque,
          .read = torque::read};
}

}  // namespace berth
