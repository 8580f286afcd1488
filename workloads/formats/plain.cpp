// berth's own plain table: a row for each job, or for each task of a gang.
#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <utility>

#include <boost/container/small_vector.hpp>
#include <fmt/core.h>

#include "base/error.hpp"
#include "sim/model/fleet.hpp"
#include "workloads/formats/format.hpp"
#include "workloads/formats/instances.hpp"
#include "workloads/formats/notation.hpp"
#include "workloads/formats/plain_table.hpp"

namespace berth::plain {
namespace {

constexpr Cause kNoDuration{"no_duration", "the job has no duration, and no start and end"};
constexpr Cause kIdleCap{"cap_without_app",
                         "without an app, the row's max_per_node limits nothing"};

constexpr Cause kSameName{"same_name_same_job",
                          "the row has the name of an earlier one, so it is a further task of that "
                          "job; an instances column says that this is meant"};

constexpr Cause kMissingAmount{"missing_amount",
                               "an amount is marked as missing, as by #N/A, and counts as 0"};
constexpr Cause kNamedNodes{"nodes_not_a_count",
                            "the nodes are not given as a number, so the job may be cut to fit"};

constexpr Cause kUnreadable{"unreadable_cell",
                            "a wait, eligible time, count of nodes, exclusive flag or wall time "
                            "cannot be read, and counts as not given"};

// A table may have the short states of squeue and qstat.
AtTraceEnd state_in_table(std::string_view status) {
  const auto is = [&](std::string_view word) { return equal_ignoring_case(status, word); };
  if (is("R") || is("S") || is("ST") || is("CF") || is("CG")) return AtTraceEnd::running;
  return is("PD") || is("Q") || is("WAITING") ? AtTraceEnd::pending : state_of(status);
}

struct Measure {
  Field field;
  std::optional<float> Usage::* target;
  double unit;
  Resource of;
};

constexpr std::array<Measure, 6> kMeasures{
    {{Field::gpu_util, &Usage::gpu_percent, 1, Resource::gpu},
     {Field::gpu_memory_used, &Usage::gpu_memory_gib, kGiB, Resource::gpu},
     {Field::peak_gpu_memory_used, &Usage::peak_gpu_memory_gib, kGiB, Resource::gpu},
     {Field::cpu_used, &Usage::cores, kCore, Resource::cpu},
     {Field::memory_used, &Usage::memory_gib, kGiB, Resource::memory},
     {Field::peak_memory_used, &Usage::peak_memory_gib, kGiB, Resource::memory}}};

// What a job may believably ask of one node, however few its cores and GPUs.
constexpr Amount kMostMemory = 2 * kGiB * kGiB;

// The nodes with the most memory have no GPUs.
double most_memory(const Believable& size) {
  if (size.gpu == 0) return size.memory(kMostMemory);
  constexpr double kPerGpu = 384.0 * kGiB / kWholeGpu;
  constexpr double kPerCore = 32.0 * kGiB / kCore;
  return std::max({size.nodes * kMostMemory / 2, kPerGpu * static_cast<double>(size.gpu),
                   kPerCore * static_cast<double>(size.cpu)});
}

// Over the instances that were measured.
struct Mean {
  double sum = 0;
  double instances = 0;
};

// A job whose rows may not all have been read.
struct Gang {
  Gang(Job&& first_row, const Place& at) : job(std::move(first_row)), place(at) {}

  Job job;
  Place place;
  boost::container::small_vector<Task, 1> tasks;
  std::vector<Mean> usage;     // by measure; empty if there is none
  std::vector<Usage> by_task;  // empty while it has one task

  Usage mean_usage() const {
    Usage mean;
    for (std::size_t at = 0; at < usage.size(); ++at) {
      const auto [sum, instances] = usage[at];
      if (instances > 0) mean.*kMeasures[at].target = static_cast<float>(sum / instances);
    }
    return mean;
  }
};

class PlainReader {
 public:
  PlainReader(const Reading& reading, TraceBuilder& trace)
      : table_(reading),
        joins_namesakes_(table_.has(Field::job) && !table_.is_nrel_export()),
        has_wall_time_(lowered(table_.bindings()[Field::time_limit].column).starts_with("wall")),
        has_measures_(std::ranges::any_of(
            kMeasures, [&](const Measure& measure) { return table_.has(measure.field); })),
        purpose_(reading.source.purpose),
        trace_(trace),
        workload_(trace.workload()) {
    const std::vector<std::string_view> unused = table_.unused_columns();
    if (reading.source.columns.empty() && std::ranges::count(unused, "blocked_by") > 0) {
      table_.place().fail(
          "found the jobs.csv of a run, whose amounts are totals, expected a trace; its folder's "
          "scenario.yaml repeats the run");
    }
    if (unused.empty()) return;
    trace.warn(fmt::format("{}: these columns are not used: {}; workload.columns can map them",
                           table_.place().text(), list_of(unused)));
  }

