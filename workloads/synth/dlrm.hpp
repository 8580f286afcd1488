// A synthetic DLRM trace: its parameters, its rows and its two forms.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/model/workload.hpp"
#include "workloads/synth/sampling.hpp"
#include "workloads/synth/synth.hpp"

namespace berth::synth {

inline constexpr std::int64_t kDlrmApps = 156;
inline constexpr std::size_t kDlrmDays = 31;

// How an instance's life lies against the 31 days.
enum class Life : std::uint8_t {
  permanent,  // preexisting, never deleted
  retired,    // preexisting, deleted
  lasting,    // created, never deleted
  transient,  // created and deleted
};
inline constexpr std::size_t kLives = 4;

// A bar of a histogram.
struct Bar {
  std::int32_t value;
  double instances;
};

// A request but for its disk, which often varies within an app.
struct Profile {
  std::int32_t cores;
  double memory_gib;
  std::int32_t rdma;
  std::vector<Bar> disks_gib;
};

// Quotas by size, because they decide how many cores are in use at the start and at the end.
struct LivesOfSize {
  std::int32_t cores;
  std::array<double, kLives> instances;  // by Life
};

// All times are in seconds, and all curves but the last are quantiles.
struct RoleModel {
  std::string_view name;
  double instances;
  std::int32_t gpus;  // of each instance

  Curve app_sizes;  // instances of this role in one app, over the whole trace
  std::vector<Profile> profiles;
  std::vector<LivesOfSize> lives;  // one for each number of cores in `profiles`
  std::vector<Bar> caps;

  std::array<double, kDlrmDays> lasting_by_day;  // arrivals
  std::array<double, kDlrmDays> transient_by_day;
  std::array<double, 24> arrivals_by_hour;
  Curve burst_sizes;  // a burst: arrivals of one app and role, at most ten minutes apart
  Curve burst_gaps;
  Curve delays;    // from creation to scheduling
  Curve runtimes;  // from scheduling to deletion

  // By day: an envelope of the demand, in GPUs if the role has any and otherwise in cores. It ends
  // at the demand of the instances that are never deleted.
  Curve demand_ceiling;
};

// CN, then HN.
const std::array<RoleModel, 2>& dlrm_roles();

using Seconds = std::int32_t;

// All that a row says but its name and its times. Most apps have one for each role.
struct Replica {
  const RoleModel* role;
  const Profile* profile;
  std::uint32_t app;
  std::int32_t disk_gib;
  std::int32_t cap;
};

struct DlrmRow {
  std::uint32_t replica;  // in DlrmTable::replicas
  Life life;
  std::optional<Seconds> creation{};
  std::optional<Seconds> scheduled{};
  std::optional<Seconds> deletion{};
};

// Both the workload and the file are made from this.
struct DlrmTable {
  std::vector<Replica> replicas;
  std::vector<DlrmRow> rows;
};

// Preexisting instances come first, then the others in order of creation.
DlrmTable dlrm_table(double scale, std::uint64_t seed);

// Callers go through synth.hpp, which checks the spec.
Trace synthesize_dlrm(const SynthSpec& spec);
void write_dlrm(const SynthSpec& spec, const SynthSink& sink);

}  // namespace berth::synth
