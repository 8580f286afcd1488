// Measures how many candidates a second each back end scores. A candidate is a shape and a node.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "cuda/device.hpp"
#include "tests/cuda/support/random_cluster.hpp"

namespace berth::cuda {

// What a batch returns. The engine's score cache takes all scores.
enum class Result : std::uint8_t { best, scores };

// The cores that this process may use.
std::size_t usable_cores();

// Each rate is the best of three short spells, after a batch to warm up.
class Rates {
 public:
  explicit Rates(std::size_t nodes);

  double on_cpu(std::string_view policy, Backend backend, std::size_t threads, Result result);

  // From the call to the results in host memory, with a few changed nodes in every batch.
  double on_device(const OpenDevice& open, std::string_view policy, std::size_t shapes,
                   Result result);

  // What scoring a node that fits reads of the device's memory, on average, and writes.
  double bytes_per_candidate(std::string_view policy, Result result);

 private:
  std::unique_ptr<BuiltInPolicy> trained(std::string_view policy, Backend backend);
  double spell(BatchScorer& scorer, std::size_t shapes, Result result,
               std::span<const Slot> changed) const;

  RandomCluster cluster_;
  std::vector<ScoreBlock> ceilings_;
};

}  // namespace berth::cuda
