#include "analysis/network.hpp"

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

}  // namespace berth
