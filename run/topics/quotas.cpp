// What each user or team held, against its quota.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/quota_use.hpp"
#include "experiments/wording.hpp"
#include "run/topics/topics.hpp"

namespace berth {
namespace {

std::vector<QuotaUse> uses(const Run& run) {
  return quota_uses(run.placed_workload(), run.fleet, run.result,
                    run.scenario.scheduler.rules.quotas.value_or(QuotaSettings{}));
}

double total_borrowed(const std::vector<QuotaUse>& all) {
  double sum = 0;
  for (const QuotaUse& use : all) sum += use.borrowed_gpu_hours;
  return sum;
}

void add_quotas_summary(const Run& run, Summary& summary) {
  const std::vector<QuotaUse> all = uses(run);
  summary["quotas"]["borrowed_gpu_hours"].set(total_borrowed(all));
  summary["quotas"]["holders"].set(Summary::Group{});
  for (const QuotaUse& use : all) {
    const Summary::Key key = summary["quotas"]["holders"][use.holder];
    key["quota"].set(use.quota);
    key["peak_gpus"].set(use.peak_gpus);
    key["gpu_hours"].set(use.gpu_hours);
    key["borrowed_gpu_hours"].set(use.borrowed_gpu_hours);
    key["never_started"].set(use.never_started);
    key["wait"].set(use.wait);
  }
}

std::string quotas_lines(const Run& run) {
  const std::vector<QuotaUse> all = uses(run);
  const auto reached =
      std::ranges::count_if(all, [](const QuotaUse& use) { return use.peak_gpus >= use.quota; });
  return labelled_line(
      "Quotas",
      fmt::format("{} of {} reached; {} GPU-hours borrowed", report::format_count(reached),
                  report::format_count(std::ssize(all)), format_number(total_borrowed(all))));
}

report::Section quotas_section(const Run& run) {
  constexpr std::size_t kMaxRows = 20;
  std::vector<QuotaUse> all = uses(run);
  std::ranges::stable_sort(all, std::greater(), &QuotaUse::gpu_hours);
  report::Table table{.title = "By holder",
                      .columns = {"Holder", "Quota (GPUs)", "Peak", "GPU-hours",
                                  "Of which borrowed", "Never started", "Mean wait"}};
  for (const QuotaUse& use : std::span(all).first(std::min(all.size(), kMaxRows))) {
    table.rows.push_back({use.holder, format_number(use.quota), format_number(use.peak_gpus),
                          format_number(use.gpu_hours), format_number(use.borrowed_gpu_hours),
                          report::format_count(use.never_started), stats_cells(use.wait).front()});
  }
  if (all.size() > kMaxRows)
    table.caption = fmt::format("The largest of {}; summary.json has all.", all.size());
  return {"Quotas", "", {table}};
}

}  // namespace

Topic quotas_topic() {
  return {[](const Run& run) { return run.scenario.scheduler.rules.quotas.has_value(); },
          add_quotas_summary, quotas_lines, quotas_section};
}

}  // namespace berth