  void read() {
    gangs_.reserve(table_.expected_rows());
    if (joins_namesakes_) gang_at_.reserve(table_.expected_rows());
    while (trace_.next_row(table_)) add_row(gang_of_row());
    table_.check_units();
    trace_.reserve(gangs_.size());
    for (NameId status = 0; status < workload_.statuses.size(); ++status)
      states_.push_back(state_in_table(workload_.statuses[status]));
    if (std::ranges::count(states_, AtTraceEnd::pending) > 0) settle_pending();
    for (Gang& gang : gangs_) add(gang);
    if (gpus_are_nodes_ && most_nodes_ > 1 && is_among("node_hour", table_.column_names())) {
      trace_.warn(fmt::format(
          "{}: every job has as many GPUs as nodes, so the column may count nodes; it is read as "
          "written, which suits a fleet of nodes with one GPU each",
          table_.place().file));
    }
    if (table_.has_dates()) trace_.start_at_first_submission();
  }

 private:
  // For a field that a job can do without, and whose column may well mean something else.
  template <class Read>
  auto if_readable(Field field, Read read) -> decltype(read()) {
    if (!table_.is_given(field)) return {};
    try {
      return read();
    } catch (const InputError&) {
      trace_.repair(kUnreadable, table_.place());
      return {};
    }
  }

  std::optional<Time> readable_span(Field field) {
    return if_readable(field, [&] { return table_.span(field); });
  }

  Job job_of_row() {
    using enum Field;
    Job row{
        .name = table_.has(job) ? std::string(table_[job].name())
                                : std::to_string(table_.rows_read() - 1),
        .submit = table_.instant(submit).value_or(0),
        .duration = table_.span(duration),
        .deletion = table_.instant(deletion),
        .time_limit = has_wall_time_ ? readable_span(time_limit) : table_.span(time_limit),
        .estimate = table_.estimate(),
        .recorded = {.start = table_.instant(start),
                     .end = table_.instant(end),
                     .status = workload_.statuses.intern(table_[status].text()),
                     .gpu_model = workload_.selectors.intern(table_[assigned_gpu_model].text())},
        .app = workload_.apps.intern(table_[app].text()),
        .role = workload_.roles.intern(table_[role].text()),
        .user = workload_.users.intern(table_[user].text()),
        .group = workload_.groups.intern(table_[group].text()),
        .team = workload_.teams.intern(table_[team].text()),
        .partition = workload_.partitions.intern(table_[partition].text()),
        .qos = workload_.qos_levels.intern(table_[qos].text()),
        .priority = priority_in(table_[priority]),
        .preexisting = table_.flag(preexisting),
        .totals_only = table_[instances].missing(),
        .one_per_node = true,  // until a row gives no nodes
        .exclusive = if_readable(exclusive, [&] { return table_.flag(exclusive); })};
    const std::optional<Time> time =
        if_readable(eligible, [&] { return table_.instant(eligible); });
    if (time && table_.is_given(submit)) row.held = std::max<Time>(*time - row.submit, 0);
    if (const std::string_view date = table_.take_sample_date(); !date.empty())
      trace_.settle_dates(row, date, table_.place());
    constexpr double kLongest = 400 * kDay;
    table_.weigh(duration, row.duration.value_or(0), kLongest);
    // Logs write a wait that is not known as -1.
    if (!row.recorded.start && table_.is_given(wait) && table_.is_given(submit) &&
        parse_number(table_[wait].text()) != -1) {
      const std::optional<Time> waited = readable_span(wait);
      table_.weigh(wait, waited.value_or(0), kLongest);
      if (waited) row.recorded.start = row.eligible() + *waited;
    }
    return row;
  }

  bool is_service(const Job& job) const {
    return job.deletion || (table_.has(Field::deletion) && !job.duration && !job.recorded.end);
  }

