#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "workloads/synth/pai.hpp"

namespace berth::synth {
namespace {

using namespace pai;
using namespace pai_model;

Time whole_seconds(double seconds) { return std::max(std::llround(seconds), 1LL) * kSecond; }

// The beginnings of the trace's hours, by how many jobs are submitted in each.
Odds<Time> hours_by(const std::array<double, 24>& rates) {
  Odds<Time> hours{};
  for (std::int64_t day = kFirstDay; day < kFirstDay + kDays; ++day) {
    const bool is_weekend = day % 7 == 2 || day % 7 == 3;  // 1970 began on a Thursday
    for (std::int64_t hour = 0; hour < std::ssize(rates); ++hour)
      hours.add(day * kDay + hour * kHour - kOrigin, rates[hour] * (is_weekend ? kWeekendRate : 1));
  }
  return hours;
}

// One job, while its rows are drawn.
struct Run {
  const PaiGroup& group;
  std::string name{};
  std::string id{};
  Outcome outcome = Outcome::terminated;
  std::string_view rest_status{};  // if it failed, of its instances but the first
  Time submit = 0;
  Time start = 0;
  Time end = 0;
  bool has_end = false;
  bool has_sensors = false;

  Period recorded() const {
    if (outcome == Outcome::waiting) return {};
    return {submit, has_end ? std::optional(end) : std::nullopt};
  }
};

std::string_view status_of(Outcome outcome) {
  return std::array{kTerminated, kFailed, kRunning, kWaiting}[static_cast<std::size_t>(outcome)];
}

class RowMaker {
 public:
  RowMaker(const PaiPlan& plan, Random& random, PaiRowSink& sink)
      : random_(random), sink_(sink), name_offset_(random.next()) {
    for (const PaiMachine& machine : plan.machines) {
      machines_[machine.type->gpu_model].push_back(&machine);
      machines_[{}].push_back(&machine);
    }
  }

  void add_job(const PaiGroup& group, std::uint64_t number) {
    const Run run = draw_run(group, number);
    sink_.add(JobRow{run.name, run.id, group.user, status_of(run.outcome), run.recorded()});
    if (!happens(kNoGroupTag)) {
      sink_.add(GroupRow{run.id, happens(kNoUserInTag) ? std::string_view() : group.user,
                         group.insists_on_model ? group.gpu_model : "", group.name, group.app});
    }
    add_task(run, group.framework->worker, group.workers, true);
    if (group.servers > 0) add_task(run, "ps", group.servers, false);
    if (!group.framework->aide.empty()) add_task(run, group.framework->aide, 1, false);
  }

 private:
  bool happens(double odds) { return chance(odds, random_); }
  double about(double value, double spread) {
    return value * (1 + spread * (2 * random_.unit() - 1));
  }
  Time seconds_below(Time bound) {
    return static_cast<Time>(random_.below(bound / kSecond + 1)) * kSecond;
  }

  Run draw_run(const PaiGroup& group, std::uint64_t number) {
    // An odd factor keeps the names distinct. The prefix is what labels the files as synthetic.
    constexpr std::uint64_t kFourteenDigits = (std::uint64_t{1} << 56U) - 1;
    const std::uint64_t digits = (number * 0x9e3779b97f4a7c15U + name_offset_) & kFourteenDigits;
    Run run{group, fmt::format("synthetic_{:014x}", digits), hex_digits(kJobIdLength, random_)};
    run.outcome = model().outcomes.draw(random_);
    run.rest_status = model().rest_of_failed_job.draw(random_);
    run.has_end = run.outcome == Outcome::terminated ||
                  happens(run.outcome == Outcome::failed ? kFailedHasEnd : kRunningHasEnd);
    run.has_sensors = happens(kHasSensors);

    const Amount gpu = group.worker_request.gpu;
    const double for_whole = gpu == kWholeGpu ? kWaitFactorForOneGpu : kWaitFactorForSeveralGpus;
    run.submit = (group.workers + group.servers == 1 ? single_hours_ : gang_hours_).draw(random_);
    run.submit += seconds_below(kHour - kSecond);
    run.start = run.submit + whole_seconds(model().seconds_of_wait.at(random_.unit()) *
                                           (gpu < kWholeGpu ? 1 : for_whole));
    run.end = run.start + whole_seconds(group.seconds * model().run_to_run.at(random_.unit()));
    return run;
  }

