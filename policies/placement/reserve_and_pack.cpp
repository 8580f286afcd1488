#include "policies/placement/reserve_and_pack.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "sim/cluster/job_classes.hpp"
#include "sim/model/feasibility.hpp"

namespace berth {
namespace {

// 0 for the best.
std::int64_t weakness(const NodeType& type, std::span<const std::string> best_first) {
  return type.gpus == 0 ? std::ssize(best_first) + 1
                        : ReserveAndPack::rank_of(type.gpu_model, best_first);
}

// Numbers the distinct keys from 0, so that no time is spent on a model that is of no use.
Patience::Plan places_of(std::span<const std::optional<std::int64_t>> keys) {
  std::set<std::int64_t> distinct;
  for (const auto& key : keys) {
    if (key) distinct.insert(*key);
  }
  Patience::Plan places;
  for (const auto& key : keys) {
    const auto place = key ? std::distance(distinct.begin(), distinct.find(*key)) : 0;
    places.push_back(std::min(static_cast<Stage>(place), ReserveAndPack::kLastPlace));
  }
  return places;
}

}  // namespace

// The longest name that the model holds counts, so "NVIDIA-A100-SXM4" is an A100.
std::int64_t ReserveAndPack::rank_of(const std::string& model,
                                     std::span<const std::string> best_first) {
  const std::string lower = lowered(model);
  std::int64_t found = std::ssize(best_first);
  std::size_t longest = 0;
  for (std::int64_t rank = 0; rank < std::ssize(best_first); ++rank) {
    const std::string name = lowered(best_first[rank]);
    if (name.size() <= longest || lower.find(name) == std::string::npos) continue;
    found = rank;
    longest = name.size();
  }
  return found;
}

ReserveAndPack::Tables::Tables(const PolicyInputs& inputs)
    : load_(std::array{inputs.values.numbers[0], inputs.values.numbers[1], 0.0,
                       inputs.values.numbers[2], 0.0}),
      types_(inputs.fleet.types.size()),
      patience_{.timeout = static_cast<Time>(inputs.values.numbers[4])} {
  const double high_gpu = inputs.values.numbers[3] * kWholeGpu;
  const std::vector<std::int64_t> counts = inputs.fleet.count_by_type();
  const FeasibilityTable feasibility(inputs.fleet, inputs.workload);
  std::vector<std::int64_t> weaknesses(types_);
  std::ranges::transform(inputs.fleet.types, weaknesses.begin(),
                         [&](const NodeType& type) { return weakness(type, inputs.values.names); });

  using Keys = std::vector<std::optional<std::int64_t>>;  // by node type, if it is of use
  std::map<std::pair<Keys, bool>, std::uint32_t> known;
  for (ShapeId shape = 0; shape < inputs.workload.shapes().size(); ++shape) {
    const auto asked = demand_of(inputs.workload.shapes()[shape]).as<Amount>();
    const bool is_high = asked.gpu > 0 && static_cast<double>(asked.gpu) >= high_gpu;
    Keys keys(types_);
    for (std::size_t type = 0; type < types_; ++type) {
      if (counts[type] > 0 && !feasibility[shape][type] &&
          covers(inputs.fleet.types[type].capacity(), asked))
        keys[type] = is_high ? weaknesses[type] : -weaknesses[type];
    }
    const auto [plan, is_new] = known.try_emplace({keys, asked.gpu > 0}, known.size());
    patience_.plan_of_shape.push_back(plan->second);
    if (!is_new) continue;
    const Patience::Plan places = places_of(keys);
    places_.insert(places_.end(), places.begin(), places.end());
    // An instance without a GPU prefers the weakest nodes, but has no model to wait for.
    patience_.plans.push_back(asked.gpu > 0 ? places : Patience::Plan(types_));
  }
}

}  // namespace berth
