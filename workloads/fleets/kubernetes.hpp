// The parts of a Kubernetes node. All throw InputError.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "io/tables/json.hpp"

namespace berth::kubernetes {

// Rounded down, as a node cannot hold more than it has.
std::optional<Amount> amount_in(const Cell& cell, Unit unit, Amount most = kMaxInputAmount);
// 0 if it is missing.
std::int32_t count_in(const Cell& cell);

// The value of the first of these labels that is there; empty if none is.
std::string first_label(const Json& labels, std::initializer_list<std::string_view> keys);

// What the node offers to pods.
const Json& resources_of(const Json& node);

// The physical GPUs of a node that work, however a device plugin divides them.
struct Cards {
  std::int32_t count = 0;
  std::string model{};
  std::optional<Amount> memory{};  // of each, in MiB
  std::string remark{};            // for a warning, if the count is not the one that is offered
};

Cards cards_of(const Json& node);

}  // namespace berth::kubernetes
