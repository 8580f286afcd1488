// The sections of a scenario. Each may rely on the fields that those before it have filled.
#pragma once

#include <array>

#include "scenario/keys/keys.hpp"
#include "scenario/plan/spec.hpp"
#include "scenario/scenario.hpp"

namespace berth::keys {

void declare_scenario(Keys& keys, Scenario& scenario);

void declare_workloads(Keys& keys, Scenario& scenario);
void declare_rewrites(Keys& keys, WorkloadSpec& workload);
void declare_cluster(Keys& keys, Scenario& scenario);
void declare_scheduler(Keys& keys, Scenario& scenario);
void declare_period(Keys& keys, Scenario& scenario);
void declare_plan(Keys& keys, plan::Spec& spec);

// The key `columns`, which maps a plain table of jobs or of nodes.
Written declare_columns(Keys& keys, const std::vector<PlainField>& fields,
                        std::vector<ColumnMapping>& columns);

// Tells the workload's request rewrites what they must know of the fleet.
void fit_rewrites(const Keys& keys, WorkloadSpec& workload, const ClusterSpec& cluster);

inline constexpr std::string_view kNeedsFile =
    "applies to a trace file, but the workload is synthetic";
inline constexpr std::string_view kNeedsNodes = "needs nodes: expected a fleet that is not pooled";
inline constexpr std::string_view kNeedsTopology =
    "needs racks: expected `cluster.topology`, and a fleet that is not pooled";
inline constexpr std::string_view kNothingLeaves =
    "contradicts workload.inflate, which has no clock, and in which no job leaves";

// These keys are a table, since berth also writes them.
struct ProvenanceKey {
  Name name;
  Help help;
  std::string Provenance::* field;
};
inline constexpr Name kProvenance = "provenance";
inline constexpr auto kProvenanceKeys = std::to_array<ProvenanceKey>(
    {{"berth", "berth's version", &Provenance::version},
     {"format", "the version of its result files", &Provenance::format},
     {"trace_sha256", "the trace's hash", &Provenance::trace_sha256},
     {"nodes_sha256", "the node list's hash", &Provenance::nodes_sha256},
     {"others_sha256", "the hashes of the stream and the plugins", &Provenance::others_sha256}});

}  // namespace berth::keys
