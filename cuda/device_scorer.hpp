// Batch scoring on a Device.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "cuda/pipeline.hpp"
#include "cuda/resident_nodes.hpp"
#include "policies/placement/formula_policy.hpp"

namespace berth::cuda {

// The most that one launch takes, which bounds the memory of a batch of any size. None is 0.
struct ChunkLimits {
  std::size_t blocks = std::size_t{1} << 17U;  // 8 MiB of scores
  std::size_t pieces = 4096;                   // a grid has at most 65,535 rows
  std::size_t deltas = 8192;
};

// Of no further use once it has thrown.
class DeviceScorer final : public BatchScorer {
 public:
  // Keeps references to the policy and the nodes.
  DeviceScorer(std::unique_ptr<Device> device, const BuiltInPolicy& policy, const NodeSource& nodes,
               ChunkLimits limits = {});

  void score(std::span<const Slot> changed, std::span<const BatchItem> items,
             std::span<Best> best) override;

 private:
  using Chunk = std::span<const Pipeline::Work>;

  const Formula& resident_formula();
  DeviceSpan<LaneMask> resident_admission(const BatchItem& item);
  void split_into_work(std::span<const BatchItem> items);
  Chunk first_chunk(Chunk work) const;

  std::unique_ptr<Device> device_;
  const BuiltInPolicy& policy_;
  const NodeSource& source_;
  ChunkLimits limits_;
  Uploader uploader_;

  std::optional<ResidentNodes> nodes_;
  std::unordered_map<std::uint32_t, Buffer<LaneMask>> admissions_;
  std::vector<Buffer<std::byte>> tables_;
  Formula formula_;  // points into tables_
  std::optional<std::uint32_t> epoch_;

  std::vector<Pipeline::Work> work_;
  std::vector<Key> best_;
  std::array<Pipeline, kStreams> pipelines_;
};

}  // namespace berth::cuda
