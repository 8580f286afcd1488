#include "sim/model/fleet.hpp"

#include <algorithm>
#include <utility>

namespace berth {

Resources NodeType::capacity(std::int64_t count) const {
  if (count == 0) return {};
  const auto total = [&](const std::optional<Amount>& each) {
    return each ? *each * count : kUnlimited;
  };
  return {total(cpu), total(memory), total(disk), gpus * kWholeGpu * count,
          rnics * kWholeRnic * count};
}

bool NodeType::takes_role(std::string_view role) const {
  return accepts.empty() || std::ranges::find(accepts, role) != accepts.end();
}

std::optional<NodeType::Excess> NodeType::too_large() const {
  if (cpu > kMaxNodeAmount) return Excess{"cpu", std::to_string(kMaxNodeAmount / kCore) + " cores"};
  for (const auto& [key, size] :
       {std::pair("memory", memory), {"disk", disk}, {"gpu_memory", gpu_memory}}) {
    if (size > kMaxNodeAmount) return Excess{key, std::to_string(kMaxNodeAmount) + "MiB"};
  }
  for (const auto& [key, devices] : {std::pair("gpus", gpus), {"rnics", rnics}}) {
    if (devices > kMaxDevicesPerNode) return Excess{key, std::to_string(kMaxDevicesPerNode)};
  }
  return std::nullopt;
}

void Fleet::add_pool(NodeType type, std::int64_t count) {
  const auto type_index = static_cast<std::uint32_t>(types.size());
  const std::string prefix = type.pool + '-';
  for (std::int64_t index = 0; index < count; ++index) {
    nodes.push_back({.name = prefix + std::to_string(index), .type = type_index});
  }
  types.push_back(std::move(type));
}

void Fleet::arrange(std::int64_t nodes_per_rack, std::int64_t racks_per_pod) {
  for (NodeId node = 0; node < nodes.size(); ++node) {
    const auto rack = static_cast<std::uint32_t>(node / nodes_per_rack);
    nodes[node].location = {rack, static_cast<std::uint32_t>(rack / racks_per_pod)};
  }
}

Resources Fleet::capacity() const {
  Resources total;
  const std::vector<std::int64_t> counts = count_by_type();
  for (std::size_t type = 0; type < types.size(); ++type)
    total = capped_sum(total, types[type].capacity(counts[type]));
  return total;
}

bool Fleet::has_racks() const {
  return std::ranges::any_of(nodes, [](const Node& node) { return node.location.has_value(); });
}

std::vector<std::int64_t> Fleet::count_by_type() const {
  std::vector<std::int64_t> counts(types.size());
  for (const Node& node : nodes) ++counts[node.type];
  return counts;
}

std::optional<double> Fleet::price() const {
  const std::vector<std::int64_t> counts = count_by_type();
  double total = 0;
  for (std::size_t type = 0; type < types.size(); ++type) {
    if (counts[type] > 0 && !types[type].price) return std::nullopt;
    total += types[type].price.value_or(0) * static_cast<double>(counts[type]);
  }
  return total;
}

}  // namespace berth
