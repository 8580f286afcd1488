// `berth analyze`: a trace as it was recorded.
#pragma once

#include <string>

#include "analysis/trace/profile.hpp"
#include "run/summary.hpp"

namespace berth {

struct TraceAnalysis {
  std::string source;  // in words
  const Trace& trace;
  TraceProfile profile;
};

Summary summarize(const TraceAnalysis& analysis);

// "4", "none"
std::string cap_name(std::int32_t max_per_node);

}  // namespace berth
