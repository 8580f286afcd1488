// Takes chunks of a batch through one stream: requests up, the kernel, results down.
#pragma once

#include <span>
#include <vector>

#include "cuda/buffers.hpp"

namespace berth::cuda {

class Pipeline {
 public:
  // Some blocks of one item, and where their results go.
  struct Work {
    Request request{};
    std::size_t first_block = 0;
    DeviceSpan<LaneMask> admitted{};
    std::span<ScoreBlock> scores{};  // may be empty
    Key* best = nullptr;             // is raised; null for all of a chunk, or for none
  };

  Pipeline(Device& device, StreamId stream);

  // Returns without waiting. The chunk must last until finish(), which must precede the next start.
  void start(std::span<const Work> chunk, const Formula& formula, const DeviceNodes& nodes);

  // Waits for the stream, and delivers the results of the chunk, if one was started.
  void finish();

 private:
  Device& device_;
  StreamId stream_;
  std::span<const Work> chunk_;
  std::vector<Piece> pieces_;
  Shuttle<Piece> sent_pieces_;
  Shuttle<Score> scores_;
  Shuttle<Key> best_;
};

}  // namespace berth::cuda
