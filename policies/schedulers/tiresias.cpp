// Least attained service in a few queues, after "Tiresias" (NSDI'19). It knows no durations.
#include <algorithm>
#include <array>
#include <utility>

#include "policies/schedulers/built_in.hpp"
#include "policies/schedulers/preemptive.hpp"

namespace berth {
namespace {

class Tiresias final : public PreemptiveScheduler {
 public:
  Tiresias(const Options& options, std::vector<Time> thresholds)
      : PreemptiveScheduler(options), thresholds_(std::move(thresholds)) {}

 private:
  // The job's queue, and how much longer it can run before it passes that queue's threshold.
  std::pair<std::int64_t, Time> queue_of(JobId job, const State& state) const {
    const Amount gpu = state.classes().of(job).total.gpu;
    if (gpu == 0) return {0, kForever};
    const Time run_time = state.run_time(job);
    for (std::int64_t queue = 0; queue < std::ssize(thresholds_); ++queue) {
      const Time longest = thresholds_[queue] * kWholeGpu / gpu;
      if (run_time <= longest) return {queue, longest - run_time + 1};
    }
    return {std::ssize(thresholds_), kForever};
  }

  QueueRank rank(JobId job, const State& state) const override {
    return {queue_of(job, state).first, state.job(job).eligible()};
  }
  Time time_to_demotion(const State& state) const override {
    Time soonest = kForever;
    for (const JobId job : state.running())
      soonest = std::min(soonest, queue_of(job, state).second);
    return soonest;
  }

  std::vector<Time> thresholds_;
};

auto make_tiresias(const PreemptiveScheduler::Options& preset) {
  return [preset](const SchedulerSpec& spec) {
    PreemptiveScheduler::Options options = preset;
    options.round = static_cast<Time>(spec.kind_parameters.numbers[0]);
    return SchedulerFactory{
        .make = [options, thresholds = spec.kind_parameters.times](const State&) {
          return std::make_unique<Tiresias>(options, thresholds);
        }};
  };
}

constexpr std::array kLucidThresholds{5 * kHour};
constexpr Parameter kThresholds{.name = "thresholds",
                                .min = 1,
                                .max = kMaxInputTime,
                                .help = "the GPU time after which a job moves to each next queue",
                                .kind = Parameter::Kind::times,
                                .preset_times = kLucidThresholds};

Time lucid_restart_cost(Amount gpu) { return gpu <= 8 * kWholeGpu ? 40 * kSecond : 60 * kSecond; }

}  // namespace

SchedulerInfo tiresias() {
  return {.name = "tiresias",
          .summary = "the least GPU time so far first, in queues; suspends jobs that have had more",
          .parameters = {round_parameter(0), kThresholds},
          .uses_estimator = false,
          .make = make_tiresias({})};
}

SchedulerInfo lucid_tiresias() {
  return {.name = "lucid-tiresias",
          .summary = "tiresias as Lucid's simulator has it",
          .parameters = {round_parameter(kMinute), kThresholds},
          .placement = "helios-consolidate",
          .uses_estimator = false,
          .uses_restart_cost = false,
          .make = make_tiresias({.is_helios = true, .restart_cost = lucid_restart_cost})};
}

}  // namespace berth
