#include "analysis/run/cost.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>

namespace berth {
namespace {

constexpr double kWattsPerKw = 1000;

double in_hours(Time span) { return static_cast<double>(span) / kHour; }

// By node type.
std::vector<double> hours_in_fleet(const FinishedRun& run, std::span<const std::int64_t> counts,
                                   const Period& period) {
  std::vector<double> hours(counts.size());
  for (std::size_t type = 0; type < counts.size(); ++type)
    hours[type] = static_cast<double>(counts[type]) * in_hours(period.length());
  for (const NodeChange& change : run.result.node_changes) {
    if (change.time > run.result.end) break;
    NodeCondition step;
    step.apply(change);
    hours[run.fleet.nodes[change.node].type] -=
        step.absent * in_hours(period.overlap(change.time, kForever));
  }
  return hours;
}

// The model is linear, so it needs only each type's sums.
class PowerMeter {
 public:
  PowerMeter(const FinishedRun& run, std::span<const std::int64_t> counts)
      : run_(run), pooled_capacity_(run.fleet.capacity()), conditions_(run.fleet.nodes.size()) {
    types_.reserve(counts.size());
    for (const std::int64_t count : counts) types_.push_back({.powered = count});
  }

  void on_holding(const Holding& holding) {
    Resources request = run_.workload.shapes()[holding.shape].request;
    if (run_.fleet.pooled) {
      pooled_ += request * holding.instances;
      return;
    }
    request.gpu = gpu_held_for(request.gpu);
    types_[run_.fleet.nodes[holding.placement->node].type].allocated += request * holding.instances;
  }

  void on_change(const NodeChange& change) {
    NodeCondition& condition = conditions_[change.node];
    std::int64_t& powered = types_[run_.fleet.nodes[change.node].type].powered;
    powered -= condition.is_powered() ? 1 : 0;
    condition.apply(change);
    powered += condition.is_powered() ? 1 : 0;
  }

  void on_instant(Time now, Time next) {
    const double hours = in_hours(run_.result.totalled().overlap(now, next));
    double total = 0;
    for (std::size_t type = 0; type < types_.size(); ++type) {
      const Power power = run_.fleet.types[type].power.value_or(Power{});
      const double idle = power.idle * static_cast<double>(types_[type].powered);
      const double watts = idle + (power.peak - power.idle) * full_nodes(type);
      types_[type].kwh += watts / kWattsPerKw * hours;
      energy_.idle_kwh += idle / kWattsPerKw * hours;
      total += watts;
    }
    const double kw = total / kWattsPerKw;
    energy_.kwh_in_period += kw * in_hours(run_.result.averaged().overlap(now, next));
    if (run_.result.coverage.totals.overlap(now, next) > 0)
      energy_.peak_kw = std::max(energy_.peak_kw, kw);
    energy_.watts.push_back({now, std::llround(std::min(total, 0x1p62))});
  }

  double kwh_of(std::size_t type) const { return types_[type].kwh; }

  Energy finish() {
    for (const Sums& type : types_) energy_.kwh += type.kwh;
    energy_.mean_kw = energy_.kwh_in_period / in_hours(run_.result.averaged().length());
    return std::move(energy_);
  }

 private:
  struct Sums {
    std::int64_t powered = 0;
    Resources allocated{};
    double kwh = 0;
  };

  // The allocated shares of the type's nodes, added up.
  double full_nodes(std::size_t index) const {
    const NodeType& type = run_.fleet.types[index];
    const Resource measure = type.gpus > 0 ? Resource::gpu : Resource::cpu;
    const Amount whole = (run_.fleet.pooled ? pooled_capacity_ : type.capacity())[measure];
    if (whole == 0 || whole == kUnlimited) return 0;
    const double allocated =
        run_.fleet.pooled
            ? static_cast<double>(pooled_[measure]) * static_cast<double>(types_[index].powered)
            : static_cast<double>(types_[index].allocated[measure]);
    return allocated / static_cast<double>(whole);
  }

  const FinishedRun& run_;
  Resources pooled_capacity_;
  Resources pooled_;  // allocated
  std::vector<NodeCondition> conditions_;
  std::vector<Sums> types_;
  Energy energy_;
};

}  // namespace

Bill bill_of(const FinishedRun& run) {
  const std::vector<NodeType>& types = run.fleet.types;
  if (std::ranges::none_of(types, [](const NodeType& type) { return type.price || type.power; }))
    return {};
  const std::vector<std::int64_t> counts = run.fleet.count_by_type();
  bool has_price = true;
  bool has_power = true;
  for (std::size_t type = 0; type < types.size(); ++type) {
    has_price &= counts[type] == 0 || types[type].price;
    has_power &= counts[type] == 0 || types[type].power;
  }
  if (!has_price && !has_power) return {};

  Bill bill;
  std::optional<PowerMeter> meter;
  if (has_power) {
    replay(run, meter.emplace(run, counts));
    bill.energy = meter->finish();
  }
  const std::vector<double> hours = hours_in_fleet(run, counts, run.result.totalled());
  const std::vector<double> averaged_hours = hours_in_fleet(run, counts, run.result.averaged());
  std::map<std::string_view, std::size_t> rows;
  double total = 0;
  for (std::size_t type = 0; type < types.size(); ++type) {
    const auto [row, is_new] = rows.try_emplace(types[type].pool, bill.pools.size());
    if (is_new) bill.pools.push_back({types[type].pool});
    PoolBill& pool = bill.pools[row->second];
    const double cost = hours[type] * types[type].price.value_or(0);
    pool.node_hours += hours[type];
    pool.cost += cost;
    pool.kwh += meter ? meter->kwh_of(type) : 0;
    total += cost;
    bill.cost_in_period += averaged_hours[type] * types[type].price.value_or(0);
  }
  if (has_price) bill.cost = total;
  return bill;
}

}  // namespace berth
