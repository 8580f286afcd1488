// Which node types admit which shapes, by the rules on roles, labels and GPU models.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/reason.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// The first of the role, label and GPU-model rules that the node breaks.
std::optional<Reason> refuses(const NodeType& node, const Shape& shape, const Workload& workload);

// Whether a job that asks for the GPU model may have the node's. Letter case does not matter.
bool has_model(const NodeType& node, std::string_view model);

// If it does not, models are not simulated, and each is an alias of every node's.
bool names_gpu_models(const Fleet& fleet);

// Logs and node lists name one model differently, such as `h100` and NVIDIA-H100-80GB-HBM3. A name
// that no node has becomes an alias of each model that has all its words, or else only words of it.
void alias_models(Fleet& fleet, const Workload& workload);

// By node type: the rule that refuses a shape, if any.
using Feasibility = std::vector<std::optional<Reason>>;

// The feasibility on every shape of a workload. Few of them differ.
class FeasibilityTable {
 public:
  FeasibilityTable(const Fleet& fleet, const Workload& workload);

  std::span<const Feasibility> distinct() const { return distinct_; }
  std::uint32_t position_of(ShapeId shape) const { return positions_[shape]; }
  const Feasibility& operator[](ShapeId shape) const { return distinct_[positions_[shape]]; }

 private:
  std::vector<Feasibility> distinct_;
  std::vector<std::uint32_t> positions_;
};

}  // namespace berth
