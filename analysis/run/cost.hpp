// What a run costs, in money and in energy.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/distribution.hpp"
#include "analysis/run/replay.hpp"

namespace berth {

struct PoolBill {
  std::string pool{};
  double node_hours = 0;  // since each node joined
  double cost = 0;
  double kwh = 0;
};

struct Energy {
  double kwh = 0;
  double idle_kwh = 0;       // the part that the nodes would have drawn with nothing allocated
  double kwh_in_period = 0;  // that of the means
  double mean_kw = 0;
  double peak_kw = 0;
  StepCurve watts{};
};

struct Bill {
  std::optional<double> cost{};    // if every node has a price
  double cost_in_period = 0;       // that of the means
  std::optional<Energy> energy{};  // if every node has a power
  std::vector<PoolBill> pools{};   // empty if there is neither
};

// A node is paid for from when it joins, also while it is drained or has failed. It draws its idle
// power, and the rest up to its peak in proportion to its allocated GPUs, or cores if it has no
// GPUs; nothing before it joins or while it has failed. A pooled fleet's nodes are loaded evenly.
Bill bill_of(const FinishedRun& run);

}  // namespace berth
