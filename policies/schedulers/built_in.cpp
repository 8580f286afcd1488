#include "policies/schedulers/built_in.hpp"

#include <array>

#include "sim/queue/queue_scheduler.hpp"

namespace berth {

std::span<const SchedulerInfo> schedulers() {
  const auto make_queue = [](const SchedulerSpec& spec) {
    return queue_scheduler(spec.policies->queue(spec.queue).order, spec.rules);
  };
  static const std::array all{SchedulerInfo{.name = kQueueKind,
                                            .summary = "tries waiting jobs in the order of a queue",
                                            .uses_restart_cost = false,
                                            .make = make_queue},
                              srtf(), tiresias(), helios_srtf(), lucid_tiresias()};
  return all;
}

}  // namespace berth
