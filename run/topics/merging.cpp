// What `disaggregation: off` did to the demand.
#include <algorithm>

#include <fmt/format.h>

#include "experiments/wording.hpp"
#include "report/charts/format.hpp"
#include "run/topics/topics.hpp"

namespace berth {
namespace {

struct Merged {
  std::string workload;  // empty if there is only one
  const MergeAudit* audit;
};

std::vector<Merged> merged_in(const Run& run) {
  std::vector<Merged> all;
  if (const std::optional<MergeAudit>& own = run.trace->merging) all.push_back({"", &*own});
  for (const TracePart& part : run.trace->parts) {
    if (part.merging) all.push_back({part.name, &*part.merging});
  }
  return all;
}

std::int64_t kept_apart(const MergeAudit& audit) {
  std::int64_t sum = 0;
  for (const auto& entry : audit.kept_apart) sum += entry.second;
  return sum;
}

void add_merging_summary(const Run& run, Summary& summary) {
  for (const auto& [workload, audit] : merged_in(run)) {
    const Summary::Key root =
        workload.empty() ? summary["merging"] : summary["workloads"][workload]["merging"];
    root["merged"].set(audit->merged);
    root["enlarged"].set(audit->enlarged);
    root["converted"].set(audit->converted);
    root["kept_apart"]["total"].set(kept_apart(*audit));
    for (const auto& [cause, count] : audit->kept_apart) root["kept_apart"][cause].set(count);
    for (const Resource resource : kResources) {
      const MergeAudit::Demand& demand = audit->demand[resource];
      for (const auto& [key, amount] : {std::pair("mean_before", demand.mean_before),
                                        {"mean_after", demand.mean_after},
                                        {"peak_before", demand.peak_before},
                                        {"peak_after", demand.peak_after},
                                        {"mean_gap", demand.mean_gap}})
        root["demand"][name_of(resource)][key].set(in_usual_unit(resource, amount));
    }
  }
}

std::string describe(const Merged& merged) {
  return fmt::format("{}{}{} into {}; {} given GPUs of their own, {} kept apart", merged.workload,
                     merged.workload.empty() ? "" : ": ",
                     counted(merged.audit->merged, "CPU instance"),
                     counted(merged.audit->enlarged, "GPU instance"),
                     report::format_count(merged.audit->converted),
                     report::format_count(kept_apart(*merged.audit)));
}

std::string merging_lines(const Run& run) {
  std::string text;
  for (const Merged& merged : merged_in(run)) {
    const MergeAudit::Demand& cpu = merged.audit->demand.cpu;
    const auto cores = [](double amount) { return report::format_number(amount / kCore); };
    text += labelled_line("Merged", describe(merged)) +
            labelled_line("", fmt::format("demand for cores: mean {} (was {}), peak {} (was {})",
                                          cores(cpu.mean_after), cores(cpu.mean_before),
                                          cores(cpu.peak_after), cores(cpu.peak_before)));
  }
  return text;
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
      row.push_back(report::format_number(in_usual_unit(resource, amount)));
  }
  return table;
}

report::Section merging_section(const Run& run) {
  report::Section section{
      "Disaggregation is off",
      "Each app's CPU instances are merged into its GPU instances. CPU, memory and disk are the "
      "same on average, and the merged instances' RDMA is gone. GPUs are the same at every "
      "instant, unless instances were given their own."};
  for (const Merged& merged : merged_in(run)) section.items.emplace_back(demand_table(merged));
  return section;
}

}  // namespace

Topic merging_topic() {
  return {[](const Run& run) { return !merged_in(run).empty(); }, add_merging_summary,
          merging_lines, merging_section};
}

}  // namespace berth
