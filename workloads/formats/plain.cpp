// berth's own plain table: a row for each job, or for each task of a gang.
#include <algorithm>
#include <array>
#include <utility>

#include <boost/container/small_vector.hpp>
#include <fmt/core.h>

#include "workloads/formats/format.hpp"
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

struct Measure {
  Field field;
  std::optional<float> Usage::* target;
  double unit;
};

constexpr std::array<Measure, 6> kMeasures{
    {{Field::gpu_util, &Usage::gpu_percent, 1},
     {Field::gpu_memory_used, &Usage::gpu_memory_gib, kGiB},
     {Field::peak_gpu_memory_used, &Usage::peak_gpu_memory_gib, kGiB},
     {Field::cpu_used, &Usage::cores, kCore},
     {Field::memory_used, &Usage::memory_gib, kGiB},
     {Field::peak_memory_used, &Usage::peak_memory_gib, kGiB}}};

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
    if (table_.has(Field::job)) gang_at_.reserve(table_.expected_rows());
    while (trace_.next_row(table_)) add_task(gang_of_row());
    trace_.reserve(gangs_.size());
    for (Gang& gang : gangs_) add(gang);
    if (table_.may_have_day_numbers()) {
      trace_.warn(
          fmt::format("{}: the times are read as seconds, but look like a spreadsheet's day "
                      "numbers; if they are, save them as dates",
                      table_.place().file));
    }
    if (table_.has_dates()) trace_.start_at_first_submission();
  }

 private:
  Job job_of_row() {
    using enum Field;
    return {
        .name = table_.has(job) ? std::string(table_[job].name())
                                : std::to_string(table_.rows_read() - 1),
        .submit = table_.instant(submit).value_or(0),
        .duration = table_.span(duration),
        .deletion = table_.instant(deletion),
        .time_limit = table_.span(time_limit),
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
        .priority = priority_in(table_[priority]),
        .preexisting = table_.flag(preexisting),
        .totals_only = table_[instances].missing()};
  }

  bool is_service(const Job& job) const {
    return job.deletion || (table_.has(Field::deletion) && !job.duration && !job.recorded.end);
  }

  Gang& gang_of_row() {
    Job job = job_of_row();
    if (const std::string_view date = table_.first_date(); !date.empty())
      trace_.settle_dates(job, date, table_.place());
    if (table_.has(Field::job)) {
      const std::uint32_t at = gang_at_.find_or_add(
          QuickHash(job.name), static_cast<std::uint32_t>(gangs_.size()),
          [&](std::uint32_t known) { return gangs_[known].job.name == job.name; });
      if (at < gangs_.size()) return joined(gangs_[at], job);
    }
    const Cell submit = table_[Field::submit];
    if (names_a_row_of_sums(job.name))
      table_[Field::job].fail("a job's name; remove the row if it sums the others");
    if (submit.missing() && !job.preexisting && !is_service(job))
      submit.fail("a time, unless the job is marked as preexisting");
    job.preexisting = job.preexisting || submit.missing();
    if (job.preexisting) job.submit = 0;
    if (job.deletion && job.duration)
      table_[Field::deletion].fail("nothing, since a job with a duration is not a service");
    if (job.deletion && *job.deletion < job.submit)
      table_[Field::deletion].fail(fmt::format("a time no earlier than {}", submit.text()));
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
    agree(duration, row.duration == first.duration);
    agree(start, row.recorded.start == first.recorded.start);
    agree(end, row.recorded.end == first.recorded.end);
    agree(deletion, row.deletion == first.deletion);
    agree(preexisting, row.preexisting == first.preexisting);
    agree(time_limit, row.time_limit == first.time_limit);
    agree(status, row.recorded.status == first.recorded.status);
    agree(app, row.app == first.app);
    agree(user, row.user == first.user);
    agree(group, row.group == first.group);
    agree(team, row.team == first.team);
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

  void add_task(Gang& gang) {
    using enum Field;
    const Shape shape{.request = {table_.amount(cpu), table_.amount(memory), table_.amount(disk),
                                  table_.amount(gpu), table_.amount(rdma)},
                      .gpu_memory = table_.amount(gpu_memory),
                      .role = table_[role].missing() ? gang.job.role
                                                     : workload_.roles.intern(table_[role].text()),
                      .labels = selector(labels),
                      .gpu_models = selector(gpu_models)};
    const std::int64_t count =
        table_[instances].optional_integer(1, kMaxInstancesPerJob).value_or(1);
    Task task{workload_.intern(shape), static_cast<std::int32_t>(count)};
    if (const Cell cap = table_[max_per_node]; cap.optional_number().value_or(-1) != -1) {
      task.max_per_node = static_cast<std::int32_t>(cap.integer(1, kNoDensityCap));
      if (gang.job.app == kNoName) trace_.repair(kIdleCap, table_.place());
    }
    if (gang.tasks.size() == 1) gang.by_task.push_back(gang.mean_usage());
    if (!gang.tasks.empty()) gang.by_task.emplace_back();
    gang.tasks.push_back(task);

    for (std::size_t at = 0; at < kMeasures.size(); ++at) {
      if (const auto value = table_.measured(kMeasures[at].field)) {
        gang.usage.resize(kMeasures.size());
        gang.usage[at].sum += *value / kMeasures[at].unit * task.count;
        gang.usage[at].instances += task.count;
        if (!gang.by_task.empty())
          gang.by_task.back().*kMeasures[at].target =
              static_cast<float>(*value / kMeasures[at].unit);
      }
    }
  }

  std::optional<JobId> add_by_lifetime(Job&& job, std::span<const Task> tasks, const Place& place) {
    Recorded& recorded = job.recorded;
    if (is_service(job)) {
      if (!recorded.end) recorded.end = job.deletion;
      return trace_.add_job(std::move(job), tasks, place);
    }
    const AtTraceEnd state = state_of(workload_.statuses[recorded.status]);
    if (!job.duration && !table_.has(Field::start) && state != AtTraceEnd::pending &&
        purpose_ == Purpose::replay) {
      trace_.leave_out(kNoDuration, place);
      return std::nullopt;
    }
    if (recorded.start && job.duration && !recorded.end && state != AtTraceEnd::running)
      recorded.end = *recorded.start + *job.duration;
    return trace_.add_batch_job(std::move(job), tasks, place, state);
  }

  void add(Gang& gang) {
    const std::optional<JobId> id =
        add_by_lifetime(std::move(gang.job), {gang.tasks.data(), gang.tasks.size()}, gang.place);
    if (!id || gang.usage.empty()) return;
    Usage& usage = trace_.usage(*id) = gang.mean_usage();
    if (!gang.by_task.empty())
      usage.by_task = std::make_shared<const std::vector<Usage>>(std::move(gang.by_task));
  }

  FieldTable table_;
  Purpose purpose_;
  TraceBuilder& trace_;
  Workload& workload_;
  std::vector<Gang> gangs_;
  HashIndex gang_at_;
};

bool recognises(const Member& member) {
  return Bindings(find_header(member, layout_of(member, {})).names, {}).lacking().empty();
}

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
