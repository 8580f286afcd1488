// The commonest requests of a workload, by which ATC'23 measures the fragmentation of GPUs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/workload.hpp"
#include "sim/scoring/node_view.hpp"

namespace berth {

struct TypicalPod {
  std::int32_t cpu = 0;
  std::int32_t share = 0;      // of each GPU
  std::int32_t gpus = 0;       // 1 for a share
  std::uint32_t admitted = 0;  // where its row begins in Fragmentation::admits
  double popularity = 0;
};

// A node's CPU and GPUs, as they are or would be after a placement.
class GpuTrial {
 public:
  BERTH_HOST_DEVICE GpuTrial(std::int32_t cpu, std::span<const std::int32_t> gpus)
      : cpu_(cpu), gpus_(gpus) {
    for (const std::int32_t free : gpus) {
      idle_ += free;
      untouched_ += free == kWholeDevice ? 1 : 0;
      if (free == kWholeDevice) continue;
      second_largest_ = std::max(second_largest_, std::min(largest_, free));
      largest_ = std::max(largest_, free);
    }
  }

  // Both take from a trial that nothing has been taken from.
  BERTH_HOST_DEVICE GpuTrial less_whole(std::int32_t cpu, std::int32_t gpus) const {
    GpuTrial after = *this;
    after.cpu_ -= cpu;
    after.idle_ -= gpus * kWholeDevice;
    after.untouched_ -= gpus;
    return after;
  }
  BERTH_HOST_DEVICE GpuTrial less_share(std::int32_t cpu, std::int32_t share,
                                        std::int32_t of_free) const {
    GpuTrial after = *this;
    after.cpu_ -= cpu;
    after.idle_ -= share;
    after.untouched_ -= of_free == kWholeDevice ? 1 : 0;
    after.was_ = of_free;
    after.is_ = of_free - share;
    after.largest_ = std::max(of_free == largest_ ? second_largest_ : largest_, after.is_);
    return after;
  }

  BERTH_HOST_DEVICE std::int32_t cpu() const { return cpu_; }
  BERTH_HOST_DEVICE std::int32_t idle() const { return idle_; }

  BERTH_HOST_DEVICE bool has_devices_for(const TypicalPod& pod) const {
    return untouched_ >= pod.gpus || largest_ >= pod.share;
  }

  // What is free on the devices that are too full for the share.
  BERTH_HOST_DEVICE std::int32_t too_small_for(std::int32_t share) const {
    const std::int32_t on_touched = idle_ - untouched_ * kWholeDevice;
    if (share > largest_) return on_touched;
    std::int32_t sum = (is_ < share ? is_ : 0) - (was_ < share ? was_ : 0);
    for (const std::int32_t free : gpus_) sum += free < share ? free : 0;
    return sum;
  }

 private:
  std::int32_t cpu_;
  std::span<const std::int32_t> gpus_;
  std::int32_t idle_ = 0;
  std::int32_t untouched_ = 0;
  std::int32_t largest_ = 0;  // of what is free on the GPUs that are in use
  std::int32_t second_largest_ = 0;
  std::int32_t was_ = 0;  // free on the GPU that a share was taken from, before and after
  std::int32_t is_ = 0;
};

// Compiles for the CPU and for CUDA.
struct Fragmentation {
  // The idle GPU that a typical pod cannot use, on average. Placements turn on its last bit, so the
  // six sums and their order are those of the paper's simulator.
  BERTH_HOST_DEVICE double operator()(const GpuTrial& node, std::uint32_t type) const {
    if (node.idle() == 0) return 0;
    double lacks_both = 0;
    double has_cpu = 0;
    double lacks_cpu = 0;
    double cpu_pod_fits = 0;
    double cpu_pod_does_not = 0;
    double not_admitted = 0;
    for (const TypicalPod& pod : pods) {
      const double all_idle = pod.popularity * node.idle();
      const bool cpu_suffices = pod.cpu <= node.cpu();
      if (pod.gpus == 0) {
        cpu_pod_fits += cpu_suffices ? all_idle : 0;
        cpu_pod_does_not += cpu_suffices ? 0 : all_idle;
      } else if (admits[pod.admitted + type] == 0) {
        not_admitted += all_idle;
      } else if (!node.has_devices_for(pod)) {
        has_cpu += cpu_suffices ? all_idle : 0;
        lacks_both += cpu_suffices ? 0 : all_idle;
      } else if (cpu_suffices) {
        has_cpu += pod.popularity * node.too_small_for(pod.share);
      } else {
        lacks_cpu += all_idle;
      }
    }
    return lacks_both + has_cpu + lacks_cpu + cpu_pod_fits + cpu_pod_does_not + not_admitted;
  }

  std::span<const TypicalPod> pods{};
  std::span<const std::uint8_t> admits{};  // rows of one flag for each node type
};

// The largest groups of like instances that together make up 95% of a workload.
class TypicalPods {
 public:
  TypicalPods(const Fleet& fleet, const Workload& workload);

  Fragmentation fragmentation() const { return {pods_, admits_}; }

 private:
  std::vector<TypicalPod> pods_;
  std::vector<std::uint8_t> admits_;
};

}  // namespace berth
