// `berth analyze`: a trace as it was recorded, as text, as JSON and as a report.
#pragma once

#include <string>

#include "analysis/trace_profile.hpp"
#include "report/charts/page.hpp"
#include "run/summary.hpp"

namespace berth {

struct TraceAnalysis {
  std::string source;  // in words
  const Trace& trace;
  TraceProfile profile;
};

std::string terminal_summary(const TraceAnalysis& analysis);
Summary summarize(const TraceAnalysis& analysis);
report::Page analysis_report(const TraceAnalysis& analysis);

}  // namespace berth
