#include "sim/model/feasibility.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <string_view>
#include <tuple>

#include "base/pieces.hpp"
#include "base/text.hpp"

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

std::vector<std::string> words_of(std::string_view model) {
  // The maker and the family are written or left out at will.
  constexpr std::array kOptional{"nvidia", "tesla", "geforce", "quadro", "amd", "instinct"};
  std::string text = lowered(model);
  std::ranges::replace_if(text, [](char byte) { return !is_letter_or_digit(byte); }, '|');
  std::vector<std::string> words;
  for (const std::string_view word : split_selector(text)) {
    if (!contains(kOptional, word)) words.emplace_back(word);
  }
  return words;
}

// Whether each word of `part` is one of `whole`, or several that run together, as in `2080ti`.
bool is_part_of(std::span<const std::string> part, std::span<const std::string> whole) {
  std::set<std::string> runs;
  for (std::size_t first = 0; first < whole.size(); ++first) {
    for (std::string run; const std::string& word : whole.subspan(first)) runs.insert(run += word);
  }
  return std::ranges::all_of(part, [&](const std::string& word) { return runs.contains(word); });
}

std::string joined(std::span<const std::string> words) {
  return std::accumulate(words.begin(), words.end(), std::string());
}

void alias_model(Fleet& fleet, std::string_view model) {
  const std::vector<std::string> asked = words_of(model);
  const auto alias_where = [&](const auto& matches) {
    bool is_found = false;
    for (NodeType& type : fleet.types) {
      const std::vector<std::string> own = words_of(type.gpu_model);
      if (asked.empty() || own.empty() || !matches(own)) continue;
      type.model_aliases.emplace_back(model);
      is_found = true;
    }
    return is_found;
  };
  if (!names_gpu_models(fleet)) {
    for (NodeType& type : fleet.types) type.model_aliases.emplace_back(model);
    return;
  }
  if (alias_where([&](const auto& own) { return joined(own) == joined(asked); })) return;
  if (alias_where([&](const auto& own) { return is_part_of(asked, own); })) return;
  alias_where([&](const auto& own) { return is_part_of(own, asked); });
}

}  // namespace

bool has_model(const NodeType& node, std::string_view model) {
  return equal_ignoring_case(node.gpu_model, model) || contains(node.model_aliases, model);
}

bool names_gpu_models(const Fleet& fleet) {
  return std::ranges::any_of(fleet.types,
                             [](const NodeType& type) { return !type.gpu_model.empty(); });
}

void alias_models(Fleet& fleet, const Workload& workload) {
  std::vector<bool> is_seen(workload.selectors.size());
  for (const Shape& shape : workload.shapes()) {
    if (is_seen[shape.gpu_models]) continue;
    is_seen[shape.gpu_models] = true;
    for (const std::string_view model : split_selector(workload.selectors[shape.gpu_models])) {
      if (std::ranges::none_of(fleet.types,
                               [&](const NodeType& type) { return has_model(type, model); }))
        alias_model(fleet, model);
    }
  }
}

std::optional<Reason> refuses(const NodeType& node, const Shape& shape, const Workload& workload) {
  if (!node.takes_role(workload.roles[shape.role])) return Reason::role;
  for (const std::string_view label : split_selector(workload.selectors[shape.labels])) {
    if (!contains(node.labels, label)) return Reason::label;
  }
  const auto models = split_selector(workload.selectors[shape.gpu_models]);
  const auto has = [&](std::string_view model) { return has_model(node, model); };
  if (!models.empty() && std::ranges::none_of(models, has)) return Reason::gpu_model;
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
