// What a policy that scores devices sees of a node. This header compiles for the CPU and for CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/scoring/score.hpp"

namespace berth {

inline constexpr auto kWholeDevice = static_cast<std::int32_t>(kWholeGpu);

// One instance that is to be placed.
struct Request {
  Demand demand{};
  std::uint32_t shape = 0;      // position in Workload::shapes()
  std::int32_t gpu_memory = 0;  // MiB on each device that it uses
  bool is_remainder = false;

  BERTH_HOST_DEVICE bool is_share() const { return demand.gpu > 0 && demand.gpu < kWholeDevice; }
  BERTH_HOST_DEVICE std::int32_t whole_gpus() const { return demand.gpu / kWholeDevice; }
};

// Leaves the choice to the engine: the fullest device that holds the share.
inline constexpr std::int32_t kUsualDevice = -1;

struct Choice {
  Score score = 0;
  std::int32_t gpu = kUsualDevice;  // for a share; whole GPUs are all alike
  std::int32_t rnic = kUsualDevice;
};

struct NodeView : NodeState {
  Demand capacity{};       // 0 if the node has none of a resource, or it is not modelled
  std::uint32_t type = 0;  // position in Fleet::types

  // What is free on each device. GPU memory is empty if it is not modelled.
  std::span<const std::int32_t> gpus{};
  std::span<const std::int32_t> rnics{};
  std::span<const std::int32_t> gpu_memory{};

  // By GPU: how many whole GPUs the instance on it has; 0 if it is shared or untouched.
  std::span<const std::int32_t> held_whole{};

  BERTH_HOST_DEVICE bool holds_share(std::size_t gpu, const Request& request) const {
    return gpus[gpu] >= request.demand.gpu &&
           (gpu_memory.empty() || gpu_memory[gpu] >= request.gpu_memory);
  }

  BERTH_HOST_DEVICE bool has_gpu_memory_for(const Request& request) const {
    if (request.gpu_memory == 0 || gpu_memory.empty()) return true;
    const std::int32_t share = on_each_device(request.demand.gpu);
    std::int32_t able = 0;
    for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu)
      able += gpus[gpu] >= share && gpu_memory[gpu] >= request.gpu_memory ? 1 : 0;
    return able * share >= request.demand.gpu;
  }

  // What is free on the GPU that the engine would give to a share.
  BERTH_HOST_DEVICE std::int32_t tightest_gpu(const Request& request) const {
    std::int32_t least = kWholeDevice;
    for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu)
      least = gpus[gpu] < least && holds_share(gpu, request) ? gpus[gpu] : least;
    return least;
  }
};

// Where a node's devices lie in one array for the whole cluster.
struct DeviceRange {
  std::size_t first = 0;
  std::int32_t gpus = 0;
  std::int32_t rnics = 0;
  bool has_gpu_memory = false;

  BERTH_HOST_DEVICE std::size_t first_rnic() const { return first + gpus; }
  BERTH_HOST_DEVICE std::size_t first_holder() const { return first_rnic() + rnics; }
  BERTH_HOST_DEVICE std::size_t first_memory() const { return first_holder() + gpus; }
  BERTH_HOST_DEVICE std::size_t end() const { return first_memory() + (has_gpu_memory ? gpus : 0); }
};

// What never changes about a node.
struct NodeBuild {
  DeviceRange devices{};
  Demand capacity{};
  std::uint32_t type = 0;
};

BERTH_HOST_DEVICE NodeView view_of(const NodeState& state, const NodeBuild& build,
                                   const std::int32_t* devices) {
  const DeviceRange& range = build.devices;
  return {state,
          build.capacity,
          build.type,
          {devices + range.first, devices + range.first_rnic()},
          {devices + range.first_rnic(), devices + range.first_holder()},
          {devices + range.first_memory(), devices + range.end()},
          {devices + range.first_holder(), devices + range.first_memory()}};
}

}  // namespace berth
