#include <algorithm>

#include <fmt/format.h>

#include "report/run/run_report.hpp"
#include "report/wording.hpp"
#include "run/coverage.hpp"
#include "run/estimates.hpp"
#include "run/inputs.hpp"

namespace berth {
namespace {

std::string describe_states(const JobFigures& jobs) {
  std::vector<std::string> parts;
  for (const JobState state : kJobStates) {
    if (jobs.in_state[state] > 0)
      parts.push_back(fmt::format("{} {}", format_count(jobs.in_state[state]), name_of(state)));
  }
  return parts.empty() ? "none" : listed(parts);
}

std::string describe_allocation(const RunFigures& figures) {
  std::vector<std::string> parts;
  for (const Resource resource : kResources) {
    if (const auto& share = figures.allocation[resource])
      parts.push_back(fmt::format("{} {}", title_of(resource), format_percent(share->mean)));
  }
  return parts.empty() ? "nothing is modelled" : listed(parts) + " on average";
}

std::string waiting_lines(const Run& run) {
  const RunFigures& figures = run.figures;
  if (figures.waiting_total == 0)
    return labelled_line("Waiting", figures.all.in_state[JobState::waiting] > 0
                                        ? "only at the last instant; jobs.csv gives the reasons"
                                        : "none");
  std::vector<std::string> kinds;
  for (const WaitKind kind : kWaitKinds) {
    const double seconds = figures.waiting_by_kind[kind];
    if (seconds > 0)
      kinds.push_back(fmt::format("{} {}", format_percent(seconds / figures.waiting_total),
                                  phrase_for(kind, run)));
  }
  return labelled_line("Waiting", "{} job-hours, for {}",
                       format_number(figures.waiting_total / to_seconds(kHour)),
                       shares_by_reason(figures.waiting_by_reason, figures.waiting_total)) +
         labelled_line("", listed(kinds));
}

std::string describe_stranding(const RunFigures& figures) {
  if (figures.mean_stranded_total == 0) return "none";
  return fmt::format("{} GPUs on average, {} at most, for {}",
                     format_number(figures.mean_stranded_total),
                     format_number(figures.peak_stranded),
                     shares_by_reason(figures.mean_stranded, figures.mean_stranded_total));
}

std::string all_topic_lines(const Run& run) {
  std::string text;
  run.topics.for_each([&](const auto& topic) { text += topic_lines(run, topic); });
  return text;
}

}  // namespace

std::string shares_by_reason(const PerReason<double>& amounts, double total) {
  auto reasons = kReasons;
  std::ranges::stable_sort(reasons, std::greater(), [&](Reason reason) { return amounts[reason]; });
  std::vector<std::string> parts;
  for (const Reason reason : reasons) {
    if (amounts[reason] > 0)
      parts.push_back(
          fmt::format("{} {}", name_of(reason), format_percent(amounts[reason] / total)));
  }
  return listed(parts);
}

std::string_view phrase_for(WaitKind kind, const Run& run) {
  if (kind == WaitKind::queue_order && run.scenario.scheduler.kind != kQueueKind)
    return "held back though it fits";
  constexpr PerWaitKind<std::string_view> kPhrases{{"not enough in total", "enough but fragmented",
                                                    "behind a blocked job", "over its quota",
                                                    "its nodes were closed"}};
  return kPhrases[kind];
}

std::string describe_workload(const Run& run) {
  return fmt::format("{} {} {}", counted(std::ssize(run.workload().jobs()), "job"),
                     run.inflation ? "drawn from" : "of",
                     describe_source(run.scenario.workload, *run.trace));
}

std::string describe_fleet(const Run& run) {
  return fmt::format("{} with {}{}", counted(std::ssize(run.fleet.nodes), "node"),
                     counted(run.fleet.capacity().gpu / kWholeGpu, "GPU"),
                     run.fleet.pooled ? ", pooled" : "");
}

std::string describe_scheduler(const Run& run) {
  const SchedulerSpec& spec = run.scenario.scheduler;
  std::vector<std::string> parts{
      spec.queue + " queue", run.scenario.document.spelling("scheduler.blocking") + " blocking"};
  if (spec.kind != kQueueKind) parts = {spec.kind};
  if (goes_by_estimates(spec)) parts.push_back(spec.estimator + " estimates");
  if (!run.fleet.pooled) parts.push_back(spec.placement + " placement");
  return listed(parts);
}

std::string describe_period(const Run& run) {
  const auto& [means, totals] = run.coverage;
  const std::string span = fmt::format("{} to {}", describe_instant(means.from, *run.trace),
                                       describe_instant(means.to, *run.trace));
  if (totals == Period()) return span + ", for means over time";
  if (totals == means) return span + ", for all figures";
  return fmt::format("{}; totals and jobs also count {} it", span,
                     totals.to == means.to ? "before" : "after");
}

std::vector<std::string> wait_columns() {
  return {"jobs", "never started", "GPU-hours", "wait: mean",  "p50",
          "p90",  "p99",           "max",       "peak running"};
}

std::vector<std::string> wait_cells(const JobFigures& jobs) {
  return joined({{format_count(jobs.total), format_count(jobs.never_started),
                  format_number(jobs.gpu_hours.served)},
                 stats_cells(jobs.wait),
                 {format_count(jobs.peak_running)}});
}

report::Table wait_table(const Run& run, std::size_t max_roles) {
  report::Table table{.title = "Waits by role", .columns = joined({{"role"}, wait_columns()})};
  std::vector<const JobFigures*> groups{&run.figures.all};
  for (const JobFigures& role : run.figures.roles) groups.push_back(&role);
  std::ranges::stable_sort(groups, std::greater(), &JobFigures::total);
  if (groups.size() > max_roles + 1) {
    table.caption =
        fmt::format("and {} more in summary.json",
                    counted(std::ssize(groups) - 1 - static_cast<std::int64_t>(max_roles), "role"));
    groups.resize(max_roles + 1);
  }
  for (const JobFigures* jobs : groups)
    table.rows.push_back(joined({{jobs->role.empty() ? "all" : jobs->role}, wait_cells(*jobs)}));
  return table;
}

std::string terminal_summary(const Run& run) {
  constexpr std::size_t kMaxRoles = 5;
  const RunFigures& figures = run.figures;
  std::string text = labelled_line("Workload", describe_workload(run)) +
                     labelled_line("Fleet", describe_fleet(run)) +
                     labelled_line("Scheduler", describe_scheduler(run));
  for (const std::string& caveat : run.caveats()) text += labelled_line("Note", caveat);
  if (run.inflation) {
    return text + '\n' + to_text(inflation_table(*run.inflation)) + '\n' +
           labelled_line("Jobs", describe_states(figures.all)) + all_topic_lines(run);
  }
  text += labelled_line("Period", describe_period(run));
  text += '\n' + to_text(wait_table(run, kMaxRoles)) + '\n';
  text += labelled_line("Jobs", "{} after {}", describe_states(figures.all),
                        format_span(to_seconds(run.result.end)));
  if (const TimeStats& jct = figures.all.jct; jct.count > 0)
    text += labelled_line("Completion", "mean {}, p50 {}, p99 {}", format_span(jct.mean),
                          format_span(jct.p50), format_span(jct.p99));
  if (const TimeStats& delay = figures.all.delay; !run.latency.empty() && delay.count > 0)
    text += labelled_line("Delay", "mean {}, p90 {}, with start latency", format_span(delay.mean),
                          format_span(delay.p90));
  if (const auto& error = figures.all.calibration; error && error->ks_distance) {
    text += labelled_line(
        "", "calibrated on earlier delays; KS distance {:.3f} from the second half as recorded",
        *error->ks_distance);
  }
  text += labelled_line("Allocated", describe_allocation(figures)) + waiting_lines(run);
  if (figures.allocation.gpu && !run.fleet.pooled)
    text += labelled_line("Stranded", describe_stranding(figures));
  return text + all_topic_lines(run);
}

}  // namespace berth
