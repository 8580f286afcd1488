// Accounting logs of Torque and PBS, such as Blue Waters': "DATE TIME;TYPE;JOB;key=value ...".
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "io/values/date.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/notation.hpp"

namespace berth {
namespace {

constexpr Cause kOtherRecord{"not_an_end_record", "only a record of type E describes a whole job"};
constexpr Cause kWholeArray{"array_summary", "each job of the array has a record of its own"};
constexpr Cause kNoQueueTime{"no_submit_time", "the record has neither qtime nor ctime"};
constexpr Cause kNoResources{"no_resources", "the record does not say what the job held"};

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

class TorqueRecord {
 public:
  TorqueRecord(std::string_view pairs, const Place& place) : place_(&place) {
    for_each_piece(pairs, ' ', [&](std::string_view pair) { pairs_.push_back(cut_at(pair, '=')); });
  }

  // Missing if the record lacks it.
  Cell operator[](std::string_view key) const {
    const auto pair = std::ranges::find(pairs_, key, &Pair::first);
    return {pair == pairs_.end() ? std::string_view() : pair->second, key, *place_};
  }

  Cell first_of(std::initializer_list<std::string_view> keys) const {
    const auto* key = std::ranges::find_if(keys, [&](auto one) { return !(*this)[one].missing(); });
    return (*this)[key == keys.end() ? *keys.begin() : *key];
  }

 private:
  using Pair = std::pair<std::string_view, std::string_view>;

