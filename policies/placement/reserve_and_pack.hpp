// The policy of Alibaba's PAI, after "MLaaS in the Wild" (NSDI'22).
#pragma once

#include <vector>

#include "policies/placement/means.hpp"

namespace berth {

// Keeps the best GPU models for the instances that ask for much GPU, and fills the weakest with the
// rest. The paper gives no numbers, so the presets are assumptions.
struct ReserveAndPack : FormulaDefaults {
  static constexpr std::string_view kName = "reserve-and-pack";
  static constexpr std::string_view kSummary =
      "NSDI'22: large requests wait for the best GPU model, and small ones for the weakest";
  static constexpr auto kBestFirst =
      std::to_array<std::string_view>({"B200", "H200", "H100", "H800", "A100", "A800", "L40",
                                       "V100M32", "V100", "V100M16", "A10", "L4", "P100", "T4"});
  static constexpr auto kParameters = std::to_array<Parameter>({
      {"cpu", 1, 0, 1000, "the weight of CPU in a node's load"},
      {"memory", 1, 0, 1000, "the weight of memory in a node's load"},
      {"gpu", 1, 0, 1000, "the weight of GPU in a node's load"},
      {"high_gpu", 2, 0, 1000, "the GPUs from which an instance tries the best model first"},
      {"timeout", kMinute, 0, 1000 * kDay, "the wait for each model before the next is tried too",
       Parameter::Kind::time},
      {"models", 0, 0, 0, "GPU models, the best first; all others are the weakest",
       Parameter::Kind::names, kBestFirst},
  });

  class Tables;

  // The position of a GPU model in the list, or the list's size if it is not there.
  static std::int64_t rank_of(const std::string& model, std::span<const std::string> best_first);

  BERTH_HOST_DEVICE Choice operator()(const Request& request, const NodeView& node) const {
    const Stage place = places[plan_of_shape[request.shape] * types + node.type];
    const Score idleness = load(request.demand, node) >> (30 - kLoadBits);
    return {static_cast<Score>(kLastPlace - place) << (kLoadBits + 1) | idleness};
  }

  // The idle share of the node, less 1 for each model that is preferred to its own.
  static double value_of(Score score) {
    const Score idleness = score & ((2 << kLoadBits) - 1);
    return idleness / static_cast<double>(1 << kLoadBits) -
           (static_cast<Score>(kLastPlace) - (score >> (kLoadBits + 1)));
  }

  void for_each_table(const auto& visit) {
    visit(places);
    visit(plan_of_shape);
  }

  static constexpr int kLoadBits = 22;
  static constexpr Stage kLastPlace = 255;

  Spread load;
  std::size_t types = 0;
  std::span<const Stage> places{};  // by plan and node type: 0 for the model that is tried first
  std::span<const std::uint32_t> plan_of_shape{};
};

class ReserveAndPack::Tables {
 public:
  explicit Tables(const PolicyInputs& inputs);

  ReserveAndPack formula() const { return {{}, load_, types_, places_, patience_.plan_of_shape}; }
  const Patience* patience() const { return patience_.timeout > 0 ? &patience_ : nullptr; }

 private:
  Spread load_;
  std::size_t types_;
  std::vector<Stage> places_;
  Patience patience_;
};

}  // namespace berth
