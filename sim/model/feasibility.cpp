#include "sim/model/feasibility.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

#include "base/pieces.hpp"

namespace berth {
namespace {

std::vector<std::string_view> split_selector(std::string_view list) {
  std::vector<std::string_view> items;
  for_each_piece(list, '|', [&](std::string_view item) { items.push_back(item); });
  return items;
}

bool contains(const auto& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::optional<Reason> refuses(const NodeType& node, const Shape& shape, const Workload& workload) {
  if (!node.takes_role(workload.roles[shape.role])) return Reason::role;
  for (const std::string_view label : split_selector(workload.selectors[shape.labels])) {
    if (!contains(node.labels, label)) return Reason::label;
  }
  const auto models = split_selector(workload.selectors[shape.gpu_models]);
  if (!models.empty() && !contains(models, node.gpu_model)) return Reason::gpu_model;
  return std::nullopt;
}

FeasibilityTable::FeasibilityTable(const Fleet& fleet, const Workload& workload) {
  std::map<Feasibility, std::uint32_t> by_feasibility;
  std::map<std::tuple<NameId, NameId, NameId>, std::uint32_t> by_selectors;
  for (const Shape& shape : workload.shapes()) {
    const auto [known, is_new] =
        by_selectors.try_emplace({shape.role, shape.labels, shape.gpu_models});
    if (is_new) {
      Feasibility feasibility;
      for (const NodeType& type : fleet.types)
        feasibility.push_back(refuses(type, shape, workload));
      known->second = by_feasibility.try_emplace(feasibility, distinct_.size()).first->second;
      if (known->second == distinct_.size()) distinct_.push_back(std::move(feasibility));
    }
    positions_.push_back(known->second);
  }
}

}  // namespace berth
