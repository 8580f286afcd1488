// The Standard Workload Format of the Parallel Workloads Archive: a line of 18 numbers for each
// job.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <fmt/core.h>

#include "io/files/chunk.hpp"
#include "io/values/date.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/notation.hpp"

namespace berth {
namespace {

enum Field : std::uint8_t {
  number,
  submit,
  wait,
  run_time,
  processors,
  cpu_time,
  memory_used,
  processors_requested,
  time_requested,
  memory_requested,
  status,
  user,
  group,
  executable,
  queue,
  partition,
  preceding_job,
  think_time
};

constexpr std::size_t kFields = 18;
constexpr std::array<std::string_view, kFields> kFieldNames{
    "1, job number",     "2, submit time",       "3, wait",        "4, run time",
    "5, processors",     "6, CPU time",          "7, memory used", "8, processors requested",
    "9, time requested", "10, memory requested", "11, status",     "12, user",
    "13, group",         "14, executable",       "15, queue",      "16, partition",
    "17, preceding job", "18, think time"};

constexpr std::array<std::string_view, 6> kStatuses{
    "failed", "completed", "partial", "partial_completed", "partial_failed", "cancelled"};

constexpr Cause kNoProcessors{"no_processors", "fields 5 and 8 are both unknown"};
constexpr Cause kPartialRun{"partial_run", "an earlier line sums up the job that it is a part of"};
constexpr Cause kStartsTooSoon{
    "starts_before_preceding_job",
    "the job's wait ends before its preceding job and think time do, so the wait was dropped"};

bool is_job(std::string_view line) {
  line = trimmed(line);
  return !line.empty() && line.front() != ';';
}

class SwfRecord {
 public:
  SwfRecord(std::string_view line, const Place& place) : line_(line), place_(&place) {
    std::size_t edges = 0;
    unsigned in_field = 0;
    Chunk::for_each(line, [&](std::size_t at, const Chunk& chunk) {
      if (edges > 2 * kFields) return;
      const unsigned filled = chunk.at_most(' ') ^ chunk.all();
      const unsigned before = filled << 1U | std::exchange(in_field, filled >> (Chunk::kSize - 1));
      for (unsigned changes = (filled ^ before) & chunk.all(); changes != 0; changes &= changes - 1)
        edges_[edges++] = static_cast<std::uint32_t>(at) + std::countr_zero(changes);
    });
    edges_[edges] = static_cast<std::uint32_t>(line.size());
    size_ = (edges + 1) / 2;
  }

  // Stops counting once there are too many.
  std::size_t size() const { return size_; }
  bool all_numbers() const {
    for (std::size_t field = 0; field < kFields; ++field) {
      if (!parse_number(text_of(field))) return false;
    }
    return true;
  }

  // Missing where the file has -1.
  [[gnu::always_inline]] Cell operator[](Field field) const {
    const std::string_view text = text_of(field);
    const bool is_unknown = text.front() == '-' && (text == "-1" || parse_number(text) == -1);
    return {is_unknown ? std::string_view() : text, kFieldNames[field], *place_};
  }

 private:
  std::string_view text_of(std::size_t field) const {
    return {line_.begin() + edges_[2 * field], line_.begin() + edges_[2 * field + 1]};
  }

