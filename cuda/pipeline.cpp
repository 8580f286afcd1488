#include "cuda/pipeline.hpp"

#include <algorithm>
#include <utility>

namespace berth::cuda {
namespace {

// A formula of totals is so cheap that one node a thread would be mostly overhead.
constexpr std::uint32_t kPlainNodesPerThread = 4;

}  // namespace

Pipeline::Pipeline(Device& device, StreamId stream)
    : device_(device),
      stream_(stream),
      sent_pieces_(device, stream),
      scores_(device, stream),
      best_(device, stream) {}

void Pipeline::start(std::span<const Work> chunk, const Formula& formula,
                     const DeviceNodes& nodes) {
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

void Pipeline::finish() {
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

}  // namespace berth::cuda
