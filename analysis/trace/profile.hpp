// A trace as it was recorded, in numbers.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/distribution.hpp"
#include "analysis/lifecycle.hpp"
#include "workloads/trace.hpp"

namespace berth {

// Of what each instance asks for. A job that is known only by its totals is one instance.
struct RequestStats {
  double mean = 0;
  std::map<Amount, std::int64_t> instances{};  // by amount; never empty
};

// A request without its disk, which varies far more than the rest.
struct CommonRequest {
  Resources request;
  std::int64_t instances = 0;
};

struct GroupProfile {
  std::string role{};  // empty for all jobs together
  std::int64_t jobs = 0;
  std::int64_t instances = 0;
  std::int64_t preexisting = 0;
  std::int64_t never_ended = 0;  // still there when the trace ends
  std::int64_t apps = 0;
  std::int64_t users = 0;

  TimeStats wait{};
  TimeStats runtime{};
  std::optional<std::int64_t> peak_running{};  // none if no start is recorded
  PerResource<double> peak_demand{};

  PerResource<RequestStats> requests{};
  std::vector<CommonRequest> commonest{};  // the commonest first
  // Pearson's, between the requests of instances; none where either is the same for all.
  PerResource<PerResource<std::optional<double>>> correlation{};
  std::map<std::int32_t, std::int64_t> density_caps{};  // instances by cap
  std::map<std::string, std::int64_t> statuses{};       // jobs by recorded status

  double uncapped_share() const;
};

struct TraceProfile {
  GroupProfile all{};
  std::vector<GroupProfile> roles{};
  Time length = 0;

  // Without preexisting jobs. From midnight and from Monday if the trace knows its dates, and else
  // from its time 0.
  std::array<std::int64_t, 24> arrivals_by_hour{};
  std::array<std::int64_t, 7> arrivals_by_weekday{};
};

TraceProfile profile_of(const Trace& trace);

// The groups that have any jobs: by the whole job's GPU request, rising; and by the GPU model that
// jobs were given, largest first.
std::vector<NamedGroup> group_by_gpu_request(const Workload& workload);
std::vector<NamedGroup> group_by_gpu_model(const Workload& workload);

}  // namespace berth
