#include "scenario/schema.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/values/quantity.hpp"
#include "policies/registry.hpp"
#include "scenario/key_builders.hpp"
#include "scenario/rewrite_keys.hpp"
#include "scenario/rule_keys.hpp"
#include "scenario/scenario.hpp"
#include "scenario/words.hpp"
#include "sim/model/fleet.hpp"
#include "workloads/formats/plain_fields.hpp"
#include "workloads/synth/synth.hpp"
#include "workloads/transforms/transform.hpp"

namespace berth {
namespace {

using namespace keys;
using Type = Key::Type;

constexpr auto kMaxAmount = static_cast<double>(kMaxInputAmount);

// For lists whose names outlive them.
std::vector<std::string_view> names_in(const auto& all) {
  std::vector<std::string_view> names;
  names.reserve(all.size());
  for (const auto& item : all) names.push_back(item.name);
  return names;
}

Key column_keys() {
  Key key =
      parent("columns", Type::map, "the columns of a plain table that hold berth's fields", {});
  for (const PlainField& field : plain_fields()) {
    Key mapping = parent(field.name, Type::map, field.help,
                         {{.name = "column", .help = "its name in the file", .required = true}});
    if (!field.units.empty())
      mapping.children.push_back(choice("unit", "of its bare numbers", field.units));
    key.children.push_back(with_shorthand(mapping));
  }
  return key;
}

Key filter_keys() {
  const auto names = [](std::string_view name) {
    return parent(name, Type::list, "the names to keep", {Key{}});
  };
  const auto bounds = [](std::string_view name, Type type, std::string_view help, double most) {
    return parent(
        name, Type::map, help,
        {ranged("min", type, "the least", 0, most), ranged("max", type, "the most", 0, most)});
  };
  return parent("filter", Type::map, "keeps the jobs that pass every part",
                {names("apps"), names("roles"), names("users"), names("groups"), names("teams"),
                 names("statuses"), bounds("gpus", Type::number, "of the whole job", kMaxAmount),
                 bounds("cpu", Type::number, "cores of the whole job", kMaxAmount),
                 bounds("instances", Type::number, "of the whole job", kMaxAmount),
                 bounds("duration", Type::time, "or a service's lifetime", kLatest)});
}

Key disaggregation_keys() {
  return with_shorthand(parent(
      "disaggregation", Type::map,
      "whether an app's CPU instances stay apart from its GPU instances",
      {{.name = "enabled", .type = Type::flag, .help = "if off, they merge", .preset = "true"},
       ranged("max_cpu", Type::number, "cores of a merged instance", 0, kMaxAmount / kCore),
       ranged("max_memory", Type::size, "memory of a merged instance", 0, kMaxAmount),
       ranged("max_disk", Type::size, "disk of a merged instance", 0, kMaxAmount),
       {.name = "add_gpus",
        .type = Type::flag,
        .help = "what does not fit gets GPUs of its own",
        .preset = "false"}}));
}

Key workload_keys() {
  constexpr double kSmallest = 1e-6;
  constexpr double kMaxJobs = 1e9;
  const Key synthetic =
      parent("synthetic", Type::map, "a generated trace",
             {required(choice("like", "the real trace that it resembles", names_in(synth_kinds()))),
              ranged("scale", Type::number, "its size, against the real one", kMinSynthScale,
                     kMaxSynthScale, "1")});
  const Key window =
      parent("window", Type::map, "keeps the jobs of a part of the trace",
             {ranged("from", Type::time, "its start, which becomes time 0", 0, kLatest),
              ranged("to", Type::time, "its end", 0, kLatest)});
  const Key load = parent(
      "load", Type::map, "more or less of the same work",
      {ranged("speed", Type::number, "how much faster jobs arrive", kSmallest, 1 / kSmallest, "1"),
       ranged("jobs_per_minute", Type::whole_number,
              "a steady rate in place of the submission times", 1, kMaxJobs),
       ranged("copies", Type::number, "how many there are of each job", 1, 1 / kSmallest, "1")});
  const Key inflate = parent(
      "inflate", Type::map, "offers jobs one at a time, with no clock, until a load is reached",
      {ranged("load", Type::number, "the GPUs asked for, in percent of the fleet's", 1, 10'000,
              "130"),
       {.name = "stream",
        .type = Type::file,
        .help = "published random numbers to replay",
        .words = {kPublishedStream}}});
  Key key = parent(
      "workload", Type::map, "the jobs",
      {{.name = "trace", .type = Type::trace, .help = "a file, a folder, an archive or a dataset"},
       choice("format", "the trace's format, if it is not to be detected",
              names_in(trace_formats())),
       column_keys(),
       with_shorthand(synthetic),
       window,
       filter_keys(),
       ranged("limit", Type::whole_number, "keeps the first so many jobs", 1, kMaxJobs),
       ranged("sample", Type::number, "each job's chance to be kept", kSmallest, 1, "1"),
       with_preset(with_shorthand(load), ""),
       {.name = "gpu_sharing",
        .type = Type::flag,
        .help = "if off, GPU shares are rounded up",
        .preset = "true"},
       disaggregation_keys(),
       divert_keys(),
       right_size_keys(),
       with_shorthand(inflate)});
  key.if_listed = {{.name = "name", .help = "what its jobs and figures go by", .required = true},
                   ranged("priority", Type::whole_number, "of all its jobs", -1e9, 1e9)};
  key.one_of = {"trace", "synthetic"};
  return required(key);
}

Key pool_keys() {
  constexpr double kMaxDevices = kMaxAmount / kWholeGpu;
  Key key =
      parent("pool", Type::map, "like nodes",
             {
                 {.name = "name", .help = "what its nodes are named after", .preset = "node"},
                 required(ranged("count", Type::whole_number, "how many nodes", 0, kMaxNodeCount)),
                 ranged("cpu", Type::number, "cores", 0, kMaxAmount / kCore),
                 ranged("memory", Type::size, "main memory", 0, kMaxAmount),
                 ranged("disk", Type::size, "local disk", 0, kMaxAmount),
                 ranged("gpus", Type::whole_number, "GPUs", 0, kMaxDevices, "0"),
                 {.name = "gpu_model", .help = "the model of its GPUs"},
                 ranged("gpu_memory", Type::size, "the memory of each GPU", 0, kMaxNodeAmount),
                 ranged("rnics", Type::whole_number, "RDMA network cards", 0, kMaxDevices, "0"),
                 parent("accepts", Type::list, "the roles that it takes, if not all", {Key{}}),
                 parent("labels", Type::entries, "labels that jobs can select", {Key{}}),
                 ranged("price", Type::number, "the price of one node-hour", 0, kMaxAmount),
                 ranged("idle_power", Type::power, "with nothing allocated", 0, kMaxWatts),
                 ranged("peak_power", Type::power, "with everything allocated", 0, kMaxWatts),
             });
  key.all_or_none = {"idle_power", "peak_power"};
  return key;
}

Key cluster_keys() {
  Key topology =
      parent("topology", Type::map, "racks and pods",
             {ranged("nodes_per_rack", Type::whole_number, "nodes in a rack", 1, kMaxNodeCount),
              ranged("racks_per_pod", Type::whole_number, "racks in a pod", 1, kMaxNodeCount),
              {.name = "file", .type = Type::nodes, .help = "a node list whose racks to take"},
              choice("mix", "how the pools share the racks", names_in(kMixWords), "none")});
  topology.one_of = {"nodes_per_rack", "file"};
  Key key = parent(
      "cluster", Type::map, "the fleet",
      {parent("pools", Type::list, "groups of like nodes, in the order of their index",
              {pool_keys()}),
       {.name = "nodes", .type = Type::nodes, .help = "a node list, or a dataset that has one"},
       {.name = "pooled",
        .type = Type::flag,
        .help = "merges all nodes into one",
        .preset = "false"},
       topology,
       change_keys(),
       failure_keys()});
  key.one_of = {"pools", "nodes"};
  return required(key);
}

Key parameter_key(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::names) {
    return with_preset(parent(parameter.name, Type::list, parameter.help, {Key{}}),
                       fmt::format("{}", fmt::join(parameter.preset_names, "|")));
  }
  if (parameter.kind == Parameter::Kind::times) {
    std::string preset;
    for (const Time time : parameter.preset_times)
      preset +=
          fmt::format("{}{}s", preset.empty() ? "" : "|", static_cast<double>(time) / kSecond);
    return with_preset(parent(parameter.name, Type::list, parameter.help,
                              {ranged("", Type::time, "", parameter.min, parameter.max)}),
                       preset);
  }
  if (parameter.kind == Parameter::Kind::time) {
    return ranged(parameter.name, Type::time, parameter.help, parameter.min, parameter.max,
                  fmt::format("{}s", parameter.preset / kSecond));
  }
  return ranged(parameter.name,
                parameter.kind == Parameter::Kind::number ? Type::number : Type::whole_number,
                parameter.help, parameter.min, parameter.max, fmt::format("{}", parameter.preset));
}

Key placement_keys(const Registry& policies, std::string_view preset) {
  Key key = parent("placement", Type::named, "how a node is chosen", {});
  for (const PlacementInfo& policy : policies.placements) {
    Key& keys = key.children.emplace_back(parent(policy.name, Type::map, policy.summary, {}));
    for (const Parameter& parameter : policy.parameters)
      keys.children.push_back(parameter_key(parameter));
  }
  return with_preset(key, std::string(preset));
}

Key estimator_keys() {
  std::vector<std::string_view> names = names_in(estimators());
  std::erase(names, "column");
  return with_preset(parent("estimator", Type::either, "the durations that sjf and easy go by",
                            {
                                choice("", "", names),
                                parent("", Type::map, "",
                                       {{.name = "column",
                                         .help = "a column of the trace, in seconds",
                                         .required = true}}),
                            }),
                     "oracle");
}

Key kind_keys(const Registry& policies, const SchedulerInfo& kind) {
  Key latency =
      ranged("start_latency", Type::time, "control-plane time after placement", 0, kLatest, "off");
  latency.words = {"off", "recorded"};
  Key map = parent(kind.name, Type::map, kind.summary, {});
  const auto add = [&](Key key, bool is_used = true) {
    if (is_used) map.children.push_back(std::move(key));
  };
  const bool is_queue = kind.name == kQueueKind;
  add(choice("kind", "how jobs are chosen to run", names_in(policies.kinds),
             std::string(kQueueKind)));
  for (const Parameter& parameter : kind.parameters) add(parameter_key(parameter));
  add(choice("queue", "the order of waiting jobs", names_in(policies.queues), "fifo"), is_queue);
  add(choice("blocking", "what a job that does not fit does to those behind it",
             names_in(kBlockingWords), "skip"),
      is_queue);
  add(placement_keys(policies, kind.placement));
  add(choice("ties", "which of equally good nodes wins", names_in(kTiesWords), "index"));
  add(choice("density_scope", "which instances a density cap counts", names_in(kDensityScopeWords),
             "app"));
  add(estimator_keys(), kind.uses_estimator);
  add(latency);
  add(with_shorthand(parent(
      "locality", Type::map, "keeps an app's or a gang's instances together",
      {required(choice("within", "the part of the network to stay in", names_in(kDomainWords))),
       {.name = "required", .type = Type::flag, .help = "makes it a rule", .preset = "false"}})));
  add(anti_affinity_keys());
  add(quota_keys(), is_queue);
  add(preemption_key(), is_queue);
  add(checkpoint_key());
  add(ranged("restart_cost", Type::time, "run time that a batch job needs for each restart", 0,
             kLatest, "0s"),
      kind.uses_restart_cost);
  return map;
}

Key scheduler_keys(const Registry& policies) {
  Key all = with_preset(parent("scheduler", Type::map, "the rules and policies", {}), "");
  for (const SchedulerInfo& kind : policies.kinds) {
    for (const Key& key : all.kinds.emplace_back(kind_keys(policies, kind)).children) {
      const auto known = std::ranges::find(all.children, key.name, &Key::name);
      if (known == all.children.end()) {
        all.children.push_back(key);
      } else if (key.type != Type::named && known->preset != key.preset) {
        known->preset.reset();
      }
    }
  }
  return all;
}

}  // namespace

