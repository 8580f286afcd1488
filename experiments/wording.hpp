// Phrases that the terminal and the reports share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/distribution.hpp"
#include "base/units.hpp"
#include "report/charts/format.hpp"
#include "report/charts/page.hpp"
#include "scenario/scenario.hpp"

namespace berth {

using report::format_count;
using report::format_number;
using report::format_percent;
using report::format_span;

// "1 job", "2,047 jobs"
std::string counted(std::int64_t count, std::string_view noun);

// "CPU", "memory", "disk", "GPU", "RDMA"
std::string_view title_of(Resource resource);

// Cores, GiB, GPUs and percent of an RNIC: the units that people, scenarios and summaries use.
std::string_view usual_unit(Resource resource);
double in_usual_unit(Resource resource, auto amount) {
  constexpr PerResource<double> kPerUnit{kCore, kGiB, kGiB, kWholeGpu, 1};
  return static_cast<double>(amount) / kPerUnit[resource];
}

// "4", "none"
std::string cap_name(std::int32_t max_per_node);

// "393,616 cores", "512 GiB of memory", "2.5 GPUs"
std::string format_amount(Resource resource, Amount amount);

// "trace.csv (dlrm)", "a synthetic dlrm trace"
std::string describe_source(const WorkloadSpec& spec, const Trace& trace);

report::Table warnings_table(const std::vector<std::string>& warnings);

// The mean, p50, p90, p99 and maximum as spans of time, under these headings.
std::vector<std::string> stats_cells(const TimeStats& stats);
inline std::vector<std::string> stats_columns() { return {"mean", "p50", "p90", "p99", "max"}; }

// Cells from several lists, as one row.
std::vector<std::string> joined(std::initializer_list<std::vector<std::string>> parts);

// In aligned columns, safe for a terminal.
std::string to_text(const report::Table& table);

// "Label      text", safe for a terminal.
std::string labelled_line(std::string_view label, std::string_view text);

}  // namespace berth
