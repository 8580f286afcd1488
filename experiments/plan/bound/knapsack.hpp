// The most valuable way to fill one node.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "experiments/plan/bound/items.hpp"

namespace berth::plan {

struct Offer {
  std::uint32_t item = 0;
  Size size{};
  double value = 0;
  std::int64_t most = 0;  // instances
};

// Items, and how many instances of each.
using Filling = std::vector<std::pair<std::uint32_t, std::int64_t>>;

struct Fillings {
  std::vector<std::pair<double, Filling>> found{};  // each with its value, in rising order
  double ceiling = 0;  // no filling is worth more, even if the search was cut short
  std::int64_t steps = 0;
};

// How many of `size` fit `room`, up to `most`.
std::int64_t how_many_fit(const Size& size, const Size& room, std::int64_t most);

// By branch and bound.
Fillings fill_node(std::vector<Offer> offers, const Size& capacity, std::int64_t most_steps);

}  // namespace berth::plan
