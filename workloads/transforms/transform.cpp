#include "workloads/transforms/transform.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/text.hpp"

namespace berth {
namespace {

// A job on its way to the new trace.
struct Kept {
  JobId source;
  Job job;
};

// One of a filter's lists, and what it looks at.
struct NameFilter {
  std::string_view key;
  std::vector<std::string> JobFilter::* wanted;
  NameTable Workload::* table;
  NameId (*of)(const Job&);
  bool ignores_case = false;
};

constexpr std::array<NameFilter, 8> kNameFilters{{
    {"apps", &JobFilter::apps, &Workload::apps, [](const Job& job) { return job.app; }},
    {"roles", &JobFilter::roles, &Workload::roles, [](const Job& job) { return job.role; }},
    {"users", &JobFilter::users, &Workload::users, [](const Job& job) { return job.user; }},
    {"groups", &JobFilter::groups, &Workload::groups, [](const Job& job) { return job.group; }},
    {"teams", &JobFilter::teams, &Workload::teams, [](const Job& job) { return job.team; }},
    {"partitions", &JobFilter::partitions, &Workload::partitions,
     [](const Job& job) { return job.partition; }},
    {"qos", &JobFilter::qos, &Workload::qos_levels, [](const Job& job) { return job.qos; }},
    {"statuses", &JobFilter::statuses, &Workload::statuses,
     [](const Job& job) { return job.recorded.status; }, true},
}};

void check(const Transforms& transforms) {
  const auto expect = [](bool holds, std::string_view key, double found, std::string_view wanted) {
    if (!holds) throw InputError(fmt::format("{}: found {}, expected {}", key, found, wanted));
  };
  const auto& [from_span, from, to, filter, limit, sample, speed, rate, copies, gpu_sharing] =
      transforms;
  if (from) expect(*from >= 0, "from", to_seconds(*from), "a time of 0 or more");
  if (to) expect(*to > from.value_or(0), "to", to_seconds(*to), "a time after 'from'");
  if (limit) expect(*limit > 0, "limit", static_cast<double>(*limit), "1 or more");
  expect(sample > 0 && sample <= 1, "sample", sample, "a share above 0 and at most 1");
  expect(speed > 0 && std::isfinite(speed), "speed", speed, "a factor above 0");
  if (rate) expect(*rate > 0, "jobs_per_minute", static_cast<double>(*rate), "1 or more");
  expect(copies >= 1 && std::isfinite(copies), "copies", copies, "a factor of 1 or more");
}

// Where the trace has no start, the job is taken to have started when it became eligible.
Time start_of(const Job& job) { return job.recorded.start.value_or(job.eligible()); }

bool outlives(const Job& job, Time time) {
  if (job.duration) return start_of(job) + *job.duration > time;
  const std::optional<Time> end = job.deletion ? job.deletion : job.recorded.end;
  return end ? *end > time : !job.recorded.end_is_lost;
}

void move_by(Job& job, Time shift) {
  const Time eligible = std::max<Time>(job.eligible() + shift, 0);
  job.submit = std::max<Time>(job.submit + shift, 0);
  job.held = eligible - job.submit;
  for (std::optional<Time>* time : {&job.deletion, &job.recorded.start, &job.recorded.end}) {
    if (*time) *time = std::max<Time>(**time + shift, 0);
  }
}

// What the job does from then on keeps its distance from `eligible`.
void reschedule(Job& job, Time submit, Time eligible) {
  move_by(job, eligible - job.eligible());
  job.submit = submit;
  job.held = eligible - submit;
}

void fit_to_window(Job& job, Time from, std::optional<Time> to) {
  if (to && job.deletion && *job.deletion >= *to) job.deletion = job.recorded.end = std::nullopt;
  if (job.eligible() < from) {
    job.preexisting = true;
    const Time done = std::max<Time>(from - start_of(job), 0);
    for (std::optional<Time>* span : {&job.duration, &job.time_limit, &job.estimate}) {
      if (*span) *span = std::max<Time>(**span - done, 0);
    }
  }
  move_by(job, -from);
}

std::optional<NameId> find_name(const NameTable& table, std::string_view name, bool ignores_case) {
  for (NameId id = 0; ignores_case && id < table.size(); ++id) {
    if (equal_ignoring_case(table[id], name)) return id;
  }
  return table.find(name);
}

// By name id.
std::vector<bool> allowed_names(const NameFilter& part, const JobFilter& filter,
                                const Workload& workload) {
  const NameTable& table = workload.*part.table;
  std::vector<bool> allowed(table.size(), (filter.*part.wanted).empty());
  for (const std::string& name : filter.*part.wanted) {
    if (const auto id = find_name(table, name, part.ignores_case)) {
      allowed[*id] = true;
      continue;
    }
    std::vector<std::string_view> names;
    for (NameId id = kNoName + 1; id < table.size(); ++id) names.emplace_back(table[id]);
    throw InputError(fmt::format(
        "filter.{0}: found {1}, expected one of the trace's {0}{2}{3}", part.key, in_quotes(name),
        names.empty() ? ", but it has none" : ": " + list_of(names), did_you_mean(name, names)));
  }
  return allowed;
}

bool within(const Bounds& bounds, std::int64_t amount, std::int64_t unit) {
  const double value = static_cast<double>(amount) / static_cast<double>(unit);
  return value >= bounds.min.value_or(value) && value <= bounds.max.value_or(value);
}

bool has_allowed_size(const Job& job, const JobFilter& filter, const Workload& workload) {
  const Resources total = workload.total_request(job);
  const Time life = job.duration.value_or(job.deletion ? *job.deletion - job.eligible()
                                                       : std::numeric_limits<Time>::max());
  return within(filter.gpus, total.gpu, kWholeGpu) && within(filter.cpu, total.cpu, kCore) &&
         within(filter.instances, workload.instance_count(job), 1) &&
         life >= filter.min_duration.value_or(life) && life <= filter.max_duration.value_or(life);
}

// A run of '#' that is longer than any in `name`, and no shorter than `mark`.
std::string mark_unlike(std::string_view name, std::string mark) {
  while (name.find(mark) != std::string_view::npos) mark += '#';
  return mark;
}

class Transformer {
 public:
  Transformer(const Trace& trace, std::uint64_t seed)
      : trace_(trace),
        source_(trace.workload),
        seed_(seed),
        audit_(trace.audit),
        origin_(trace.origin) {
    kept_.reserve(source_.jobs().size());
    for (const Job& job : source_.jobs()) kept_.push_back({static_cast<JobId>(kept_.size()), job});
  }

