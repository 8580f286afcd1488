// The figures that a run has only if its scenario calls for them.
#pragma once

#include <optional>
#include <vector>

#include "analysis/cost.hpp"
#include "analysis/crossings.hpp"
#include "analysis/exposure.hpp"
#include "analysis/run_figures.hpp"
#include "analysis/stranded_cpu.hpp"

namespace berth {

struct NetworkFigures {
  std::int64_t racks = 0;
  std::int64_t pods = 0;
  Crossings between_roles{};
  Crossings within_gangs{};
};

struct TopicFigures {
  std::vector<JobFigures> workloads{};               // as Trace::parts
  std::optional<NetworkFigures> network{};           // with racks
  std::optional<std::vector<Exposure>> exposures{};  // with racks or anti-affinity rules
  std::optional<StrandedCpu> stranded_cpu{};
  Bill bill{};
};

}  // namespace berth
