#include "cuda/device_scorer.hpp"

#include <algorithm>
#include <utility>
#include <variant>

namespace berth::cuda {

DeviceScorer::DeviceScorer(std::unique_ptr<Device> device, const BuiltInPolicy& policy,
                           const NodeSource& nodes, ChunkLimits limits)
    : device_(std::move(device)),
      policy_(policy),
      source_(nodes),
      limits_(limits),
      uploader_(*device_, limits.blocks * sizeof(ScoreBlock)),
      formula_(policy.formula()),
      pipelines_{Pipeline(*device_, 0), Pipeline(*device_, 1)} {}

void DeviceScorer::score(std::span<const Slot> changed, std::span<const BatchItem> items,
                         std::span<Best> best) {
  const Formula& formula = resident_formula();
  best_.assign(best.size(), 0);
  split_into_work(items);
  if (nodes_) {
    nodes_->update(changed, limits_.deltas);
  } else {
    nodes_.emplace(*device_, uploader_, source_, policy_.scores_devices());
  }
  // A single chunk follows the deltas on their own stream, and need not wait for them here.
  if (first_chunk(work_).size() < work_.size()) device_->wait(0);

  // The streams take turns, so that one chunk's results travel while the next is scored.
  std::size_t turn = 0;
  for (Chunk rest = work_; !rest.empty(); ++turn) {
    Pipeline& pipeline = pipelines_[turn % kStreams];
    if (turn >= kStreams) pipeline.finish();
    const Chunk chunk = first_chunk(rest);
    pipeline.start(chunk, formula, nodes_->on_device());
    rest = rest.subspan(chunk.size());
  }
  for (StreamId stream = 0; stream < kStreams; ++stream)
    pipelines_[(turn + stream) % kStreams].finish();
  std::ranges::transform(best_, best.begin(), best_of);
}

const Formula& DeviceScorer::resident_formula() {
  if (epoch_ == policy_.epoch()) return formula_;
  tables_.clear();
  formula_ = policy_.formula();
  const auto move_to_device = [&]<class Value>(std::span<const Value>& table) {
    const auto& copy = tables_.emplace_back(uploader_.copy<std::byte>(std::as_bytes(table)));
    table = {reinterpret_cast<const Value*>(copy.data()), table.size()};
  };
  std::visit([&](auto& formula) { formula.for_each_table(move_to_device); }, formula_);
  epoch_ = policy_.epoch();
  return formula_;
}

DeviceSpan<LaneMask> DeviceScorer::resident_admission(const BatchItem& item) {
  const auto [known, is_new] = admissions_.try_emplace(item.admission);
  if (is_new) {
    std::vector<LaneMask> masks(item.ceilings.size());
    for (std::size_t leaf = 0; leaf < masks.size() * kLanes; ++leaf) {
      if (item.ceilings[leaf / kLanes].lanes[leaf % kLanes] == kMaxScore)
        masks[leaf / kLanes] |= static_cast<LaneMask>(1U << leaf % kLanes);
    }
    known->second = uploader_.copy<LaneMask>(masks);
  }
  return known->second.span();
}

void DeviceScorer::split_into_work(std::span<const BatchItem> items) {
  work_.clear();
  for (std::size_t index = 0; index < items.size(); ++index) {
    const BatchItem& item = items[index];
    const DeviceSpan<LaneMask> admitted = resident_admission(item);
    for (std::size_t done = 0; done < admitted.size; done += limits_.blocks) {
      const std::size_t count = std::min(limits_.blocks, admitted.size - done);
      work_.push_back({item.request, item.first_block + done, admitted.part(done, count),
                       item.scores.empty() ? item.scores : item.scores.subspan(done, count),
                       best_.empty() ? nullptr : &best_[index]});
    }
  }
}

DeviceScorer::Chunk DeviceScorer::first_chunk(Chunk work) const {
  std::size_t count = 0;
  for (std::size_t blocks = 0; count < std::min(work.size(), limits_.pieces); ++count) {
    blocks += work[count].admitted.size;
    if (blocks > limits_.blocks) break;
  }
  return work.first(count);
}

}  // namespace berth::cuda
