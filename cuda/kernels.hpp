// The kernels. nvcc compiles them for a GPU, and the tests run the same source on an emulated grid.
//
// A kernel is called with its Block, which has:
//   x(), y()                 its place in the grid
//   each_thread(step)        every thread runs step(its index), in no order
//   raise_to_max(key, step)  likewise, and `key` rises atomically to the largest that they return
// Code outside a step is the same for all threads, so none can miss the reduction's barrier.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "policies/placement/formula.hpp"

#ifdef __CUDACC__
#define BERTH_DEVICE __device__ inline
#else
#define BERTH_DEVICE inline
#endif

namespace berth::cuda {

inline constexpr std::uint32_t kThreads = 256;  // in a block

struct Grid {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
};

constexpr std::uint32_t tiles_for(std::size_t count, std::size_t tile) {
  return static_cast<std::uint32_t>((count + tile - 1) / tile);
}

// Values in the device's memory. The emulation checks every access.
template <class Value>
struct DeviceSpan {
  Value* data = nullptr;
  std::size_t size = 0;

  BERTH_HOST_DEVICE DeviceSpan part(std::size_t first, std::size_t count) const {
#ifndef __CUDA_ARCH__
    if (first > size || count > size - first) throw std::out_of_range("beyond a device buffer");
#endif
    return {data + first, count};
  }
  BERTH_HOST_DEVICE Value& operator[](std::size_t index) const { return *part(index, 1).data; }
};

// The NodeBuilds of sixteen nodes, as a structure of arrays.
struct alignas(64) BuildBlock {
  Lanes<std::size_t> first{};
  Lanes<std::int32_t> gpus{};
  Lanes<std::int32_t> rnics{};
  Lanes<std::int32_t> has_gpu_memory{};
  PerResource<Lanes<std::int32_t>> capacity{};
  Lanes<std::uint32_t> type{};

  BERTH_HOST_DEVICE NodeBuild load(std::size_t lane) const {
    return {{first[lane], gpus[lane], rnics[lane], has_gpu_memory[lane] != 0},
            load_lane(capacity, lane),
            type[lane]};
  }

  void store(std::size_t lane, const NodeBuild& build) {
    first[lane] = build.devices.first;
    gpus[lane] = build.devices.gpus;
    rnics[lane] = build.devices.rnics;
    has_gpu_memory[lane] = build.devices.has_gpu_memory ? 1 : 0;
    store_lane(capacity, lane, build.capacity);
    type[lane] = build.type;
  }
};

// Neighbouring threads take neighbouring lanes, so a warp loads a field as two runs of 64 bytes.
// `builds` and `devices` are empty unless the policy scores devices.
struct DeviceNodes {
  DeviceSpan<NodeBlock> blocks{};
  DeviceSpan<BuildBlock> builds{};
  DeviceSpan<std::int32_t> devices{};

  BERTH_HOST_DEVICE NodeView view(Slot slot) const {
    const NodeBuild build = builds[slot / kLanes].load(slot % kLanes);
    return view_of(blocks[slot / kLanes].load(slot % kLanes), build,
                   devices.part(0, build.devices.end()).data);
  }
};

struct NodeDelta {
  Slot slot = 0;
  NodeState state{};
  std::uint32_t first_value = 0;  // what is free on its devices, in NodeUpdate::values
  std::uint32_t value_count = 0;
};

// One thread for each delta. No two deltas have the same slot.
struct NodeUpdate {
  DeviceNodes nodes{};
  DeviceSpan<NodeDelta> deltas{};
  DeviceSpan<std::int32_t> values{};

