// A run in words, for the terminal and for the head of its report.
#pragma once

#include <string>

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

// What a table of waits shows of each group of jobs.
std::vector<std::string> wait_columns();
std::vector<std::string> wait_cells(const JobFigures& jobs);

// A row for all jobs, and for up to `max_roles` of the largest roles.
report::Table wait_table(const Run& run, std::size_t max_roles);

report::Table inflation_table(const InflationCurve& curve);

std::string terminal_summary(const Run& run);
std::string explanation_text(const ExplainedJob& explained);

}  // namespace berth
