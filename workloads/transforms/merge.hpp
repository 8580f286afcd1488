// Undoes disaggregation: an app's CPU instances become part of its GPU instances.
#pragma once

#include <optional>

#include "workloads/trace.hpp"

namespace berth {

struct MergeRule {
  // The most that a merged instance may ask for. The default is the largest request in the trace.
  std::optional<Amount> cpu{}, memory{}, disk{};
  bool add_gpus = false;
};

// Only services of one instance with an app take part. Within an app, the CPU instances are taken
// longest-lived first, each unless it would push the GPU instances past a limit. Those taken are
// removed, and every GPU instance grows by the same CPU, memory and disk, so that the app's sum of
// each over time stays as it was. Fills in Trace::merging.
//
// With `add_gpus` all are taken that are within the limits themselves. While their demand does not
// fit, the longest-lived become further GPU instances, which carry their part of it.
//
// Throws InputError if no app has both kinds of instance.
Trace merge_into_gpu_instances(const Trace& trace, const MergeRule& rule);

}  // namespace berth
