// A run in words: for the terminal, and as a page.
#pragma once

#include <string>
#include <vector>

#include "report/axes.hpp"
#include "report/charts/page.hpp"
#include "run/explain.hpp"
#include "run/run.hpp"

namespace berth {

// "cpu 71%, rdma 29%": the largest first.
std::string shares_by_reason(const PerReason<double>& amounts, double total);

std::string_view phrase_for(WaitKind kind, const Run& run);

std::string describe_workload(const Run& run);
std::string describe_fleet(const Run& run);
std::string describe_scheduler(const Run& run);

// "1 d to 5 d, for means over time"
std::string describe_period(const Run& run);

// What a table of waits shows of each group of jobs.
std::vector<std::string> wait_columns();
std::vector<std::string> wait_cells(const JobFigures& jobs);

// A row for all jobs, and for up to `max_roles` of the largest roles.
report::Table wait_table(const Run& run, std::size_t max_roles);

report::Table inflation_table(const InflationCurve& curve);

std::string terminal_summary(const Run& run);
std::string explanation_text(const ExplainedJob& explained);

report::Page run_report(const Run& run);

// Parts of that page.
std::vector<report::Headline> inflation_headlines(const Run& run, const InflationCurve& curve);
report::Section inflation_section(const InflationCurve& curve);

// The part of a run's report that sets the simulation beside the trace as recorded.
report::Section comparison_section(const Run& run, const TimeAxis& time);

// Each of a run's topics, as lines for the terminal and as a section of the page.
std::string topic_lines(const Run& run, const std::vector<JobFigures>& workloads);
report::Section topic_section(const Run& run, const std::vector<JobFigures>& workloads);

std::string topic_lines(const Run& run, const Suspensions& suspended);
report::Section topic_section(const Run& run, const Suspensions& suspended);

std::string topic_lines(const Run& run, const Disruptions& disruptions);
report::Section topic_section(const Run& run, const Disruptions& disruptions);

std::string topic_lines(const Run& run, const std::vector<QuotaUse>& uses);
report::Section topic_section(const Run& run, const std::vector<QuotaUse>& uses);

std::string topic_lines(const Run& run, const StrandedCpu& cpu);
report::Section topic_section(const Run& run, const StrandedCpu& cpu);

std::string topic_lines(const Run& run, const std::vector<Merged>& all);
report::Section topic_section(const Run& run, const std::vector<Merged>& all);

std::string topic_lines(const Run& run, const RewriteFigures& figures);
report::Section topic_section(const Run& run, const RewriteFigures& figures);

std::string topic_lines(const Run& run, const NetworkFigures& network);
report::Section topic_section(const Run& run, const NetworkFigures& network);

std::string topic_lines(const Run& run, const std::vector<Exposure>& apps);
report::Section topic_section(const Run& run, const std::vector<Exposure>& apps);

std::string topic_lines(const Run& run, const Bill& bill);
report::Section topic_section(const Run& run, const Bill& bill);

}  // namespace berth
