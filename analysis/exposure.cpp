#include "analysis/exposure.hpp"

#include <algorithm>
#include <span>

namespace berth {
namespace {

// One app's instances in each part of a level, and the most in any.
class Fullest {
 public:
  Fullest(const Network& network, Level level)
      : network_(network), level_(level), counts_(network.size()) {}

  std::int64_t most() const { return most_; }
  std::int64_t count_at(NodeId node) const { return counts_[network_.path(node)[level_]]; }

  void add(NodeId node, std::int64_t instances) {
    std::int64_t& count = counts_[network_.path(node)[level_]];
    if (count > 0) --parts_with_[count];
    count += instances;
    if (count <= 0) return;
    if (count >= std::ssize(parts_with_)) parts_with_.resize(count + 1);
    ++parts_with_[count];
    most_ = std::max(most_, count);
  }

  // Makes most() right again after instances have left.
  void settle() {
    while (most_ > 0 && parts_with_[most_] == 0) --most_;
  }

 private:
  const Network& network_;
  Level level_;
  std::vector<std::int64_t> counts_;      // by vertex
  std::vector<std::int64_t> parts_with_;  // by count
  std::int64_t most_ = 0;
};

// Leaves `fullest` empty, as it finds it.
Loss loss_of(std::span<const Holding> holdings, Time horizon, Fullest& fullest,
             std::int64_t& peak_instances) {
  Loss loss;
  std::int64_t running = 0;
  Time time_running = 0;
  for (std::span<const Holding> rest = holdings; !rest.empty();) {
    const Time now = rest.front().time;
    const std::span<const Holding> instant(
        rest.begin(), std::ranges::find_if(rest, [&](const Holding& it) { return it.time > now; }));
    rest = rest.subspan(instant.size());
    for (const Holding& holding : instant) {
      fullest.add(holding.placement->node, holding.instances);
      running += holding.instances;
    }
    fullest.settle();
    if (running == 0) continue;

    for (const Holding& holding : instant) {
      const NodeId node = holding.placement->node;
      if (fullest.count_at(node) <= loss.instances) continue;
      loss = {fullest.count_at(node), node, now, loss.share, loss.mean_share};
    }
    const double share = static_cast<double>(fullest.most()) / static_cast<double>(running);
    const Time span = (rest.empty() ? horizon : rest.front().time) - now;
    loss.share = std::max(loss.share, share);
    loss.mean_share += share * static_cast<double>(span);
    time_running += span;
    peak_instances = std::max(peak_instances, running);
  }
  for (const Holding& holding : holdings) fullest.add(holding.placement->node, -holding.instances);
  fullest.settle();
  loss.mean_share =
      time_running > 0 ? loss.mean_share / static_cast<double>(time_running) : loss.share;
  return loss;
}

}  // namespace

std::vector<Exposure> exposures_of(const FinishedRun& run, const Network& network) {
  const Time horizon = horizon_of(run.result);
  Fullest node(network, Level::node);
  Fullest rack(network, Level::rack);
  std::vector<Exposure> all;
  for (const std::vector<JobId>& jobs : jobs_by_app(run.workload)) {
    const std::vector<Holding> holdings = holdings_of(run.workload, run.result, jobs);
    if (holdings.empty()) continue;
    Exposure& app = all.emplace_back(Exposure{run.workload.jobs()[jobs.front()].app});
    app.node = loss_of(holdings, horizon, node, app.peak_instances);
    app.rack = loss_of(holdings, horizon, rack, app.peak_instances);
  }
  return all;
}

}  // namespace berth
