// What each user or team held, against its quota.
#include <algorithm>

#include <fmt/core.h>

#include "report/run/topics.hpp"
#include "report/wording.hpp"

namespace berth {

std::string topic_lines(const Run& /*run*/, const std::vector<QuotaUse>& uses) {
  const auto reached =
      std::ranges::count_if(uses, [](const QuotaUse& use) { return use.peak_gpus >= use.quota; });
  return labelled_line(
      "Quotas", fmt::format("{} of {} reached; {} GPU-hours borrowed", format_count(reached),
                            format_count(std::ssize(uses)), format_number(total_borrowed(uses))));
}

report::Section topic_section(const Run& /*run*/, const std::vector<QuotaUse>& uses) {
  constexpr std::size_t kMaxRows = 20;
  std::vector<QuotaUse> all = uses;
  std::ranges::stable_sort(all, std::greater(), &QuotaUse::gpu_hours);
  report::Table table{.title = "By holder",
                      .columns = {"Holder", "Quota (GPUs)", "Peak", "GPU-hours",
                                  "Of which borrowed", "Never started", "Mean wait"}};
  for (const QuotaUse& use : std::span(all).first(std::min(all.size(), kMaxRows))) {
    table.rows.push_back({use.holder, format_number(use.quota), format_number(use.peak_gpus),
                          format_number(use.gpu_hours), format_number(use.borrowed_gpu_hours),
                          format_count(use.never_started), stats_cell(use.wait, &TimeStats::mean)});
  }
  if (all.size() > kMaxRows)
    table.caption = fmt::format("The largest of {}; summary.json has all.", all.size());
  return {"Quotas", "", {table}};
}

}  // namespace berth