  void take_spans_as_durations() {
    for (auto& [source, job] : kept_) {
      const auto& [start, end] = std::tie(job.recorded.start, job.recorded.end);
      if (job.duration && start && end) job.duration = std::max<Time>(*end - *start, 0);
    }
  }

  void window(Time from, std::optional<Time> to) {
    keep("outside_window", [&](const Kept& kept) {
      const Time arrival = kept.job.eligible();
      return arrival < from ? outlives(kept.job, from) : !to || arrival < *to;
    });
    // Jobs arrive at time 0 in their order here, and those that were queued must not get in ahead.
    if (from > 0)
      std::ranges::stable_partition(kept_,
                                    [&](const Kept& kept) { return start_of(kept.job) < from; });
    for (Kept& kept : kept_) fit_to_window(kept.job, from, to);
    if (origin_) origin_ = clock_after(*origin_, from, trace_.zone.get());
  }

  void filter(const JobFilter& filter) {
    for (const NameFilter& part : kNameFilters) {
      const std::vector<bool> allowed = allowed_names(part, filter, source_);
      keep("filtered_out", [&](const Kept& kept) { return allowed[part.of(kept.job)]; });
    }
    keep("filtered_out",
         [&](const Kept& kept) { return has_allowed_size(kept.job, filter, source_); });
    if (!filter.first_date && !filter.end_date) return;
    if (!origin_) {
      throw InputError(
          "filter.submitted: the trace has no dates; expected `window`, which takes times from its "
          "start");
    }
    keep("filtered_out", [&, origin = *origin_](const Kept& kept) {
      const Time date = clock_after(origin, kept.job.submit, trace_.zone.get());
      return date >= filter.first_date.value_or(date) && date < filter.end_date.value_or(kForever);
    });
  }

  void limit(std::int64_t count) {
    if (std::cmp_greater_equal(count, kept_.size())) return;
    const auto turn_of = [](const Kept& kept) {
      return std::pair(kept.job.eligible(), kept.source);
    };
    std::vector<std::pair<Time, JobId>> turns(kept_.size());
    std::ranges::transform(kept_, turns.begin(), turn_of);
    std::ranges::nth_element(turns, turns.begin() + count);
    keep("beyond_limit", [&](const Kept& kept) { return turn_of(kept) < turns[count]; });
  }

  void sample(double share) {
    keep("not_sampled", [&](const Kept& kept) { return draws_of(kept).to_stay < share; });
  }

  void speed_up(double speed) {
    if (speed != 1) origin_.reset();  // no calendar keeps that pace
    for (Kept& kept : kept_) {
      const double submit = static_cast<double>(kept.job.submit) / speed;
      const double eligible = static_cast<double>(kept.job.eligible()) / speed;
      if (eligible > static_cast<double>(kMaxInputTime)) {
        throw InputError(
            fmt::format("speed: found {}, expected one that keeps job {} within the limit of {} s",
                        speed, in_quotes(kept.job.name), kMaxInputTime / kSecond));
      }
      reschedule(kept.job, std::llround(submit), std::llround(eligible));
    }
  }