  void add_task(const Run& run, std::string_view role, std::int64_t count, bool is_main) {
    const PaiGroup& group = run.group;
    const Resources& request = is_main ? group.worker_request : group.other_request;
    TaskRow row{.job = run.name, .role = role, .period = run.recorded()};
    if (!happens(kNoInstanceCount)) row.instances = count;
    if (group.has_plan) {
      row.cpu = request.cpu;
      row.memory = request.memory;
    }
    if (request.gpu > 0) row.gpu = request.gpu;
    if (row.gpu || happens(kModelWithoutGpus)) row.gpu_model = group.gpu_model;

    // When one task fails, the trace leaves the others marked as running.
    const std::string_view status =
        run.outcome == Outcome::failed && !is_main ? kRunning : status_of(run.outcome);
    if (status == kRunning) row.period.end.reset();
    sink_.add(row, status);
    for (std::int64_t index = 0; index < row.instances.value_or(0); ++index)
      add_instance(run, row, request, is_main && index == 0);
  }

  std::string_view draw_status(const Run& run, bool is_first) {
    std::string_view status = status_of(run.outcome);
    if (is_first) return status;
    if (run.outcome == Outcome::terminated && happens(kLeftRunning)) status = kRunning;
    if (run.outcome == Outcome::running && happens(kLeftWaiting)) status = kWaiting;
    if (run.outcome == Outcome::failed) status = run.rest_status;
    return status == kWaiting && happens(kReadyIfWaiting) ? kReady : status;
  }

  // The job's first instance spans its whole run; the others start and end within it.
  void add_instance(const Run& run, const TaskRow& task, const Resources& request, bool is_first) {
    const std::string name = hex_digits(kJobIdLength, random_);
    InstanceRow row{run.name, task.role, name, run.id, draw_status(run, is_first)};
    if (row.status == kWaiting || row.status == kReady) return sink_.add(row, {});
    const Time slack = is_first ? 0 : std::min((run.end - run.start) / 10, 20 * kSecond);
    const Time start = run.start + seconds_below(slack);
    const Time end = run.end - seconds_below(slack);
    if (!is_first && happens(kRetried)) {
      add_attempt(run, task, request, {run.name, task.role, name, run.id, kFailed, {start}});
    }
    // Only an instance that terminated has both of its times.
    const bool only_ends = row.status == kInterrupted || (row.status == kFailed && run.has_end);
    if (!only_ends) row.period.start = start;
    if (only_ends || row.status == kTerminated) row.period.end = end;
    add_attempt(run, task, request, row);
  }

  void add_attempt(const Run& run, const TaskRow& task, const Resources& request,
                   const InstanceRow& row) {
    const std::vector<const PaiMachine*>& fitting = machines_.at(task.gpu_model);
    const PaiMachine& machine = *fitting[random_.below(fitting.size())];
    const std::string name = hex_digits(kJobIdLength, random_);
    const PaiWorker worker{name, machine.name};
    sink_.add(row, worker);
    if (!run.has_sensors || request.gpu == 0) return;

    PaiSensorRest rest{.device = random_.below(machine.type->gpus)};
    if (!happens(kNoTrafficReading)) {
      const double bytes = about(2e7, 1);
      rest.traffic = {bytes, about(bytes, 0.5), about(bytes / 6000, 0.5), about(bytes / 6000, 0.5)};
    }
    sink_.add(draw_sensor_row(run, request), row, worker, rest);
  }

  SensorRow draw_sensor_row(const Run& run, const Resources& request) {
    const auto used = [](double share, Amount amount, double unit) {
      return share * static_cast<double>(amount) / unit;
    };
    const double cpu = used(model().cpu_use.at(random_.unit()), request.cpu, kCore / 100.0);
    const double gpu = used(about(run.group.gpu_use, 0.1), request.gpu, kWholeGpu / 100.0);
    const double memory = used(model().memory_use.at(random_.unit()), request.memory, kGiB);
    const double gpu_memory = about(model().gpu_memory_gib.at(gpu), 0.4);
    // Peaks are whole MiB.
    const auto peak = [&](double mean) { return std::ceil(about(1.25 * mean, 0.2) * kGiB) / kGiB; };
    SensorRow row{run.name, {cpu, gpu, memory, peak(memory), gpu_memory, peak(gpu_memory)}};
    if (happens(kNoCpuReading)) row.measures[0].reset();
    if (happens(kNoMemoryReading)) row.measures[2].reset();
    return row;
  }

  Random& random_;
  PaiRowSink& sink_;
  std::uint64_t name_offset_;
  Odds<Time> single_hours_ = hours_by(model().hours_of_singles);
  Odds<Time> gang_hours_ = hours_by(model().hours_of_gangs);
  std::map<std::string_view, std::vector<const PaiMachine*>> machines_;  // by model; all under ""
};

}  // namespace

void draw_pai_rows(const PaiPlan& plan, Random& random, PaiRowSink& sink) {
  RowMaker maker(plan, random, sink);
  for (std::size_t job = 0; job < plan.group_of_job.size(); ++job)
    maker.add_job(plan.groups[plan.group_of_job[job]], job);
}

}  // namespace berth::synth
