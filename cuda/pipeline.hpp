// Takes chunks of a batch through one stream: requests up, the kernel, results down.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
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

  Pipeline(Device& device, StreamId stream)
      : device_(device),
        stream_(stream),
        sent_pieces_(device, stream),
        scores_(device, stream),
        best_(device, stream) {}

  // Returns without waiting. The chunk must last until finish(), which must precede the next start.
  void start(std::span<const Work> chunk, const Formula& formula, const DeviceNodes& nodes) {
    std::size_t wanted = 0;
    for (const Work& work : chunk) wanted += work.scores.size() * kLanes;
    scores_.reset(wanted);
    best_.reset(chunk.front().best != nullptr ? chunk.size() : 0);

    pieces_.clear();
    std::size_t first_score = 0;
    std::size_t most_nodes = 0;
    for (const Work& work : chunk) {
      pieces_.push_back({work.request, static_cast<Slot>(work.first_block * kLanes), work.admitted,
                         scores_.on_device().part(first_score, work.scores.size() * kLanes)});
      first_score += work.scores.size() * kLanes;
      most_nodes = std::max(most_nodes, work.admitted.size * kLanes);
    }
    sent_pieces_.upload(pieces_);
    best_.clear();
    device_.launch(stream_, formula,
                   {nodes, sent_pieces_.on_device(), best_.on_device(), most_nodes,
                    nodes.builds.size == 0 ? kPlainNodesPerThread : 1});
    scores_.download();
    best_.download();
    chunk_ = chunk;
  }

  // Waits for the stream, and delivers the results of the chunk, if one was started.
  void finish() {
    device_.wait(stream_);
    const Score* scores = scores_.on_host().data();
    for (std::size_t index = 0; const Work& work : std::exchange(chunk_, {})) {
      for (ScoreBlock& block : work.scores) {
        std::copy_n(scores, kLanes, block.lanes.begin());
        scores += kLanes;
      }
      if (work.best != nullptr) *work.best = larger(*work.best, best_.on_host()[index++]);
    }
  }

 private:
  // A formula of totals is so cheap that one node a thread would be mostly overhead.
  static constexpr std::uint32_t kPlainNodesPerThread = 4;

  Device& device_;
  StreamId stream_;
  std::span<const Work> chunk_;
  std::vector<Piece> pieces_;
  Shuttle<Piece> sent_pieces_;
  Shuttle<Score> scores_;
  Shuttle<Key> best_;
};

}  // namespace berth::cuda
