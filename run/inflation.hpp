// What a run with `workload.inflate` does before the simulation, and adds to its results.
#pragma once

#include <array>

#include "run/run.hpp"
#include "run/summary.hpp"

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

void add_inflation(const Summary::Key& root, const InflationCurve& curve);

}  // namespace berth
