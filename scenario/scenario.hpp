// A checked scenario, as typed values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "policies/registry.hpp"
#include "scenario/document.hpp"
#include "scenario/problems.hpp"
#include "sim/model/fleet.hpp"
#include "sim/model/settings.hpp"
#include "workloads/fleets/racks.hpp"
#include "workloads/synth/synth.hpp"
#include "workloads/transforms/merge.hpp"
#include "workloads/transforms/right_size.hpp"
#include "workloads/transforms/transform.hpp"

namespace berth {

// The value of `inflate.stream` for the random numbers of the ATC'23 paper's runs.
inline constexpr std::string_view kPublishedStream = "atc23";

struct InflateSpec {
  double load = 0;                      // percent
  std::optional<std::string> stream{};  // a path, or kPublishedStream
  Written at{};
};

struct DivertRule;  // see analysis/mining/divert.hpp

// The request rewrites that one workload gets, after its other transforms.
struct RewriteSpec {
  std::optional<RightSizeRule> right_size{};
  std::shared_ptr<const DivertRule> divert{};

  // Of the fleet: its smallest GPU, and its node list, which is read only when a rewrite is
  // applied.
  std::optional<Amount> gpu_memory{};
  std::optional<std::filesystem::path> nodes{};
  std::vector<ColumnMapping> node_columns{};
  std::vector<NodeType> node_types{};

  bool any() const { return right_size || divert; }
  void note_node(const NodeType& type) {
    if (divert) node_types.push_back(type);
    if (type.gpus > 0 && type.gpu_memory > 0 && (!gpu_memory || type.gpu_memory < gpu_memory))
      gpu_memory = type.gpu_memory;
  }
};

struct WorkloadSpec {
  std::optional<SynthSpec> synthetic{};
  TraceSource trace{};  // unless it is synthetic
  Transforms transforms{};
  std::uint64_t seed = 1;
  Written at = Written();                // with braces, GCC 12 takes it for uninitialised
  std::optional<InflateSpec> inflate{};  // needs the fleet, so it is left to the run
  std::optional<MergeRule> merge{};      // if disaggregation is off
  RewriteSpec rewrites{};

  // A list of workloads has these in place of a trace, and each of them a name.
  std::vector<WorkloadSpec> parts{};
  std::string name{};
  std::optional<std::int32_t> priority{};

  std::vector<std::filesystem::path> files() const;  // of the traces
  bool is_seeded() const;                            // whether any of it is synthetic
};

// Some nodes of the fleet, by one of these; or all of them.
struct NodeSelection {
  std::optional<Located<std::string>> pool{};
  std::optional<Located<std::int64_t>> count{};  // only the last so many of that pool
  std::optional<std::vector<Located<std::string>>> names{};
  std::optional<Located<std::int64_t>> rack{}, pod{};
};

struct ChangeSpec {
  enum class Kind : std::uint8_t { add, drain, outage };

  Kind kind = Kind::add;
  Time time = 0;
  std::optional<Time> span{};  // for good, if it has none
  NodeSelection nodes{};
  Written at{};
};

struct FailureSpec {
  Located<Domain> of{};  // what fails as one
  Located<Time> mtbf{};
  Time repair = 0;
  std::optional<Time> until{};
  NodeSelection nodes{};
};

struct ClusterSpec {
  struct Pool {
    NodeType type;
    std::int64_t count = 0;
  };
  struct Topology {
    std::int64_t nodes_per_rack = 1;
    std::int64_t racks_per_pod = 1;
    std::optional<Located<std::filesystem::path>> file{};  // whose racks stand in for those two
    Mix mix = Mix::none;
  };

  std::vector<Pool> pools{};
  std::optional<std::filesystem::path> nodes{};  // in place of pools
  std::vector<ColumnMapping> columns{};          // of that list
  bool pooled = false;
  std::optional<Topology> topology{};
  std::vector<ChangeSpec> changes{};
  std::vector<FailureSpec> failures{};
};

// With `max`, a cap on one app or on each. Without, no two of the apps may be in one domain.
struct AntiAffinitySpec {
  std::vector<Located<std::string>> apps{};
  Located<Domain> within{};
  std::optional<std::int32_t> max{};
  Written at{};

  bool caps_each_app() const { return max && apps.front().value == "*"; }
};

struct QuotaSpec {
  Located<QuotaSettings::Holder> by{};
  std::vector<std::pair<std::string, Located<Amount>>> gpus{};  // by name
  Amount others = kUnlimited;
  bool borrow = false;
};

// One end of `period`: a time since the trace's start, or a date in milliseconds from 1970.
struct PeriodEnd {
  enum class Kind : std::uint8_t { time, local_date, utc_date };

  Time value = 0;
  Kind kind = Kind::time;
  Written at{};
};

struct PeriodSpec {
  std::optional<PeriodEnd> from{}, to{};
};

struct Scenario {
  std::string name{};      // for the folder of its results
  bool has_sweep = false;  // it was written with `sweep:`, which is no part of it
  WorkloadSpec workload{};
  ClusterSpec cluster{};
  SchedulerSpec scheduler{};

  // These name apps, users or teams, so they join the scheduler's settings once the trace is read.
  std::vector<AntiAffinitySpec> anti_affinity{};
  std::optional<QuotaSpec> quotas{};

  PeriodSpec period{};
  bool wants_stranded_cpu = false;
  Provenance provenance{};

  // The files that it names besides its trace and its node list. Results depend on them too.
  std::vector<std::filesystem::path> other_inputs{};

  // All of it again as text, with every default filled in.
  Document document{};

  // Every file or folder that it reads.
  std::vector<std::filesystem::path> inputs() const;
};

// `name` is the path of a file, or the name of a bundled scenario; `overrides` are KEY=VALUE.
// Throws an InputError that lists every problem.
Scenario load_scenario(const std::string& name, std::span<const std::string> overrides);

// Likewise the one in a result's folder, for a command that only looks at that result. Its plugins
// are checked before any is loaded.
Scenario load_stored_scenario(const std::filesystem::path& file);

// Likewise from YAML text, whose paths are relative to the current folder.
Scenario parse_scenario(const std::string& text, std::span<const std::string> overrides);

// For commands that need no fleet: the workload of a scenario, or the one that a key and its value
// describe. `overrides` may set `seed` and keys under `workload`.
WorkloadSpec load_workload_of(const std::string& name, std::span<const std::string> overrides);
WorkloadSpec load_workload(std::string_view key, const std::string& value,
                           std::span<const std::string> overrides);

// What the results of the scenario `name` are called.
std::string result_name(const std::string& name);

struct BundledScenario {
  std::string name;
  std::string summary;  // one line
};

std::vector<BundledScenario> bundled_scenarios();

}  // namespace berth
