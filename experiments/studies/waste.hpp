// `berth waste`: a trace's waste.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/trace/waste.hpp"
#include "run/summary.hpp"
#include "scenario/scenario.hpp"

namespace berth {

struct WasteOptions {
  std::optional<double> price{};       // of a GPU-hour
  std::optional<std::int64_t> gpus{};  // of the fleet whose year is priced
  std::size_t top = 10;                // users and groups
  bool in_parallel = true;
};

struct WasteCost {
  double price = 0;
  bool is_assumed = false;
  std::optional<double> requested{};  // of the GPU-hours in the trace
  std::optional<double> idle{};
  std::int64_t fleet_gpus = 0;
  std::optional<double> fleet_year{};  // its year, times the idle share of those GPU-hours
};

struct WasteStudy {
  std::string name{};  // of the trace, for people
  UsageSource source{};
  Waste waste{};
  WasteCost cost{};
  std::size_t top = 0;

  std::span<const NamedWaste> worst(const std::vector<NamedWaste>& ranked) const {
    return std::span(ranked).first(std::min(top, ranked.size()));
  }
};

// The purpose of `spec`'s trace must be an analysis. Throws InputError.
WasteStudy study_waste(const WorkloadSpec& spec, const WasteOptions& options);

// A figure of the published case study, beside this trace's.
struct PublishedFigure {
  enum class Unit : std::uint8_t { count, share, percent, points, gib };

  std::string key;  // in the summary, with dots
  std::string label;
  Unit unit;
  double published;
  std::optional<double> ours;
  bool is_headline = false;
};

// Empty unless the input is a sensor table with as many rows as the real one.
std::vector<PublishedFigure> published_figures(const WasteStudy& study);

Summary summarize(const WasteStudy& study);

}  // namespace berth
