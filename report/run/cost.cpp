// A run's cost and energy.

#include <fmt/core.h>

#include "report/axes.hpp"
#include "report/run/run_report.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

std::string describe_cost(const Run& run, const Bill& bill) {
  const std::optional<double> each = per_gpu_hour(run, bill.cost_in_period);
  return number_text(bill.cost) +
         (each ? fmt::format("; in the period, {} for each GPU-hour served", format_number(*each))
               : "");
}

std::string describe(const Energy& energy) {
  return fmt::format("{} kWh, of which {} idle; {} kW on average, {} at most",
                     format_number(energy.kwh), format_number(energy.idle_kwh),
                     format_number(energy.mean_kw), format_number(energy.peak_kw));
}

report::Table pool_table(const Run& run, const Bill& bill) {
  constexpr std::size_t kMaxRows = 20;
  report::Table table{.title = "By pool",
                      .columns = {"Pool", "Node-hours", "Cost", "Energy (kWh)"}};
  PoolBill all{"all", 0, bill.cost.value_or(0), bill.energy ? bill.energy->kwh : 0};
  const auto add_pool = [&](const PoolBill& pool) {
    table.rows.push_back({pool.pool, format_number(pool.node_hours),
                          bill.cost ? format_number(pool.cost) : "n/a",
                          bill.energy ? format_number(pool.kwh) : "n/a"});
  };
  for (const PoolBill& pool : bill.pools) {
    all.node_hours += pool.node_hours;
    if (table.rows.size() < kMaxRows) add_pool(pool);
  }
  add_pool(all);
  if (bill.cost) table.caption = fmt::format("The cost is {}.", describe_cost(run, bill));
  if (bill.pools.size() > kMaxRows)
    table.caption += fmt::format(" summary.json has all {} pools.", bill.pools.size());
  return table;
}

}  // namespace

std::string topic_lines(const Run& run, const Bill& bill) {
  return (bill.cost ? labelled_line("Cost", describe_cost(run, bill)) : "") +
         (bill.energy ? labelled_line("Energy", describe(*bill.energy)) : "");
}

report::Section topic_section(const Run& run, const Bill& bill) {
  report::Section section{"Cost and energy",
                          "Prices and powers are the scenario's own. A node is paid for from when "
                          "it joins the fleet."};
  if (const std::optional<Energy>& energy = bill.energy) {
    section.items.emplace_back(report::Figure{
        "power", "Power",
        describe(*energy) + ". A model: each node goes from its idle to its peak power in "
                            "proportion to its allocated GPUs, or cores if it has no GPUs.",
        TimeAxis(run.result.end).chart({"Power", "kW"}, energy->watts, 1000)});
  }
  section.items.emplace_back(pool_table(run, bill));
  return section;
}

}  // namespace berth
