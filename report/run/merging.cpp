// What `disaggregation: off` did to the demand.
#include <algorithm>

#include <fmt/format.h>

#include "report/run/topics.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

std::string describe(const Merged& merged) {
  return fmt::format("{}{}{} into {}; {} given GPUs of their own, {} kept apart", merged.workload,
                     merged.workload.empty() ? "" : ": ",
                     counted(merged.audit->merged, "CPU instance"),
                     counted(merged.audit->enlarged, "GPU instance"),
                     format_count(merged.audit->converted), format_count(merged.kept_apart()));
}

report::Table demand_table(const Merged& merged) {
  report::Table table{
      .title = "Demand before and after merging",
      .caption = describe(merged) + ". The gap is the mean distance between the two curves.",
      .columns = {"Resource", "Mean before", "Mean after", "Peak before", "Peak after", "Gap"}};
  for (const Resource resource : kResources) {
    const MergeAudit::Demand& demand = merged.audit->demand[resource];
    auto& row = table.rows.emplace_back(
        1, fmt::format("{} ({})", title_of(resource), usual_unit(resource)));
    for (const double amount : {demand.mean_before, demand.mean_after, demand.peak_before,
                                demand.peak_after, demand.mean_gap})
      row.push_back(format_number(in_usual_unit(resource, amount)));
  }
  return table;
}

}  // namespace

std::string topic_lines(const Run& /*run*/, const std::vector<Merged>& all) {
  std::string text;
  for (const Merged& merged : all) {
    const MergeAudit::Demand& cpu = merged.audit->demand.cpu;
    const auto cores = [](double amount) { return format_number(amount / kCore); };
    text += labelled_line("Merged", describe(merged)) +
            labelled_line("", fmt::format("demand for cores: mean {} (was {}), peak {} (was {})",
                                          cores(cpu.mean_after), cores(cpu.mean_before),
                                          cores(cpu.peak_after), cores(cpu.peak_before)));
  }
  return text;
}

report::Section topic_section(const Run& /*run*/, const std::vector<Merged>& all) {
  report::Section section{
      "Disaggregation is off",
      "Each app's CPU instances are merged into its GPU instances. CPU, memory and disk are the "
      "same on average, and the merged instances' RDMA is gone. GPUs are the same at every "
      "instant, unless instances were given their own."};
  for (const Merged& merged : all) section.items.emplace_back(demand_table(merged));
  return section;
}

}  // namespace berth