  Gang& gang_of_row() {
    Job job = job_of_row();
    if (joins_namesakes_) {
      const std::uint32_t at = gang_at_.find_or_add(
          QuickHash(job.name), static_cast<std::uint32_t>(gangs_.size()),
          [&](std::uint32_t known) { return gangs_[known].job.name == job.name; });
      if (at < gangs_.size()) return joined(gangs_[at], job);
    }
    if (table_.is_nrel_export()) {
      if (const std::int64_t number = ++namesakes_[job.name]; number > 1)
        job.name += fmt::format("#{}", number);
    }
    const Cell submit = table_[Field::submit];
    if (names_a_row_of_sums(job.name))
      table_[Field::job].fail("a job's name; remove the row if it sums the others");
    if (submit.missing() && !job.preexisting && !is_service(job))
      submit.fail("a time, unless the job is marked as preexisting");
    job.preexisting = job.preexisting || submit.missing();
    if (job.preexisting) job.submit = job.held = 0;
    if (job.deletion && job.duration)
      table_[Field::deletion].fail("nothing, since a job with a duration is not a service");
    if (job.deletion && *job.deletion < job.submit)
      table_[Field::deletion].fail(fmt::format("a time no earlier than {}", submit.text()));
    if (job.deletion) job.held = std::min(job.held, *job.deletion - job.submit);
    return gangs_.emplace_back(std::move(job), table_.place());
  }

  // A later row may repeat what the first says of the job, or leave it empty.
  Gang& joined(Gang& gang, const Job& row) {
    const Job& first = gang.job;
    const auto agree = [&](Field field, bool same) {
      if (same || table_[field].missing()) return;
      table_[field].fail(fmt::format(
          "the same as on line {}, since rows with the name {} are the tasks of one job; if they "
          "are separate jobs, give each its own name",
          gang.place.line, in_quotes(first.name)));
    };
    using enum Field;
    agree(submit, first.preexisting || row.submit == first.submit);
    agree(eligible, first.preexisting || !table_.is_given(submit) || row.held == first.held);
    agree(duration, row.duration == first.duration);
    agree(start, row.recorded.start == first.recorded.start);
    agree(wait, !row.recorded.start || row.recorded.start == first.recorded.start);
    agree(end, row.recorded.end == first.recorded.end);
    agree(deletion, row.deletion == first.deletion);
    agree(preexisting, row.preexisting == first.preexisting);
    agree(time_limit, row.time_limit == first.time_limit);
    agree(exclusive, row.exclusive == first.exclusive);
    agree(status, equal_ignoring_case(workload_.statuses[row.recorded.status],
                                      workload_.statuses[first.recorded.status]));
    agree(app, row.app == first.app);
    agree(user, row.user == first.user);
    agree(group, row.group == first.group);
    agree(team, row.team == first.team);
    agree(partition, row.partition == first.partition);
    agree(qos, row.qos == first.qos);
    agree(priority, row.priority == first.priority);
    if (!table_.has(instances)) trace_.repair(kSameName, table_.place());
    gang.job.totals_only = false;
    return gang;
  }

  // As "a|b", whether the cell has bars, commas or semicolons between them.
  NameId selector(Field field) {
    if (table_[field].missing()) return kNoName;
    std::string text(table_[field].text());
    std::ranges::replace_if(text, [](char byte) { return byte == ',' || byte == ';'; }, '|');
    std::string items;
    for_each_piece(text, '|', [&](std::string_view item) {
      if (field == Field::labels && item.find('=') == std::string_view::npos)
        table_[field].fail("labels such as zone=a|ssd=yes");
      items.append(items.empty() ? "" : "|").append(trimmed(item));
    });
    return workload_.selectors.intern(items);
  }

  Shape shape_of_row(const Job& owner) {
    using enum Field;
    bool is_marked_missing = false;
    const auto amount = [&](Field field) {
      const std::optional<Amount> given = table_.amount(field);
      is_marked_missing |= !given && table_.has(field) && !table_[field].as_written().empty();
      return given.value_or(0);
    };
    const Shape shape{
        .request = {amount(cpu), amount(memory), amount(disk), amount(gpu), amount(rdma)},
        .gpu_memory = amount(gpu_memory),
        .role = table_[role].missing() ? owner.role : workload_.roles.intern(table_[role].text()),
        .labels = selector(labels),
        .gpu_models = selector(gpu_models)};
    if (is_marked_missing) trace_.repair(kMissingAmount, table_.place());
    return shape;
  }

