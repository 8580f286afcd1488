// The figures that a run has only if its scenario calls for them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/cost.hpp"
#include "analysis/crossings.hpp"
#include "analysis/exposure.hpp"
#include "analysis/oversubscription.hpp"
#include "analysis/run_figures.hpp"
#include "analysis/stranded_cpu.hpp"

namespace berth {

struct NetworkFigures {
  std::int64_t racks = 0;
  std::int64_t pods = 0;
  Crossings between_roles{};
  Crossings within_gangs{};
};

struct RewriteFigures {
  struct Outcome {
    double gpu_hours = 0;
    double peak_gpus = 0;
    TimeStats wait{};
    std::int64_t never_started = 0;
    std::vector<Sample> timeline{};
    std::optional<Oversubscription> oversubscription{};  // unless the fleet is pooled
  };

  Outcome before{};
  Outcome after{};
  double gpu_hours_saved = 0;  // what each job asks for less, times its time in the cured run
  double mean_gpus_saved = 0;
  std::int64_t undersized = 0;  // jobs that were cut to less than their measured use
};

struct TopicFigures {
  std::vector<JobFigures> workloads{};               // as Trace::parts
  std::optional<NetworkFigures> network{};           // with racks
  std::optional<std::vector<Exposure>> exposures{};  // with racks or anti-affinity rules
  std::optional<StrandedCpu> stranded_cpu{};
  Bill bill{};
  std::shared_ptr<const RewriteFigures> rewrite_log{};
};

}  // namespace berth