  Grid grid() const { return {tiles_for(deltas.size, kThreads)}; }
};

template <class Block>
BERTH_DEVICE void update_nodes(Block& block, const NodeUpdate& update) {
  const std::size_t first = std::size_t{block.x()} * kThreads;
  block.each_thread([first, &update](std::uint32_t thread) {
    if (first + thread >= update.deltas.size) return;
    const NodeDelta delta = update.deltas[first + thread];
    const std::size_t lane = delta.slot % kLanes;
    update.nodes.blocks[delta.slot / kLanes].store_free(lane, delta.state);
    for (std::size_t value = 0; value < delta.value_count; ++value) {
      update.nodes.devices[update.nodes.builds[delta.slot / kLanes].first[lane] + value] =
          update.values[delta.first_value + value];
    }
  });
}

// A Best as one number: the higher score is larger, and of equal scores the lower slot. So the
// maximum is the CPU's answer in whatever order it is taken. 0 is below every key.
using Key = unsigned long long;  // as CUDA's atomicMax has it

BERTH_HOST_DEVICE Key key_of(Score score, Slot slot) {
  return Key{static_cast<std::uint32_t>(score) ^ 0x8000'0000U} << 32U | ~slot;
}
inline Best best_of(Key key) {
  return {static_cast<Score>(static_cast<std::uint32_t>(key >> 32U) ^ 0x8000'0000U),
          ~static_cast<Slot>(key)};
}
BERTH_HOST_DEVICE Key larger(Key a, Key b) { return a > b ? a : b; }

// A bit for each lane of a block.
using LaneMask = std::uint16_t;
static_assert(sizeof(LaneMask) * 8 == kLanes);

// One request against a run of blocks: a BatchItem, or as much of one as fits a launch.
struct Piece {
  Request request{};
  Slot first_slot = 0;
  DeviceSpan<LaneMask> admitted{};  // one for each block
  DeviceSpan<Score> scores{};       // empty if they are not wanted
};

// A row of the grid takes a piece, and a block of it a tile of nodes.
struct ScoreLaunch {
  DeviceNodes nodes{};
  DeviceSpan<Piece> pieces{};
  DeviceSpan<Key> best{};        // by piece, all 0 beforehand; empty if it is not wanted
  std::size_t most_nodes = 0;    // of any piece
  std::uint32_t per_thread = 1;  // nodes

  Grid grid() const {
    return {tiles_for(most_nodes, std::size_t{kThreads} * per_thread),
            static_cast<std::uint32_t>(pieces.size)};
  }
};

// What BatchScorer promises, for a node that admits the request.
template <class Policy>
BERTH_DEVICE Score score_node(const Policy& policy, const Request& request,
                              const DeviceNodes& nodes, Slot slot) {
  const Score score =
      score_lane(policy, request.demand, nodes.blocks[slot / kLanes], slot % kLanes);
  if constexpr (ScoresDevices<Policy>) {
    if (score >= 0) {
      const NodeView node = nodes.view(slot);
      return node.has_gpu_memory_for(request) ? policy(request, node).score : 0;
    }
  }
  return score;
}

template <class Block, class Policy>
BERTH_DEVICE void score_pieces(Block& block, const Policy& policy, const ScoreLaunch& launch) {
  static_assert(std::is_trivially_copyable_v<Policy> && sizeof(Policy) <= 3072,
                "a formula is a kernel argument: put what is large in a table");
  const Piece piece = launch.pieces[block.y()];
  const std::size_t tile = std::size_t{kThreads} * launch.per_thread;
  const std::size_t first = block.x() * tile;
  const std::size_t nodes = piece.admitted.size * kLanes;
  if (first >= nodes) return;
  const std::size_t end = first + tile < nodes ? first + tile : nodes;

  const auto score_tile = [&](std::uint32_t thread) {
    Key most = 0;
    for (std::size_t leaf = first + thread; leaf < end; leaf += kThreads) {
      const auto slot = static_cast<Slot>(piece.first_slot + leaf);
      Score score = kMinScore;
      if ((piece.admitted[leaf / kLanes] >> leaf % kLanes & 1) != 0)
        score = score_node(policy, piece.request, launch.nodes, slot);
      if (piece.scores.size != 0) piece.scores[leaf] = score;
      most = larger(most, key_of(score, slot));
    }
    return most;
  };
  if (launch.best.size == 0) return block.each_thread(score_tile);
  block.raise_to_max(launch.best[block.y()], score_tile);
}

}  // namespace berth::cuda