  // 0 if the row does not say.
  std::int64_t nodes_of_row() {
    if (!table_.is_given(Field::nodes)) return 0;
    const Cell cell = table_[Field::nodes];
    if (!is_letter(cell.text().front()))
      return if_readable(Field::nodes, [&] { return cell.integer(0, kMaxInstancesPerJob); });
    trace_.repair(kNamedNodes, table_.place());
    return 0;
  }

  // `hosts` is how many nodes the amounts are spread over; 0 if that is not known.
  Believable weigh_request(const Shape& shape, std::int64_t hosts) {
    using enum Field;
    const Resources& request = shape.request;
    const Believable size{std::max(static_cast<double>(hosts), 1.0), request.gpu, request.cpu};
    table_.weigh(memory, request.memory, most_memory(size));
    if (request.disk > 0) table_.weigh(disk, request.disk, size.disk(kMostMemory));
    table_.weigh(gpu_memory, shape.gpu_memory, Believable::kGpuMemory);
    // Without a count of nodes, only cores and GPUs can tell how large the other should be.
    constexpr double kMostCores = 1024;
    constexpr double kMostCoresPerGpu = 256;
    constexpr double kMostGpusPerCore = 16;
    const auto [cores, gpus] = std::pair<double, double>(request.cpu, request.gpu);
    const double most_gpus = size.nodes * kMaxDevicesPerNode * kWholeGpu;
    if (hosts > 0 || gpus > 0)
      table_.weigh(
          cpu, request.cpu,
          std::max(kMostCores * size.nodes * kCore, hosts > 0 ? 0 : kMostCoresPerGpu * gpus));
    if (hosts > 0 || cores > 0)
      table_.weigh(gpu, request.gpu, std::max(most_gpus, hosts > 0 ? 0 : kMostGpusPerCore * cores));
    return size;
  }

  using Measures = std::array<std::optional<double>, kMeasures.size()>;

  Measures measures_of_row(const Believable& size) {
    Measures values;
    for (std::size_t at = 0; has_measures_ && at < kMeasures.size(); ++at) {
      const auto& [field, target, unit, of] = kMeasures[at];
      const std::optional<double> value = table_.measured(field);
      if (!value) continue;
      values[at] = *value / unit;
      if (unit != kGiB) continue;
      const auto devices = static_cast<double>(std::max<Amount>(devices_for(size.gpu), 1));
      table_.weigh(
          field, std::llround(*value),
          of == Resource::gpu ? devices * Believable::kGpuMemory : size.memory(kMostMemory));
    }
    return values;
  }

  void add_row(Gang& gang) {
    using enum Field;
    const Shape shape = shape_of_row(gang.job);
    const std::optional<std::int64_t> stated =
        table_[instances].optional_integer(1, kMaxInstancesPerJob);
    const std::int64_t count = stated.value_or(1);
    const std::int64_t node_count = nodes_of_row();
    Measures measures = measures_of_row(weigh_request(shape, stated ? 1 : node_count));
    std::int32_t cap = kNoDensityCap;
    if (const Cell cell = table_[max_per_node]; cell.optional_number().value_or(-1) != -1) {
      cap = static_cast<std::int32_t>(cell.integer(1, kNoDensityCap));
      if (gang.job.app == kNoName) trace_.repair(kIdleCap, table_.place());
    }
    gang.job.one_per_node = gang.job.one_per_node && node_count > 0;
    gang.job.split_is_assumed = node_count > 1 && gang.tasks.empty();
    gang.job.totals_only = gang.job.totals_only && node_count == 0;
    gpus_are_nodes_ = gpus_are_nodes_ && shape.request.gpu == node_count * kWholeGpu;
    most_nodes_ = std::max(most_nodes_, node_count);
    if (node_count == 0 || node_count == count) {
      add_task(gang, {workload_.intern(shape), static_cast<std::int32_t>(count), cap}, measures);
      return;
    }
    Shape total = shape;
    for (const Resource resource : kResources)
      total.request[resource] = times(shape.request[resource], count, table_[instances]);
    for (std::optional<double>& value : measures) {
      if (value) *value *= static_cast<double>(count);
    }
    spread(gang, total, node_count, cap, measures);
  }

