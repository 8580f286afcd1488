#include "tests/cuda/support/agreement.hpp"

#include <array>
#include <vector>

#include "sim/scoring/cpu_scorer.hpp"

namespace berth::cuda {
namespace {

struct Admitted {
  std::size_t first_block;
  std::vector<ScoreBlock> ceilings;
};

// All nodes; some of the middle ones; and a last block in which none is open.
std::vector<Admitted> admissions_of(RandomCluster& cluster) {
  const std::size_t blocks = cluster.blocks().size();
  return {{0, cluster.ceilings(0, blocks, 1)},
          {blocks / 3, cluster.ceilings(blocks / 3, blocks / 2 + 1, 0.6)},
          {0, cluster.ceilings(0, blocks, 1)},
          {blocks - 1, cluster.ceilings(blocks - 1, 1, 0)}};
}

struct Round {
  std::size_t changes;
  std::size_t arrivals;
  std::size_t scores_for_every;  // so many items; 0 for none
  bool wants_best;
};

constexpr std::array kRounds{Round{3, 0, 1, true}, Round{1, 2, 0, true},
                             Round{SIZE_MAX, 0, 1, false}, Round{0, 10, 2, true},
                             Round{40, 50, 1, true}};

struct Answers {
  std::vector<std::vector<ScoreBlock>> scores;
  std::vector<Best> best;
};

Answers ask(BatchScorer& scorer, std::span<const Slot> changed, std::span<const Request> requests,
            std::span<const Admitted> admissions, const Round& round) {
  Answers answers{std::vector<std::vector<ScoreBlock>>(requests.size()),
                  std::vector<Best>(round.wants_best ? requests.size() : 0)};
  std::vector<BatchItem> items;
  items.reserve(requests.size());
  for (std::size_t index = 0; index < requests.size(); ++index) {
    const auto id = static_cast<std::uint32_t>((index + round.arrivals) % admissions.size());
    const auto& [first_block, ceilings] = admissions[id];
    if (round.scores_for_every != 0 && index % round.scores_for_every == 0)
      answers.scores[index].resize(ceilings.size());
    items.push_back({requests[index], id, first_block, ceilings, answers.scores[index]});
  }
  scorer.score(changed, items, answers.best);
  return answers;
}

std::string describe(Best best) {
  return std::to_string(best.score) + " at slot " + std::to_string(best.slot);
}

std::optional<std::string> compare(const Answers& found, const Answers& expected) {
  for (std::size_t item = 0; item < found.scores.size(); ++item) {
    for (std::size_t leaf = 0; leaf < found.scores[item].size() * kLanes; ++leaf) {
      const Score is = found.scores[item][leaf / kLanes].lanes[leaf % kLanes];
      const Score should = expected.scores[item][leaf / kLanes].lanes[leaf % kLanes];
      if (is == should) continue;
      return "item " + std::to_string(item) + ", leaf " + std::to_string(leaf) + ": found " +
             std::to_string(is) + ", expected " + std::to_string(should);
    }
    if (found.best.empty() || found.best[item] == expected.best[item]) continue;
    return "item " + std::to_string(item) + ", best: found " + describe(found.best[item]) +
           ", expected " + describe(expected.best[item]);
  }
  return std::nullopt;
}

}  // namespace

std::span<const AgreementCase> agreement_cases() {
  static constexpr auto kCases = std::to_array<AgreementCase>({
      {"one node", 1},
      {"one block of nodes", kLanes},
      {"one more than a block of threads", kThreads + 1},
      {"ragged tiles", 4 * kThreads + 77, Mix::usual},
      {"all ties", 4 * kThreads + 3, Mix::alike, {.blocks = 40}, 4},
      {"no node fits", 100, Mix::full},
      {"items split over chunks", 150, Mix::odd, {.blocks = 3, .deltas = 7}},
      {"many items in a chunk", 37, Mix::odd, {.pieces = 5}, 23},
  });
  return kCases;
}

std::optional<std::string> first_disagreement(const OpenDevice& open, std::string_view policy_name,
                                              const AgreementCase& setting, std::uint64_t seed) {
  RandomCluster cluster(setting.nodes, setting.shapes, setting.mix, seed);
  const std::vector<Admitted> admissions = admissions_of(cluster);
  const auto policy = cluster.make_policy(policy_name, Backend::scalar);
  CpuScorer scalar(*policy, cluster);
  DeviceScorer device(open(), *policy, cluster, setting.limits);
  for (std::size_t number = 0; const Round& round : kRounds) {
    ++number;
    const std::vector<Slot> changed = cluster.change(round.changes);
    cluster.show_arrivals(*policy, number, round.arrivals);
    if (const auto difference =
            compare(ask(device, changed, cluster.requests(), admissions, round),
                    ask(scalar, changed, cluster.requests(), admissions, round))) {
      return std::string(policy_name) + ", " + std::string(setting.name) + ", batch " +
             std::to_string(number) + ", " + *difference;
    }
  }
  return std::nullopt;
}

}  // namespace berth::cuda
