// The device's copy of the nodes: sent whole once, and then kept up by deltas.
#pragma once

#include <span>
#include <vector>

#include "cuda/buffers.hpp"

namespace berth::cuda {

class ResidentNodes {
 public:
  // Takes the nodes as they stand, and keeps a reference to the source.
  ResidentNodes(Device& device, Uploader& uploader, const NodeSource& source, bool with_insides);

  // Leaves the last launch on stream 0, which must be waited for before the next call.
  void update(std::span<const Slot> changed, std::size_t most_per_launch);

  DeviceNodes on_device() const { return {blocks_.span(), builds_.span(), devices_.span()}; }

 private:
  void send_insides(Uploader& uploader);
  void send_deltas(std::span<const Slot> slots);

  Device& device_;
  const NodeSource& source_;
  bool with_insides_;
  Buffer<NodeBlock> blocks_;
  Buffer<BuildBlock> builds_;
  Buffer<std::int32_t> devices_;

  std::vector<NodeDelta> deltas_;
  std::vector<std::int32_t> values_;
  Shuttle<NodeDelta> sent_deltas_;
  Shuttle<std::int32_t> sent_values_;
};

}  // namespace berth::cuda
