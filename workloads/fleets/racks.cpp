#include "workloads/fleets/racks.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include "base/name_table.hpp"

namespace berth {
namespace {

// Several node types may have one pool name.
std::vector<std::vector<NodeId>> nodes_by_pool(const Fleet& fleet) {
  NameTable names;
  std::vector<std::vector<NodeId>> pools;
  for (NodeId node = 0; node < fleet.nodes.size(); ++node) {
    const NameId pool = names.intern(fleet.type_of(node).pool);
    pools.resize(names.size());
    pools[pool].push_back(node);
  }
  return pools;
}

// Each turn, of one node or the rest of a rack, goes to the pool that has come least far.
std::vector<NodeId> mixed_order(const Fleet& fleet, std::span<const Location> places, Mix mix) {
  const std::vector<std::vector<NodeId>> pools = nodes_by_pool(fleet);
  const double turn =
      mix == Mix::nodes ? 1 : static_cast<double>(places.size()) / (places.back().rack + 1);
  using Progress = std::tuple<double, std::size_t, std::size_t>;  // share, pool, nodes placed
  std::priority_queue<Progress, std::vector<Progress>, std::greater<>> waiting;
  const auto wait = [&](std::size_t pool, std::size_t placed) {
    if (placed == pools[pool].size()) return;
    // Taken at the middle of the turn, so that a small pool is not always first or last.
    const double middle = static_cast<double>(placed) + turn / 2;
    waiting.emplace(middle / static_cast<double>(pools[pool].size()), pool, placed);
  };
  for (std::size_t pool = 0; pool < pools.size(); ++pool) wait(pool, 0);

  std::vector<NodeId> order;
  order.reserve(places.size());
  while (!waiting.empty()) {
    auto [share, pool, placed] = waiting.top();
    waiting.pop();
    const std::uint32_t rack = places[order.size()].rack;
    order.push_back(pools[pool][placed++]);
    while (mix == Mix::racks && placed < pools[pool].size() && places[order.size()].rack == rack)
      order.push_back(pools[pool][placed++]);
    wait(pool, placed);
  }
  return order;
}

}  // namespace

std::vector<Location> places_of(const Fleet& fleet) {
  std::vector<Location> places;
  for (const Node& node : fleet.nodes) {
    if (node.location) places.push_back(*node.location);
  }
  std::ranges::sort(places, {}, [](Location place) { return std::pair(place.pod, place.rack); });
  Location before = places.empty() ? Location{} : places.front();
  for (Location number; Location & place : places) {
    number.rack += place.rack != before.rack ? 1 : 0;
    number.pod += place.pod != before.pod ? 1 : 0;
    before = std::exchange(place, number);
  }
  return places;
}

void fill_places(Fleet& fleet, std::span<const Location> places, Mix mix) {
  places = places.first(fleet.nodes.size());
  const bool is_mixed = mix != Mix::none && !places.empty();
  const auto order = is_mixed ? mixed_order(fleet, places, mix) : std::vector<NodeId>();
  for (std::size_t at = 0; at < places.size(); ++at)
    fleet.nodes[is_mixed ? order[at] : at].location = places[at];
}

}  // namespace berth