  void pace(std::int64_t jobs_per_minute) {
    origin_.reset();
    std::vector<Job*> arriving;
    for (Kept& kept : kept_) {
      if (!kept.job.preexisting) arriving.push_back(&kept.job);
    }
    std::ranges::stable_sort(arriving, {}, &Job::eligible);
    for (std::int64_t turn = 0; Job * job : arriving) {
      const Time minute = turn++ / jobs_per_minute * kMinute;
      reschedule(*job, minute, minute);
    }
  }

  // Each copy follows its original.
  Trace finish(double copies, bool gpu_sharing) && {
    Trace result = trace_.without_jobs();
    result.origin = origin_;
    result.audit = std::move(audit_);
    Workload& workload = result.workload;
    workload.reserve(count_with_copies(copies));
    std::string job_mark = "#";
    std::string app_mark = "#";
    for (const Kept& kept : kept_) {
      job_mark = mark_unlike(kept.job.name, std::move(job_mark));
      app_mark = mark_unlike(source_.apps[kept.job.app], std::move(app_mark));
    }

    std::vector<Task> tasks;
    for (const Kept& kept : kept_) {
      tasks.clear();
      for (const Task& task : source_.tasks(kept.job)) {
        Shape shape = source_.shapes()[task.shape];
        if (!gpu_sharing) shape.request.gpu = devices_for(shape.request.gpu) * kWholeGpu;
        tasks.push_back({workload.intern(shape), task.count, task.max_per_node});
      }
      const auto count = static_cast<std::int64_t>(times_of(kept, copies));
      for (std::int64_t number = 1; number <= count; ++number) {
        Job job = kept.job;
        if (number > 1) job.name += job_mark + std::to_string(number);
        if (number > 1 && job.app != kNoName)
          job.app = workload.apps.intern(source_.apps[job.app] + app_mark + std::to_string(number));
        workload.add_job(std::move(job), tasks);
        result.copy_measurements(trace_, kept.source);
      }
    }
    return result;
  }

 private:
  struct Draws {
    double to_stay;
    double to_be_copied;
  };

  // They follow from the job's place in the source, so no other transform changes them.
  Draws draws_of(const Kept& kept) const {
    Random random(seed_, Stream::sample, kept.source);
    return {random.unit(), random.unit()};
  }

  double times_of(const Kept& kept, double copies) const {
    const double whole = std::floor(copies);
    return whole + (draws_of(kept).to_be_copied < copies - whole ? 1 : 0);
  }

  std::size_t count_with_copies(double copies) const {
    double count = 0;
    for (const Kept& kept : kept_) count += times_of(kept, copies);
    if (copies > 1 && count > kMaxTransformedJobs) {
      throw InputError(
          fmt::format("copies: found {}, which makes {:.0f} jobs, expected at most the limit of {}",
                      copies, count, kMaxTransformedJobs));
    }
    return static_cast<std::size_t>(count);
  }

  void keep(const std::string& cause, const auto& stays) {
    const auto removed = std::erase_if(kept_, [&](const Kept& kept) { return !stays(kept); });
    if (removed > 0) audit_.left_out[cause] += static_cast<std::int64_t>(removed);
    if (!kept_.empty()) return;
    Time last = 0;
    for (const Job& job : source_.jobs()) last = std::max(last, job.eligible());
    throw InputError(fmt::format(
        "the transforms leave no job, expected at least one: the trace has {}, arriving up to {} "
        "s, and the last {} went as {}",
        source_.jobs().size(), to_seconds(last), removed, cause));
  }

  const Trace& trace_;
  const Workload& source_;
  std::uint64_t seed_;
  Audit audit_;
  std::optional<Time> origin_;
  std::vector<Kept> kept_;
};

}  // namespace

bool is_identity(const Transforms& transforms) { return transforms == Transforms(); }

Trace transform(const Trace& trace, const Transforms& transforms, std::uint64_t seed) {
  check(transforms);
  Transformer transformer(trace, seed);
  if (transforms.duration_from_span) transformer.take_spans_as_durations();
  transformer.window(transforms.from.value_or(0), transforms.to);
  transformer.filter(transforms.filter);
  if (transforms.limit) transformer.limit(*transforms.limit);
  transformer.sample(transforms.sample);
  transformer.speed_up(transforms.speed);
  if (transforms.jobs_per_minute) transformer.pace(*transforms.jobs_per_minute);
  return std::move(transformer).finish(transforms.copies, transforms.gpu_sharing);
}

}  // namespace berth
