// The simulation beside the trace as it was recorded.
#include <utility>

#include <fmt/format.h>

#include "report/run/run_report.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

using report::Stroke;

constexpr std::size_t kMaxRolesDrawn = 3;

// " What: CN 0.1, HN 0.2.", or nothing.
std::string distances(std::string_view what, const std::vector<std::string>& parts) {
  return parts.empty() ? "" : fmt::format(" {}: {}.", what, listed(parts));
}

class Comparison {
 public:
  explicit Comparison(const Run& run)
      : run_(run),
        groups_(roles_to_draw(run.workload(), kMaxRolesDrawn)),
        covered_(groups_),
        recorded_(run.workload()),
        simulated_(run.workload(), run.result, run.latency) {
    for (NamedGroup& group : covered_)
      group.jobs = arriving_in(run.coverage.totals, run.workload(), std::move(group.jobs));
  }

  report::Figure delay() const {
    std::vector<Simulated> curves{
        {"simulated", wait_of, run_.latency.empty() ? Stroke::solid : Stroke::dotted}};
    if (!run_.latency.empty())
      curves.push_back(
          {run_.is_calibrated() ? "calibrated" : "with latency", delay_of, Stroke::solid});
    const std::string caption = fmt::format(
        "All time in the queue, from when a job was eligible; {} never started. The simulated "
        "delay "
        "is the wait for resources{}.",
        counted(run_.figures.all.never_started, "job"),
        run_.latency.empty() ? " alone; scheduler.start_latency adds control-plane time"
                             : ", and the solid curves add start latency");
    return cdfs({"delay_cdf", "Scheduling delay", caption}, "Scheduling delay", covered_, delay_of,
                curves);
  }

  report::Figure runtime() const {
    return cdfs({"runtime_cdf", "Runtime",
                 "From the end of the scheduling delay to the end of the job, where both lie "
                 "within the trace."},
                "Runtime", covered_, runtime_of, {{"simulated", runtime_of, Stroke::solid}});
  }

  report::Figure held_out_delay() const {
    std::vector<NamedGroup> later = covered_;
    for (NamedGroup& group : later) group.jobs = held_out_jobs(run_.workload(), group.jobs);
    const std::string caption = fmt::format(
        "Each job's start latency is drawn from the delays of its app and role that were known "
        "when it arrived. These are the jobs submitted more than {} into the trace.",
        format_span(to_seconds(calibration_split(run_.workload()))));
    return cdfs({"calibration_cdf", "Calibrated delay, on the second half", caption},
                "Scheduling delay", later, delay_of, {{"calibrated", delay_of, Stroke::solid}});
  }

  report::Table calibration_table() const {
    report::Table table{
        .title = "Error of the calibration on the second half",
        .caption =
            "Calibrated delay is the simulated wait plus fitted latency. It is a fit to this "
            "trace, not a reproduction of it.",
        .columns = joined({{"Delay", "jobs", "zero"}, stats_columns(), {"KS distance"}})};
    for (const NamedGroup& group : covered_) {
      const CalibrationError error = calibration_error(run_.workload(), simulated_, group.jobs);
      const auto add_delay = [&](std::string_view kind, const TimeStats& stats,
                                 const std::string& distance) {
        table.rows.push_back(joined({{fmt::format("{}, {}", group.name, kind),
                                      format_count(stats.count), format_percent(stats.zero_share)},
                                     stats_cells(stats),
                                     {distance}}));
      };
      add_delay("recorded", error.recorded, "");
      add_delay("calibrated", error.calibrated, coefficient_text(error.ks_distance));
    }
    return table;
  }

  report::Figure concurrency(const TimeAxis& time) const {
    report::LineChart chart = time.chart({"Running", "jobs"});
    std::vector<std::string> gaps;
    for (std::size_t colour = 0; const NamedGroup& group : groups_) {
      const StepCurve recorded = recorded_.concurrency(group.jobs);
      const StepCurve simulated = simulated_.concurrency(group.jobs);
      if (!recorded.empty()) {
        chart.series.push_back(
            {group.name + ", recorded", time.points(recorded), colour, Stroke::dashed});
        gaps.push_back(fmt::format("{} {} jobs (peak {} recorded, {} simulated)", group.name,
                                   format_number(mean_gap(recorded, simulated)),
                                   format_count(peak_of(recorded)),
                                   format_count(peak_of(simulated))));
      }
      chart.series.push_back({group.name + ", simulated", time.points(simulated), colour++});
    }
    return {"concurrency", "Concurrency",
            "Jobs that hold resources." + distances("Mean distance between the curves", gaps),
            std::move(chart)};
  }

 private:
  struct Simulated {
    std::string_view name;
    Measure measure;
    Stroke stroke;
  };

  // Gives `figure` its chart, and adds the distances to its caption.
  report::Figure cdfs(const report::Figure& figure, const std::string& label,
                      const std::vector<NamedGroup>& groups, Measure as_recorded,
                      const std::vector<Simulated>& curves) const {
    report::LineChart chart = cdf_chart(label);
    std::vector<std::string> gaps;
    for (std::size_t colour = 0; const NamedGroup& group : groups) {
      const StepCurve recorded = cumulative_counts(recorded_.sample(group.jobs, as_recorded));
      if (!recorded.empty())
        chart.series.push_back(
            {group.name + ", recorded", cdf_points(recorded), colour, Stroke::dashed});
      for (const Simulated& curve : curves) {
        const StepCurve simulated = cumulative_counts(simulated_.sample(group.jobs, curve.measure));
        if (simulated.empty()) continue;
        chart.series.push_back({fmt::format("{}, {}", group.name, curve.name),
                                cdf_points(simulated), colour, curve.stroke});
        if (!recorded.empty())
          gaps.push_back(fmt::format("{} {} {}", group.name, curve.name,
                                     coefficient_text(ks_distance(recorded, simulated))));
      }
      ++colour;
    }
    return {figure.id, figure.title,
            figure.caption + distances("KS distance from the recorded curve", gaps),
            std::move(chart), "No job has this measure"};
  }

  const Run& run_;
  std::vector<NamedGroup> groups_;
  std::vector<NamedGroup> covered_;  // their jobs that arrive in the period
  Lifecycles recorded_;
  Lifecycles simulated_;
};

}  // namespace

report::Section comparison_section(const Run& run, const TimeAxis& time) {
  const Comparison comparison(run);
  report::Section section{"Delay, runtime and concurrency",
                          "Dashed curves are the trace as recorded, where it records these times. "
                          "The KS distance is the largest vertical gap between two "
                          "CDFs: 0 if they are the same, 1 if they do not overlap.",
                          {comparison.delay(), comparison.runtime(), comparison.concurrency(time)}};
  if (run.is_calibrated()) {
    section.items.emplace_back(comparison.held_out_delay());
    section.items.emplace_back(comparison.calibration_table());
  }
  return section;
}

}  // namespace berth
