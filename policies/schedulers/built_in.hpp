// The kinds of scheduler that berth comes with. built_in.cpp lists them for scenarios.
#pragma once

#include "policies/registry.hpp"

namespace berth {

SchedulerInfo srtf();
SchedulerInfo helios_srtf();
SchedulerInfo tiresias();
SchedulerInfo lucid_tiresias();

// A kind that has rounds by default cannot do without them.
constexpr Parameter round_parameter(Time preset) {
  return {.name = "round",
          .preset = static_cast<double>(preset),
          .min = preset > 0 ? static_cast<double>(kSecond) : 0,
          .max = 1000 * kDay,
          .help = "decides only at multiples of this time; with 0, at every change",
          .kind = Parameter::Kind::time};
}

}  // namespace berth
