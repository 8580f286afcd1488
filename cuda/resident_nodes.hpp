// The device's copy of the nodes: sent whole once, and then kept up by deltas.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cuda/buffers.hpp"

namespace berth::cuda {

class ResidentNodes {
 public:
  // Takes the nodes as they stand, and keeps a reference to the source.
  ResidentNodes(Device& device, Uploader& uploader, const NodeSource& source, bool with_insides)
      : device_(device),
        source_(source),
        with_insides_(with_insides),
        blocks_(uploader.copy(source.blocks())),
        sent_deltas_(device, 0),
        sent_values_(device, 0) {
    if (with_insides) send_insides(uploader);
  }

  // Leaves the last launch on stream 0, which must be waited for before the next call.
  void update(std::span<const Slot> changed, std::size_t most_per_launch) {
    for (std::size_t done = 0; done < changed.size(); done += most_per_launch) {
      if (done > 0) device_.wait(0);
      send_deltas(changed.subspan(done, std::min(most_per_launch, changed.size() - done)));
    }
  }

  DeviceNodes on_device() const { return {blocks_.span(), builds_.span(), devices_.span()}; }

 private:
  // In the order of DeviceRange.
  static void append_devices(const NodeView& node, std::vector<std::int32_t>& values) {
    for (const auto part : {node.gpus, node.rnics, node.held_whole, node.gpu_memory})
      values.insert(values.end(), part.begin(), part.end());
  }

  void send_insides(Uploader& uploader) {
    std::vector<BuildBlock> builds(blocks_.size());
    std::vector<std::int32_t> devices;
    for (Slot slot = 0; slot < source_.size(); ++slot) {
      const NodeView node = source_.view(slot);
      const DeviceRange range{devices.size(), static_cast<std::int32_t>(node.gpus.size()),
                              static_cast<std::int32_t>(node.rnics.size()),
                              !node.gpu_memory.empty()};
      builds[slot / kLanes].store(slot % kLanes, {range, node.capacity, node.type});
      append_devices(node, devices);
    }
    builds_ = uploader.copy<BuildBlock>(builds);
    devices_ = uploader.copy<std::int32_t>(devices);
  }

  void send_deltas(std::span<const Slot> slots) {
    deltas_.clear();
    values_.clear();
    for (const Slot slot : slots) {
      const NodeView node = source_.view(slot);
      const std::size_t first = values_.size();
      if (with_insides_) append_devices(node, values_);
      deltas_.push_back({slot, node, static_cast<std::uint32_t>(first),
                         static_cast<std::uint32_t>(values_.size() - first)});
    }
    sent_deltas_.upload(deltas_);
    sent_values_.upload(values_);
    device_.launch(0, NodeUpdate{on_device(), sent_deltas_.on_device(), sent_values_.on_device()});
  }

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
