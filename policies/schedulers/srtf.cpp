// Shortest remaining time first.
#include "policies/schedulers/built_in.hpp"
#include "policies/schedulers/preemptive.hpp"

namespace berth {
namespace {

class Srtf final : public PreemptiveScheduler {
 public:
  using PreemptiveScheduler::PreemptiveScheduler;

 private:
  QueueRank rank(JobId job, const State& state) const override { return {state.remaining(job)}; }
};

auto make_srtf(const PreemptiveScheduler::Options& preset) {
  return [preset](const SchedulerSpec& spec) {
    PreemptiveScheduler::Options options = preset;
    options.round = static_cast<Time>(spec.kind_parameters.numbers[0]);
    return SchedulerFactory{
        .make = [options](const State&) { return std::make_unique<Srtf>(options); }};
  };
}

Time helios_restart_cost(Amount gpu) {
  if (gpu <= kWholeGpu) return 7 * kSecond;
  return gpu <= 8 * kWholeGpu ? 30 * kSecond : 60 * kSecond;
}

}  // namespace

SchedulerInfo srtf() {
  return {.name = "srtf",
          .summary = "shortest remaining time first; suspends longer jobs",
          .parameters = {round_parameter(0)},
          .make = make_srtf({})};
}

SchedulerInfo helios_srtf() {
  return {.name = "helios-srtf",
          .summary = "SC'21: srtf as Helios's simulator has it",
          .parameters = {round_parameter(kSecond)},
          .placement = "helios-consolidate",
          .uses_restart_cost = false,
          .make = make_srtf(
              {.is_helios = true, .waiting_wins_ties = true, .restart_cost = helios_restart_cost})};
}

}  // namespace berth