std::vector<std::string_view> scheduler_key_names() {
  return names_in(kind_keys(*built_in_policies(), {.name = kQueueKind}).children);
}

Key scenario_schema(const Registry& policies) {
  return parent(
      "", Type::map, "a scenario",
      {
          ranged("seed", Type::whole_number, "decides all that is random", 0, 1e18, "1"),
          workload_keys(),
          cluster_keys(),
          scheduler_keys(policies),
          parent("measure", Type::list, "figures that take a further pass over the run",
                 {choice("", "", {"stranded_cpu"})}),
          parent("plugins", Type::list, "shared libraries that add policies",
                 {{.type = Type::file}}),
          // Taken out before the check, and read by experiments/sweep/.
          parent("sweep", Type::entries, "the values that `berth sweep` combines", {Key{}}),
          // Likewise, by experiments/plan/.
          parent("plan", Type::entries, "what `berth plan` searches for", {Key{}}),
          parent("provenance", Type::map, "what a stored scenario was run with",
                 {
                     {.name = "berth", .help = "berth's version"},
                     {.name = "trace_sha256", .help = "the trace's hash"},
                     {.name = "nodes_sha256", .help = "the node list's hash"},
                     {.name = "others_sha256", .help = "the hashes of the stream and the plugins"},
                 }),
      });
}

const Key& scenario_schema() {
  static const Key schema = scenario_schema(*built_in_policies());
  return schema;
}

}  // namespace berth
