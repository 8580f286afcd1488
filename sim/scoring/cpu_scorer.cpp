#include "sim/scoring/cpu_scorer.hpp"

#include <algorithm>

namespace berth {
namespace {

Best best_of(std::span<const ScoreBlock> scores, std::size_t first_block) {
  Lanes<Score> most = scores.front().lanes;
  for (const ScoreBlock& block : scores) {
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      most[lane] = std::max(most[lane], block.lanes[lane]);
  }
  const Score best = std::ranges::max(most);
  const auto lane = [&](std::size_t leaf) { return scores[leaf / kLanes].lanes[leaf % kLanes]; };
  std::size_t leaf = 0;
  while (lane(leaf) != best) ++leaf;
  return {best, static_cast<Slot>(first_block * kLanes + leaf)};
}

}  // namespace

// A sum of scrambled words, so that they are mixed side by side and not one after the other.
Fingerprint fingerprint_of(const NodeView& node) {
  Fingerprint hash = 0;
  std::uint64_t salt = 0;
  const auto add = [&](std::uint32_t high, std::uint32_t low) {
    salt += 0x9e3779b97f4a7c15U;
    hash += scramble((std::uint64_t{high} << 32U | low) + salt);
  };
  add(node.type, node.free.cpu);
  add(node.free.memory, node.free.disk);
  // Shares and counts of devices fit 16 bits.
  for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu)
    add(node.gpus[gpu] << 16 | node.held_whole[gpu],
        node.gpu_memory.empty() ? 0 : node.gpu_memory[gpu]);
  for (std::size_t rnic = 0; rnic < node.rnics.size(); rnic += 2)
    add(node.rnics[rnic], rnic + 1 < node.rnics.size() ? node.rnics[rnic + 1] : 0);
  return hash;
}

CpuScorer::CpuScorer(const PlacementPolicy& policy, const NodeSource& nodes)
    : policy_(policy), nodes_(nodes), memo_(nodes.fingerprints().empty() ? 0 : kMemoSize) {}

void CpuScorer::score(std::span<const Slot> /*changed*/, std::span<const BatchItem> items,
                      std::span<Best> best) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    const BatchItem& item = items[index];
    if (item.scores.empty()) scratch_.resize(item.ceilings.size());
    const std::span<ScoreBlock> scores = item.scores.empty() ? scratch_ : item.scores;
    fill(item, scores);
    if (!best.empty()) best[index] = best_of(scores, item.first_block);
  }
}

void CpuScorer::fill(const BatchItem& item, std::span<ScoreBlock> scores) {
  policy_.score(item.request.demand, nodes_.blocks().subspan(item.first_block, scores.size()),
                scores);
  for (std::size_t block = 0; block < scores.size(); ++block) {
    const Lanes<Score> ceilings = item.ceilings[block].lanes;
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      scores[block].lanes[lane] = std::min(scores[block].lanes[lane], ceilings[lane]);
  }
  if (!policy_.scores_devices()) return;
  const std::span<const Fingerprint> states = nodes_.fingerprints();
  for (std::size_t leaf = 0; leaf < scores.size() * kLanes; ++leaf) {
    Score& score = scores[leaf / kLanes].lanes[leaf % kLanes];
    if (score < 0) continue;
    const auto slot = static_cast<Slot>(item.first_block * kLanes + leaf);
    score = states.empty() ? ask_policy(item.request, slot)
                           : score_devices(item.request, slot, states[slot]);
  }
}

// A node that is short of GPU memory is left to the filter.
Score CpuScorer::ask_policy(const Request& request, Slot slot) const {
  const NodeView node = nodes_.view(slot);
  return node.has_gpu_memory_for(request) ? policy_.choose(request, node).score : 0;
}

}  // namespace berth