  const Place* place_;
  std::vector<Pair> pairs_;
};

std::optional<Time> span(const Cell& cell) {
  return cell.missing() ? std::nullopt : std::optional(clock_span(cell));
}

Amount size(const Cell& cell) { return cell.missing() ? 0 : binary_size(cell, kInBytes); }

// Blue Waters' XK nodes have one GPU each.
bool is_xk(std::string_view property) { return property == "xk" || property == "xkhimem"; }

// Like nodes, or chunks in PBS.
struct Part {
  std::int64_t count = 1;
  Resources each{};
};

// From "4:ppn=16:xk", "node7:gpus=2" or "2:ncpus=8:ngpus=4:mem=64gb".
Part part_of(const Cell& text) {
  Part part;
  const std::string_view first = cut_at(text.as_written(), ':').first;
  if (first.find_first_not_of("-0123456789") == std::string_view::npos)
    part.count = text.part(first).integer(0, kMaxInstancesPerJob);
  for_each_piece(text.as_written(), ':', [&](std::string_view property) {
    const auto [key, value] = cut_at(property, '=');
    if (is_xk(property)) part.each.gpu = std::max(part.each.gpu, kWholeGpu);
    if (value.empty()) return;
    if (key == "ppn" || key == "ncpus") part.each.cpu = text.part(value).amount(kInCores);
    if (key == "gpus" || key == "gpu" || key == "ngpus")
      part.each.gpu = text.part(value).amount(kInGpus);
    if (key == "mem") part.each.memory = size(text.part(value));
  });
  return part;
}

std::vector<Part> parts_of(const TorqueRecord& record) {
  Cell list =
      record.first_of({"Resource_List.select", "Resource_List.nodes", "Resource_List.neednodes"});
  // Some sites put the whole request where the count of nodes belongs.
  if (const Cell count = record["Resource_List.nodect"];
      list.missing() && count.text().find(':') != std::string_view::npos)
    list = count;
  std::vector<Part> parts;
  for_each_piece(list.text(), '+', [&](std::string_view text) {
    if (const Part part = part_of(list.part(text)); part.count > 0) parts.push_back(part);
  });
  if (is_xk(record["Resource_List.feature"].text())) {
    for (Part& part : parts) part.each.gpu = std::max(part.each.gpu, kWholeGpu);
  }
  return parts;
}

// The cores in "a/0-3,8+b/0*13".
Amount cores_on_hosts(const Cell& hosts) {
  constexpr std::int64_t kMost = 1'000'000;
  std::int64_t cores = 0;
  for_each_piece(hosts.text(), '+', [&](std::string_view host) {
    for_each_piece(cut_at(host, '/').second, ',', [&](std::string_view slots) {
      const auto [range, width] = cut_at(slots, '*');
      const auto [first, last] = cut_at(range, '-');
      const std::int64_t from = hosts.part(first).integer(0, kMost);
      cores += (hosts.part(last).optional_integer(from, kMost).value_or(from) - from + 1) *
               hosts.part(width).optional_integer(0, kMost).value_or(1);
    });
  });
  return times(kCore, cores, hosts);
}

// What is asked for the job as a whole.
Resources totals_of(const TorqueRecord& record) {
  const Cell cpus =
      record.first_of({"Resource_List.ncpus", "Resource_List.procs", "Resource_List.mppwidth"});
  const Cell gpus =
      record.first_of({"Resource_List.ngpus", "Resource_List.gpus", "Resource_List.gpu"});
  return {.cpu = cpus.optional_amount(kInCores).value_or(0),
          .memory = size(record["Resource_List.mem"]),
          .gpu = gpus.optional_amount(kInGpus).value_or(0)};
}

// What no part asks for itself is shared out evenly from the job's totals.
std::vector<Part> with_shares(std::vector<Part> parts, const Resources& total) {
  std::int64_t nodes = 0;
  for (const Part& part : parts) nodes += part.count;
  for (const Resource resource : kResources) {
    if (std::ranges::any_of(parts, [&](const Part& part) { return part.each[resource] > 0; }))
      continue;
    const Amount grain = Resources{kCore, 1, 1, kWholeGpu, 1}[resource];
    const Amount grains = (total[resource] + grain - 1) / grain;
    std::int64_t spare = grains % nodes;
    std::vector<Part> shared;
    for (Part part : parts) {
      const std::int64_t larger = std::min(spare, part.count);
      spare -= larger;
      part.each[resource] = (grains / nodes + 1) * grain;
      if (larger > 0) shared.push_back({larger, part.each});
      part.each[resource] -= grain;
      if (larger < part.count) shared.push_back({part.count - larger, part.each});
    }
    parts = std::move(shared);
  }
  return parts;
}

// Nothing if the record names no resource.
std::vector<Task> tasks_of(const TorqueRecord& record, Job& job, Workload& workload) {
  Resources total = totals_of(record);
  std::vector<Part> parts = parts_of(record);
  job.totals_only = parts.empty();
  if (job.totals_only) {
    if (total.cpu == 0) total.cpu = cores_on_hosts(record["exec_host"]);
    if (total == Resources()) return {};
    parts.emplace_back();
  }
  const Cell per_core = record["Resource_List.pmem"];
  std::vector<Task> tasks;
  for (auto [count, each] : with_shares(std::move(parts), total)) {
    each.cpu = std::max(each.cpu, kCore);
    if (each.memory == 0) each.memory = times(size(per_core), each.cpu / kCore, per_core);
    const ShapeId shape = workload.intern({.request = each, .role = job.role});
    tasks.push_back({shape, static_cast<std::int32_t>(count)});
  }
  return tasks;
}

void read_usage(const TorqueRecord& record, JobId id, TraceBuilder& trace) {
  const Job& job = trace.workload().jobs()[id];
  const auto instances = static_cast<float>(trace.workload().instance_count(job));
  const Time duration = job.duration.value_or(0);
  if (const auto busy = span(record["resources_used.cput"]); busy && duration > 0)
    trace.usage(id).cores = mean_cores(*busy, duration) / instances;
  if (const Cell memory = record["resources_used.mem"]; !memory.missing())
    trace.usage(id).peak_memory_gib = in_gib(size(memory)) / instances;
}

void read_job(const Line& line, const Place& place, TraceBuilder& trace) {
  if (line.job.find("[]") != std::string_view::npos) return trace.leave_out(kWholeArray, place);
  const TorqueRecord record(line.pairs, place);
  const std::optional<Time> submit = time_unless_0(record.first_of({"qtime", "ctime"}));
  if (!submit) return trace.leave_out(kNoQueueTime, place);

  Workload& workload = trace.workload();
  Job job{
      .name = std::string(line.job),
      .submit = *submit,
      .time_limit = span(record["Resource_List.walltime"]),
      .recorded = {.start = time_unless_0(record["start"]), .end = time_unless_0(record["end"])},
      .role = workload.roles.intern(record["queue"].text()),
      .user = workload.users.intern(record["user"].text()),
      .group = workload.groups.intern(record["jobname"].text()),
      .team = workload.teams.intern(record.first_of({"account", "group"}).text())};
  if (const auto code = record["Exit_status"].optional_number())
    job.recorded.status = workload.statuses.intern(*code == 0 ? "completed" : "failed");
  const std::vector<Task> tasks = tasks_of(record, job, workload);
  if (tasks.empty()) return trace.leave_out(kNoResources, place);
  if (const auto id = trace.add_batch_job(std::move(job), tasks, place))
    read_usage(record, *id, trace);
}

// How far local time is ahead of UTC, as the record's stamp and its end show it.
std::optional<Time> zone_of(const Line& line, const Place& place) {
  constexpr double kQuarterHour = 15 * kMinute;
  const std::string_view stamp = line.stamp;
  const auto date =
      parse_date(fmt::format("{}/{}{}", stamp.substr(6, 4), stamp.substr(0, 5), stamp.substr(10)));
  const Time* local = std::get_if<Time>(&date);
  const std::optional<Time> end = time_unless_0(TorqueRecord(line.pairs, place)["end"]);
  if (local == nullptr || !end || std::abs(*local - *end) > 15 * kHour) return std::nullopt;
  return std::llround(std::round(static_cast<double>(*local - *end) / kQuarterHour) * kQuarterHour);
}

void read_torque(const Reading& reading, TraceBuilder& trace) {
  reading.refuse_estimate_column(reading.input.name());
  std::optional<Time> zone;
  for (const Member* member : reading.members) {
    LineReader lines(*member);
    while (const auto text = lines.next()) {
      if (trimmed(*text).empty()) continue;
      const std::optional<Line> line = as_record(trimmed(*text));
      if (!line) {
        lines.place().fail(fmt::format(
            "found {}, expected a record like 'MM/DD/YYYY HH:MM:SS;E;JOB;key=value ...'",
            in_quotes(*text)));
      }
      trace.count_rows();
      if (line->type == 'E') {
        read_job(*line, lines.place(), trace);
        if (!zone) zone = zone_of(*line, lines.place());
      } else {
        trace.leave_out(kOtherRecord, lines.place());
      }
    }
  }
  trace.start_at_first_submission(zone.value_or(0));
}

}  // namespace

Format torque_format() {
  return {.name = "torque",
          .summary = "Torque and PBS accounting logs, such as those of NCSA's Blue Waters",
          .recognises = is_torque,
          .read = read_torque};
}

}  // namespace berth
