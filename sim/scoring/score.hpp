// What scoring sees of a node and of a request. This header compiles for the CPU and for CUDA.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "base/units.hpp"
#include "sim/model/reason.hpp"

#ifdef __CUDACC__
#define BERTH_HOST_DEVICE __host__ __device__ inline
#else
#define BERTH_HOST_DEVICE [[gnu::always_inline]] inline
#endif

namespace berth {

// Higher is better. A node that fits scores 0 or more. A negative score names the first rule that
// the node breaks, later rules scoring higher, so the best score of a full cluster says why it is.
using Score = std::int32_t;

inline constexpr Score kMaxScore = std::numeric_limits<Score>::max();

constexpr Score refusal(Reason reason) {
  return static_cast<Score>(reason) - static_cast<Score>(kReasons.size());
}
constexpr Reason reason_of(Score refused) {
  return static_cast<Reason>(refused + static_cast<Score>(kReasons.size()));
}

inline constexpr Score kMinScore = refusal(Reason::role);

// What one instance takes. A GPU request above one device is rounded up to whole devices.
using Demand = PerResource<std::int32_t>;

// A share needs one GPU.
constexpr std::int32_t gpu_count(const Demand& demand) {
  return static_cast<std::int32_t>(devices_for(demand.gpu));
}

struct NodeState {
  // A resource that is not modelled is always INT32_MAX.
  PerResource<std::int32_t> free{};
  // 1 / capacity, which turns an amount into a share of the node; 0 if the node has none of the
  // resource, or it is not modelled.
  PerResource<float> per_unit{};
  // The largest requests that the devices can take.
  std::int32_t gpu_room = 0;
  std::int32_t rdma_room = 0;
};

// The most of each resource that one instance could ask for.
constexpr Resources largest_request(const NodeState& node) {
  return {node.free.cpu, node.free.memory, node.free.disk, node.gpu_room, node.rdma_room};
}

// `score` if the node has room for the demand, or else the refusal. Branch-free.
BERTH_HOST_DEVICE Score if_it_fits(const Demand& demand, const NodeState& node, Score score) {
  score = node.rdma_room < demand.rdma ? refusal(Reason::rdma) : score;
  score = node.gpu_room < demand.gpu ? refusal(Reason::gpu) : score;
  score = node.free.disk < demand.disk ? refusal(Reason::disk) : score;
  score = node.free.memory < demand.memory ? refusal(Reason::memory) : score;
  return node.free.cpu < demand.cpu ? refusal(Reason::cpu) : score;
}

// Sixteen 32-bit values fill a cache line.
inline constexpr std::size_t kLanes = 16;

constexpr std::size_t blocks_for(std::size_t lanes) { return (lanes + kLanes - 1) / kLanes; }

template <class Value>
using Lanes = std::array<Value, kLanes>;

template <class Value>
BERTH_HOST_DEVICE PerResource<Value> load_lane(const PerResource<Lanes<Value>>& from,
                                               std::size_t lane) {
  return {from.cpu[lane], from.memory[lane], from.disk[lane], from.gpu[lane], from.rdma[lane]};
}

template <class Value>
BERTH_HOST_DEVICE void store_lane(PerResource<Lanes<Value>>& to, std::size_t lane,
                                  const PerResource<Value>& values) {
  to.cpu[lane] = values.cpu;
  to.memory[lane] = values.memory;
  to.disk[lane] = values.disk;
  to.gpu[lane] = values.gpu;
  to.rdma[lane] = values.rdma;
}

// The states of sixteen nodes, as a structure of arrays.
struct alignas(64) NodeBlock {
  PerResource<Lanes<std::int32_t>> free{};
  PerResource<Lanes<float>> per_unit{};
  Lanes<std::int32_t> gpu_room{};
  Lanes<std::int32_t> rdma_room{};

  BERTH_HOST_DEVICE NodeState load(std::size_t lane) const {
    return {load_lane(free, lane), load_lane(per_unit, lane), gpu_room[lane], rdma_room[lane]};
  }

  // All but the capacities, which never change.
  BERTH_HOST_DEVICE void store_free(std::size_t lane, const NodeState& node) {
    store_lane(free, lane, node.free);
    gpu_room[lane] = node.gpu_room;
    rdma_room[lane] = node.rdma_room;
  }

  void store(std::size_t lane, const NodeState& node) {
    store_free(lane, node);
    store_lane(per_unit, lane, node.per_unit);
  }
};

struct alignas(64) ScoreBlock {
  Lanes<Score> lanes{};
};

}  // namespace berth
