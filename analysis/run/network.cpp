#include "analysis/run/network.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

namespace berth {
namespace {

using Vertex = Network::Vertex;

// Links lead away from the core.
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property,
                                                 boost::no_property, boost::no_property, Vertex>;

Graph wire(const Fleet& fleet, Vertex core) {
  std::vector<std::pair<Vertex, Vertex>> links;
  Vertex last = core;
  const auto add_switch = [&](Vertex above) { return links.emplace_back(above, ++last).second; };
  std::unordered_map<std::uint32_t, Vertex> pods;
  std::unordered_map<std::uint32_t, Vertex> racks;
  const auto rack_at = [&](const Location& place) {
    if (!pods.contains(place.pod)) pods[place.pod] = add_switch(core);
    if (!racks.contains(place.rack)) racks[place.rack] = add_switch(pods[place.pod]);
    return racks[place.rack];
  };
  for (NodeId node = 0; node < fleet.nodes.size(); ++node) {
    const std::optional<Location>& place = fleet.nodes[node].location;
    const Vertex rack = place ? rack_at(*place) : add_switch(add_switch(core));
    links.emplace_back(rack, node);
  }
  return {boost::edges_are_unsorted_multi_pass, links.begin(), links.end(), last + 1};
}

// The pairs of instances of different kinds, in all and under the same vertex of each level.
class PairCounter {
 public:
  PairCounter(const Network& network, const Period& period)
      : network_(network), period_(period), under_(network.size()) {}

  // With no `kind`, every instance is a kind of its own.
  void add(NodeId node, std::optional<NameId> kind, std::int64_t instances) {
    pairs_ += everywhere_.add(kind, instances);
    const PerLevel<Network::Vertex> path = network_.path(node);
    for (const Level level : kLevels) together_[level] += under_[path[level]].add(kind, instances);
  }

  void hold(Time from, Time until) {
    const Time span = period_.overlap(from, until);
    pair_time_ += static_cast<double>(pairs_) * static_cast<double>(span);
    for (const Level level : kLevels)
      apart_time_[level] +=
          static_cast<double>(pairs_ - together_[level]) * static_cast<double>(span);
  }

  Crossings crossings() const {
    Crossings crossings{.mean_pairs = pair_time_ / static_cast<double>(period_.length())};
    for (const Level level : kLevels)
      crossings.share[level] = pair_time_ > 0 ? apart_time_[level] / pair_time_ : 0;
    return crossings;
  }

 private:
  class Census {
   public:
    // Returns the change in the number of pairs.
    std::int64_t add(std::optional<NameId> kind, std::int64_t instances) {
      const std::int64_t before = std::exchange(total_, total_ + instances);
      if (!kind) return (total_ * (total_ - 1) - before * (before - 1)) / 2;
      auto same = std::ranges::find(by_kind_, *kind, &Count::first);
      if (same == by_kind_.end()) same = by_kind_.insert(same, {*kind, 0});
      const std::int64_t others = before - same->second;
      same->second += instances;
      if (same->second == 0) by_kind_.erase(same);
      return instances * others;
    }

   private:
    using Count = std::pair<NameId, std::int64_t>;
    std::int64_t total_ = 0;
    std::vector<Count> by_kind_;
  };

  const Network& network_;
  Period period_;
  Census everywhere_;
  std::vector<Census> under_;  // by vertex
  std::int64_t pairs_ = 0;
  PerLevel<std::int64_t> together_;
  double pair_time_ = 0;
  PerLevel<double> apart_time_;
};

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
Loss loss_of(std::span<const Holding> holdings, const RunResult& result, Fullest& fullest,
             std::int64_t& peak_instances) {
  Loss loss;
  std::int64_t running = 0;
  Time time_running = 0;
  for (std::span<const Holding> rest = holdings; !rest.empty();) {
    // All that comes before the period is one instant at its start.
    const Time now = std::max(rest.front().time, result.coverage.totals.from);
    const std::span<const Holding> instant(
        rest.begin(), std::ranges::find_if(rest, [&](const Holding& it) { return it.time > now; }));
    rest = rest.subspan(instant.size());
    for (const Holding& holding : instant) {
      fullest.add(holding.placement->node, holding.instances);
      running += holding.instances;
    }
    fullest.settle();
    if (running == 0 || now >= result.coverage.totals.to) continue;

    for (const Holding& holding : instant) {
      const NodeId node = holding.placement->node;
      if (fullest.count_at(node) <= loss.instances) continue;
      loss = {fullest.count_at(node), node, now, loss.share, loss.mean_share};
    }
    const double share = static_cast<double>(fullest.most()) / static_cast<double>(running);
    const Time span = result.averaged().overlap(now, rest.empty() ? kForever : rest.front().time);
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

Network::Network(const Fleet& fleet) {
  const auto core = static_cast<Vertex>(fleet.nodes.size());
  const Graph graph = wire(fleet, core);
  towards_core_.assign(num_vertices(graph), core);
  std::vector<std::size_t> hops(size());
  std::vector<boost::default_color_type> colours(size());
  boost::queue<Vertex> queue;
  boost::breadth_first_search(
      graph, core, queue,
      boost::make_bfs_visitor(
          std::pair(boost::record_predecessors(towards_core_.data(), boost::on_tree_edge()),
                    boost::record_distances(hops.data(), boost::on_tree_edge()))),
      colours.data());
  for (const std::size_t from_core : hops) {
    if (from_core > 0) ++counts_[kLevels[kLevels.size() - from_core]];
  }
}

Crossings crossings_between_roles(const FinishedRun& run, const Network& network) {
  PairCounter counter(network, run.result.averaged());
  const auto add = [&](const Holding& holding, std::int64_t sign) {
    counter.add(holding.placement->node, run.workload.shapes()[holding.shape].role,
                sign * holding.instances);
  };
  for (const std::vector<JobId>& jobs : jobs_by_app(run.workload)) {
    const std::vector<Holding> holdings = holdings_of(run.workload, run.result, jobs);
    for (std::size_t at = 0; at < holdings.size(); ++at) {
      add(holdings[at], 1);
      counter.hold(holdings[at].time, at + 1 < holdings.size() ? holdings[at + 1].time : kForever);
    }
    for (const Holding& holding : holdings) add(holding, -1);
  }
  return counter.crossings();
}

Crossings crossings_within_gangs(const FinishedRun& run, const Network& network) {
  PairCounter counter(network, run.result.averaged());
  for (const Attempt& attempt : run.result.attempts) {
    if (run.workload.instance_count(run.workload.jobs()[attempt.job]) == 1) continue;
    const std::span<const Placement> placements = run.result.placements_of(attempt);
    for (const Placement& some : placements) counter.add(some.node, {}, some.count);
    counter.hold(attempt.start, attempt.end.value_or(kForever));
    for (const Placement& some : placements) counter.add(some.node, {}, -some.count);
  }
  return counter.crossings();
}

std::vector<Exposure> exposures_of(const FinishedRun& run, const Network& network) {
  Fullest node(network, Level::node);
  Fullest rack(network, Level::rack);
  std::vector<Exposure> all;
  for (const std::vector<JobId>& jobs : jobs_by_app(run.workload)) {
    const std::vector<Holding> holdings = holdings_of(run.workload, run.result, jobs);
    if (holdings.empty()) continue;
    Exposure& app = all.emplace_back(Exposure{run.workload.jobs()[jobs.front()].app});
    app.node = loss_of(holdings, run.result, node, app.peak_instances);
    app.rack = loss_of(holdings, run.result, rack, app.peak_instances);
    if (app.peak_instances == 0) all.pop_back();
  }
  return all;
}

}  // namespace berth
