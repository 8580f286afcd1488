// Remembers costly scores by shape and node state, since many nodes pass through the same states.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/node_view.hpp"
#include "sim/random.hpp"

namespace berth {

// A case is known by a 64-bit hash, and takes the place of any other that shares its slot. A lookup
// confuses two cases with a chance of 2^-48.
class ScoreMemo {
 public:
  Choice find_or(std::uint32_t epoch, const Request& request, const NodeView& node,
                 const auto& compute) {
    const std::uint64_t key = hash_of(epoch, request, node);
    Entry& entry = entries_[key % kEntries];
    if (entry.key != key) {
      const Choice choice = compute();
      entry = {key, choice.score, static_cast<std::int16_t>(choice.gpu),
               static_cast<std::int16_t>(choice.rnic)};
    }
    return {entry.score, entry.gpu, entry.rnic};
  }

 private:
  static constexpr std::size_t kEntries = std::size_t{1} << 16U;

  struct Entry {
    std::uint64_t key = 0;
    Score score = 0;
    std::int16_t gpu = 0;
    std::int16_t rnic = 0;
  };

  // A sum of scrambled words, so that they are mixed side by side and not one after the other.
  static std::uint64_t hash_of(std::uint32_t epoch, const Request& request, const NodeView& node) {
    std::uint64_t hash = 0;
    std::uint64_t salt = 0;
    const auto add = [&](std::uint32_t high, std::uint32_t low) {
      salt += 0x9e3779b97f4a7c15U;
      hash += scramble((std::uint64_t{high} << 32U | low) + salt);
    };
    add(epoch, request.shape);
    add(node.type, node.free.cpu);
    add(node.free.memory, node.free.disk);
    for (const auto devices : {node.gpus, node.rnics, node.gpu_memory}) {
      for (std::size_t device = 0; device < devices.size(); device += 2)
        add(devices[device], device + 1 < devices.size() ? devices[device + 1] : 0);
    }
    return hash;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(kEntries);
};

}  // namespace berth