  std::string_view line_;
  const Place* place_;
  std::array<std::uint32_t, 2 * kFields + Chunk::kSize + 1> edges_{};
  std::size_t size_ = 0;
};

bool is_swf(const Member& member) {
  if (member.file_name().ends_with(".swf")) return true;
  LineReader lines(stream_of(member.head), member.name);
  while (const auto line = lines.next()) {
    if (!is_job(*line)) continue;
    const SwfRecord record(*line, lines.place());
    return record.size() == kFields && record.all_numbers();
  }
  return false;
}

// The value of the comment "; KEY: VALUE" at the top of the file.
std::string header_value(const Member& member, std::string_view key) {
  LineReader lines(stream_of(member.head), member.name);
  for (auto line = lines.next(); line && !is_job(*line); line = lines.next()) {
    const auto [name, value] = cut_at(cut_at(*line, ';').second, ':');
    if (trimmed(name) == key) return std::string(trimmed(value));
  }
  return {};
}

// StartTime, like "Sat May 01 00:04:55 JST 2010", is local already, with any summer time.
std::optional<Time> local_origin(const Member& member) {
  std::vector<std::string> words;
  for_each_piece(header_value(member, "StartTime"), ' ',
                 [&](std::string_view word) { words.emplace_back(word); });
  if (words.size() >= 5) {
    const auto date =
        parse_date(fmt::format("{} {}, {} {}", words[1], words[2], words.back(), words[3]));
    if (const Time* time = std::get_if<Time>(&date)) return *time;
  }
  const double seconds = parse_number(header_value(member, "UnixStartTime")).value_or(0);
  const double local = seconds + parse_number(header_value(member, "TimeZone")).value_or(0);
  if (seconds <= 0 || local < 0 || local > to_seconds(kMaxInputTime)) return std::nullopt;
  return static_cast<Time>(local) * kSecond;
}

// The format gives memory in KiB for each processor.
Unit kib_on_each_of(Amount cpu) {
  return {"KiB for each processor", static_cast<double>(std::max(cpu, kCore)) / kCore / 1024};
}

void read_usage(const SwfRecord& record, Amount cpu, JobId id, TraceBuilder& trace) {
  const Time duration = trace.workload().jobs()[id].duration.value_or(0);
  if (const auto busy = record[cpu_time].optional_time(); busy && duration > 0)
    trace.usage(id).cores = mean_cores(*busy, duration) * static_cast<float>(cpu) / kCore;
  if (const auto memory = record[memory_used].optional_amount(kib_on_each_of(cpu)))
    trace.usage(id).memory_gib = in_gib(*memory);
}

// Until the preceding job has ended in the log, and the think time has passed.
void hold_for_preceding(const SwfRecord& record, Job& job, const Place& place,
                        TraceBuilder& trace) {
  const Cell name = record[preceding_job];
  const std::optional<JobId> id = name.missing() ? std::nullopt : trace.find_job(name.text());
  if (!id) return;
  const Job& before = trace.workload().jobs()[*id];
  const Time end = before.recorded.end.value_or(before.eligible() + before.duration.value_or(0));
  const Time eligible =
      std::min(end + record[think_time].optional_time().value_or(0), kMaxInputTime);
  job.held = std::max<Time>(eligible - job.submit, 0);
  if (job.recorded.start.value_or(eligible) >= eligible) return;
  trace.repair(kStartsTooSoon, place);
  job.recorded.start = job.recorded.end = std::nullopt;
}

void read_job(const SwfRecord& record, const Place& place, TraceBuilder& trace) {
  Workload& workload = trace.workload();
  const auto code = record[status].optional_integer(0, kStatuses.size() - 1);
  const std::string_view outcome = code ? kStatuses[*code] : "";
  if (outcome.starts_with("partial")) {
    const auto first = trace.find_job(record[number].name());
    if (first && !workload.statuses[workload.jobs()[*first].recorded.status].starts_with("partial"))
      return trace.leave_out(kPartialRun, place);
  }
  const Cell cores = record[record[processors].missing() ? processors_requested : processors];
  if (cores.missing()) return trace.leave_out(kNoProcessors, place);
  if (record[submit].missing()) return trace.leave_out(kNoSubmitTime, place);

  const bool has_partition = !record[partition].missing();
  Job job{.name = std::string(record[number].name()),
          .submit = record[submit].time(),
          .duration = record[run_time].optional_time(),
          .time_limit = record[time_requested].optional_time(),
          .recorded = {.status = workload.statuses.intern(outcome)},
          .user = workload.users.intern(record[user].text()),
          .group = workload.groups.intern(record[executable].text()),
          .team = workload.teams.intern(record[group].text()),
          .partition = workload.partitions.intern(record[has_partition ? partition : queue].text()),
          .qos = has_partition ? workload.qos_levels.intern(record[queue].text()) : kNoName,
          .totals_only = true};
  // The wait of a job that was cancelled in the queue ends at no start.
  if (const auto waited = record[wait].optional_time();
      waited && (job.duration || outcome != "cancelled")) {
    job.recorded.start = job.submit + *waited;
    if (job.duration) job.recorded.end = *job.recorded.start + *job.duration;
  }
  hold_for_preceding(record, job, place, trace);

  const Amount cpu = cores.amount(kInCores);
  const Amount memory = record[memory_requested].optional_amount(kib_on_each_of(cpu)).value_or(0);
  const Task task{.shape = workload.intern({.request = {.cpu = cpu, .memory = memory}})};
  if (const auto id = trace.add_batch_job(std::move(job), {&task, 1}, place))
    read_usage(record, cpu, *id, trace);
}

void read_swf(const Reading& reading, TraceBuilder& trace) {
  const Member& member = reading.only_member();
  reading.refuse_estimate_column(member.name);
  const auto most = static_cast<double>(most_rows_worth_reserving());
  const double declared = parse_number(header_value(member, "MaxRecords")).value_or(0);
  trace.reserve(static_cast<std::size_t>(std::clamp(declared, 0.0, most)));
  if (const auto origin = local_origin(member)) trace.set_origin(*origin);

  LineReader lines(member);
  while (const auto line = lines.next()) {
    if (!is_job(*line)) continue;
    const SwfRecord record(*line, lines.place());
    if (record.size() != kFields) {
      lines.place().fail(fmt::format(
          "found too {} fields in {}, expected {} numbers between blanks",
          record.size() < kFields ? "few" : "many", in_quotes(trimmed(*line)), kFields));
    }
    trace.count_rows();
    read_job(record, lines.place(), trace);
  }
}

}  // namespace

Format swf_format() {
  return {.name = "swf",
          .summary = "Standard Workload Format: the logs of the Parallel Workloads Archive",
          .recognises = is_swf,
          .read = read_swf};
}

}  // namespace berth
