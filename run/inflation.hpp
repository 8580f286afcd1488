// What a run with `workload.inflate` does before the simulation, and what it reports.
#pragma once

#include <array>
#include <string>

#include "io/files/member.hpp"
#include "run/run.hpp"

namespace berth {

struct LoadMeasure {
  std::string_view key;
  std::string_view title;
  double LoadPoint::* value;
};

inline constexpr std::array kLoadMeasures{
    LoadMeasure{"alloc", "allocated, % of GPUs", &LoadPoint::allocated},
    LoadMeasure{"frag", "fragmented, % of GPUs", &LoadPoint::fragmented},
    LoadMeasure{"frag_ratio", "fragmented, % of idle GPUs", &LoadPoint::fragmentation_ratio}};

// The loads that the paper tabulates.
inline constexpr std::size_t kFirstLoad = 80;
inline constexpr std::size_t kLastLoad = 130;
inline constexpr std::size_t kLoadStep = 10;

// Puts the offers in the place of the run's trace. Throws InputError.
void inflate_trace(Run& run, const InflateSpec& spec);

// A built-in table of the ATC'23 paper. `file` is one of configs/data, and `shown_as` its name in
// messages.
Member published_table(std::string_view file, std::string shown_as);

}  // namespace berth