  // The nodes share the use as they share the request.
  void spread(Gang& gang, const Shape& total, std::int64_t nodes, std::int32_t cap,
              const Measures& total_use) {
    spread_.clear();
    spread_over(nodes, total, workload_, spread_);
    const auto all = total.request.as<double>();
    for (const Task& task : spread_) {
      const auto own = workload_.shapes()[task.shape].request.as<double>();
      Measures use = total_use;
      for (std::size_t at = 0; at < use.size(); ++at) {
        const Resource of = kMeasures[at].of;
        if (std::optional<double>& value = use[at])
          *value *= all[of] > 0 ? own[of] / all[of] : 1 / static_cast<double>(nodes);
      }
      add_task(gang, {task.shape, task.count, cap}, use);
    }
  }

  void add_task(Gang& gang, const Task& task, const Measures& use) const {
    if (gang.tasks.size() == 1) gang.by_task.push_back(gang.mean_usage());
    if (!gang.tasks.empty()) gang.by_task.emplace_back();
    gang.tasks.push_back(task);
    if (!has_measures_) return;
    for (std::size_t at = 0; at < kMeasures.size(); ++at) {
      const std::optional<double> value = use[at];
      if (!value) continue;
      gang.usage.resize(kMeasures.size());
      gang.usage[at].sum += *value * task.count;
      gang.usage[at].instances += task.count;
      if (!gang.by_task.empty())
        gang.by_task.back().*kMeasures[at].target = static_cast<float>(*value);
    }
  }

  // sacct gives a pending job an elapsed time of 0, and the start that it expects.
  void settle_pending() {
    for (Gang& gang : gangs_) {
      Job& job = gang.job;
      if (states_[job.recorded.status] == AtTraceEnd::pending && !job.recorded.end &&
          job.duration.value_or(0) == 0 && !is_service(job))
        job.duration = job.recorded.start = std::nullopt;
      last_time_ = std::max(last_time_, last_time_of(job));
    }
  }

  std::optional<JobId> add_by_lifetime(Job&& job, std::span<const Task> tasks, const Place& place) {
    Recorded& recorded = job.recorded;
    if (is_service(job)) {
      if (!recorded.end) recorded.end = job.deletion;
      return trace_.add_job(std::move(job), tasks, place);
    }
    const AtTraceEnd state = states_[recorded.status];
    if (state == AtTraceEnd::pending && !job.duration && !recorded.end &&
        is_eligible_only_after(job, last_time_)) {
      trace_.leave_out(kNotEligible, place);
      return std::nullopt;
    }
    const bool has_starts = table_.has(Field::start) || table_.has(Field::wait);
    if (!job.duration && !has_starts && state != AtTraceEnd::pending &&
        purpose_ == Purpose::replay) {
      trace_.leave_out(kNoDuration, place);
      return std::nullopt;
    }
    if (recorded.start && job.duration && !recorded.end && state != AtTraceEnd::running)
      recorded.end = *recorded.start + *job.duration;
    return trace_.add_batch_job(std::move(job), tasks, place, state);
  }

  void add(Gang& gang) {
    if (gang.tasks.size() == 1 && gang.tasks[0].count == 1) gang.job.one_per_node = false;
    const std::optional<JobId> id =
        add_by_lifetime(std::move(gang.job), {gang.tasks.data(), gang.tasks.size()}, gang.place);
    if (!id || gang.usage.empty()) return;
    Usage& usage = trace_.usage(*id) = gang.mean_usage();
    if (!gang.by_task.empty())
      usage.by_task = std::make_shared<const std::vector<Usage>>(std::move(gang.by_task));
  }

  JobTable table_;
  bool joins_namesakes_;
  bool has_wall_time_;  // which some tables use for other things than a limit
  bool has_measures_;
  Purpose purpose_;
  TraceBuilder& trace_;
  Workload& workload_;
  std::vector<Gang> gangs_;
  HashIndex gang_at_;
  std::unordered_map<std::string, std::int64_t> namesakes_;  // where they are separate jobs
  std::vector<AtTraceEnd> states_;                           // by status
  Time last_time_ = 0;
  bool gpus_are_nodes_ = true;
  std::int64_t most_nodes_ = 0;
  std::vector<Task> spread_;  // room for those of one row
};

bool recognises(const Member& member) { return lacking_in(job_fields_of(member)).empty(); }

}  // namespace
}  // namespace berth::plain

namespace berth {

Format plain_format() {
  return {.name = "csv",
          .summary = "a plain table of your own jobs, with the usual column names or a mapping",
          .recognises = plain::recognises,
          .read = [](auto& reading, auto& trace) { plain::PlainReader(reading, trace).read(); }};
}

}  // namespace berth
