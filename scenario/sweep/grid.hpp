// A base scenario, and the axes whose product is a sweep's runs.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace berth::sweep {

inline constexpr std::size_t kMaxRuns = 1'000'000;

// What one run gives to one key.
struct Value {
  std::string key{};  // joined by dots
  Document written{};
  std::string label{};  // in results: the value as it was written, unless it was given a label
};

// One step along an axis: a value, or a case of several.
using Step = std::vector<Value>;

struct Axis {
  std::string name{};  // its key, or "cases"
  std::vector<std::string> keys{};
  std::vector<Step> steps{};
  std::optional<Document> range{};  // as written, if the steps came from one
};

struct Grid {
  std::string name{};  // of the scenario
  Document base{};
  Problems problems{};  // found while reading it
  std::vector<Axis> axes{};

  // Runs are numbered from 0, and the last axis changes fastest.
  std::size_t size() const;
  std::size_t position(std::size_t run, std::size_t axis) const;
  std::size_t stride(std::size_t axis) const;

  // Every swept key, in the order written.
  std::vector<std::string> keys() const;
  std::vector<const Value*> values(std::size_t run) const;

  // "scheduler.placement=spread seed=2"
  std::string describe(std::size_t run) const;

  // The base with these values set. What is wrong with it is added to `found`.
  Scenario scenario_with(std::vector<const Value*> values, Problems& found) const;
  // Throws InputError.
  Scenario scenario(std::size_t run) const;
};

// `name` and `overrides` are as for load_scenario. Throws InputError if there is no sweep to speak
// of. Lesser problems are left in the grid, to be reported with those of the runs.
Grid read_grid(const std::string& name, std::span<const std::string> overrides);

// A scenario file that gives the same runs and labels from any folder.
std::string stored_scenario(const Grid& grid);

}  // namespace berth::sweep
