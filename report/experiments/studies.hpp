// The studies of a trace, for the terminal and as pages.
#pragma once

#include <string>

#include "experiments/studies/analysis.hpp"
#include "experiments/studies/findings.hpp"
#include "experiments/studies/waste.hpp"
#include "report/charts/page.hpp"

namespace berth {

std::string terminal_summary(const TraceAnalysis& analysis);
report::Page analysis_report(const TraceAnalysis& analysis);

std::string terminal_summary(const WasteStudy& study);
report::Page waste_report(const WasteStudy& study);

namespace mining {
// Each gives the first `top` rules of either kind.
std::string terminal_summary(const Findings& findings, std::size_t top);
report::Page findings_report(const Findings& findings, std::size_t top);
}  // namespace mining

// "23,871 rows read, 2 repaired, none left out"
std::string describe_audit(const Audit& audit);

}  // namespace berth
