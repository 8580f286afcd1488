#include "policies/plugins/adapters.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth {
namespace {

static_assert(plugin::kAnyDevice == kUsualDevice);

// Turns the bits of a floating-point number into an integer that sorts as it does, and back.
template <class Integer>
Integer in_order(Integer bits) {
  return bits < 0 ? bits ^ std::numeric_limits<Integer>::max() : bits;
}

constexpr Score kScoreOfZero = Score{1} << 30;

Score score_of(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  const float narrow = static_cast<float>(std::clamp(value, -kLargest, kLargest)) + 0.0F;
  return (in_order(std::bit_cast<std::int32_t>(narrow)) >> 1) + kScoreOfZero;
}

class PluginPlacement final : public PlacementPolicy {
 public:
  PluginPlacement(std::string title, plugin::ScoreFunction function, const PolicyInputs& inputs)
      : title_(std::move(title)),
        function_(function),
        values_(inputs.values.numbers),
        fleet_(inputs.fleet),
        workload_(inputs.workload) {}

  void score(const Demand& demand, std::span<const NodeBlock> nodes,
             std::span<ScoreBlock> scores) const override {
    for (std::size_t block = 0; block < nodes.size(); ++block) {
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        scores[block].lanes[lane] = if_it_fits(demand, nodes[block].load(lane), 0);
    }
  }

  bool scores_devices() const override { return true; }

  Choice choose(const Request& request, const NodeView& view) const override {
    const plugin::Instance instance{amounts_of(request.demand), request.gpu_memory,
                                    workload_.roles[workload_.shapes()[request.shape].role]};
    const plugin::Node node = plugin_view(view, fleet_.types[view.type], /*is_closed=*/false);
    const plugin::Choice choice =
        call_plugin(title_, [&] { return function_(instance, node, values_); });

    if (!std::isfinite(choice.score))
      refuse(view, fmt::format("found the score {}, expected a finite number", choice.score));
    if (choice.gpu != kUsualDevice) {
      check_device(view, "GPU", choice.gpu, view.gpus, request.is_share() ? request.demand.gpu : 0);
      if (!view.holds_share(choice.gpu, request)) {
        refuse(view, fmt::format("found GPU {} with {} MiB free, expected one with {}", choice.gpu,
                                 view.gpu_memory[choice.gpu], request.gpu_memory));
      }
    }
    if (choice.rnic != kUsualDevice)
      check_device(view, "RNIC", choice.rnic, view.rnics, request.demand.rdma);
    return {score_of(choice.score), choice.gpu, choice.rnic};
  }

  double value_of(Score score) const override {
    return std::bit_cast<float>(
        in_order((score - kScoreOfZero) * 2 + (score < kScoreOfZero ? 1 : 0)));
  }

 private:
  [[noreturn]] void refuse(const NodeView& node, const std::string& problem) const {
    throw InputError(fmt::format("{} made an invalid choice on a node of pool {}: {}", title_,
                                 in_quotes(fleet_.types[node.type].pool), problem));
  }

  void check_device(const NodeView& node, std::string_view kind, std::int32_t device,
                    std::span<const std::int32_t> free, std::int32_t share) const {
    if (share == 0) {
      refuse(node, fmt::format("found {0} {1}, expected kAnyDevice: the instance asks for no "
                               "share of one {0}",
                               kind, device));
    }
    if (device < 0 || device >= std::ssize(free))
      refuse(node, fmt::format("found {} {}, expected 0 to {}", kind, device, free.size() - 1));
    if (free[device] < share) {
      refuse(node, fmt::format("found {} {} with {} free, expected one with {}", kind, device,
                               free[device], share));
    }
  }

  std::string title_;
  plugin::ScoreFunction function_;
  std::vector<double> values_;
  const Fleet& fleet_;
  const Workload& workload_;
};

}  // namespace

std::unique_ptr<PlacementPolicy> adapt_placement(std::string title, plugin::ScoreFunction score,
                                                 const PolicyInputs& inputs) {
  return std::make_unique<PluginPlacement>(std::move(title), score, inputs);
}

QueueOrder adapt_queue_order(const std::string& title, plugin::RankFunction function) {
  return {[=](const JobView& job, Time estimate) -> QueueRank {
    const double rank = call_plugin(title, [&] { return function(plugin_view(job, estimate)); });
    if (std::isnan(rank)) {
      throw InputError(fmt::format("{} gave job {} an invalid rank: found NaN, expected a number",
                                   title, in_quotes(job.name())));
    }
    return {in_order(std::bit_cast<std::int64_t>(rank + 0.0)), job.eligible()};
  }};
}

std::string current_exception_text() {
  try {
    throw;
  } catch (const std::exception& error) {
    return printable(error.what());
  } catch (...) {
    return "one that is no std::exception";
  }
}

}  // namespace berth
