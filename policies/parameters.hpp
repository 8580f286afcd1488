// What a placement policy or a scheduler is made from.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/workload.hpp"

namespace berth {

// What a scenario may set, beside the policy's name.
struct Parameter {
  enum class Kind : std::uint8_t {
    number,
    whole_number,
    time,   // in milliseconds
    names,  // a list; a policy has at most one
    times,  // likewise; they must rise, and each is within the limits
  };

  std::string_view name;
  double preset = 0;
  double min = 0;
  double max = 0;
  std::string_view help;
  Kind kind = Kind::number;
  std::span<const std::string_view> preset_names{};
  std::span<const Time> preset_times{};
};

struct ParameterValues {
  std::vector<double> numbers{};  // one for each parameter
  std::vector<std::string> names{};
  std::vector<Time> times{};
};

inline ParameterValues presets_of(std::span<const Parameter> parameters) {
  ParameterValues values;
  for (const Parameter& parameter : parameters) {
    values.numbers.push_back(parameter.preset);
    for (const std::string_view name : parameter.preset_names) values.names.emplace_back(name);
    for (const Time time : parameter.preset_times) values.times.push_back(time);
  }
  return values;
}

// The references need last only while the policy is made, but for `workload` and `fleet`.
struct PolicyInputs {
  const ParameterValues& values;
  const Fleet& fleet;
  const Workload& workload;  // whose shapes the policy is asked about

  // What the workload was drawn from, if it is inflated. To look at the jobs of either is
  // foresight.
  const Workload& source;
};

}  // namespace berth
