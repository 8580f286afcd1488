#include "scenario/bind.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/values/quantity.hpp"
#include "scenario/bind_fleet.hpp"
#include "scenario/bind_workloads.hpp"
#include "scenario/quantity.hpp"
#include "scenario/rewrite_keys.hpp"
#include "scenario/rule_keys.hpp"
#include "scenario/values.hpp"
#include "scenario/words.hpp"

namespace berth {
namespace {

using values::meaning, values::number, values::rounded, values::size, values::text, values::texts,
    values::time, values::whole;

JobFilter bind_filter(const Setting& filter) {
  const auto bounds = [&](std::string_view key) {
    return Bounds{number(filter[key]["min"]), number(filter[key]["max"])};
  };
  return {texts(filter["apps"]),
          texts(filter["roles"]),
          texts(filter["users"]),
          texts(filter["groups"]),
          texts(filter["teams"]),
          texts(filter["statuses"]),
          bounds("gpus"),
          bounds("cpu"),
          bounds("instances"),
          time(filter["duration"]["min"]),
          time(filter["duration"]["max"])};
}

Transforms bind_transforms(const Setting& workload, const std::string& path, Problems& problems) {
  Transforms transforms{
      .from = time(workload["window"]["from"]),
      .to = time(workload["window"]["to"]),
      .filter = bind_filter(workload["filter"]),
      .limit = quantity::whole_number(workload["limit"].text),
      .sample = number(workload["sample"]).value_or(1),
      .speed = number(workload["load"]["speed"]).value_or(1),
      .jobs_per_minute = quantity::whole_number(workload["load"]["jobs_per_minute"].text),
      .copies = number(workload["load"]["copies"]).value_or(1),
      .gpu_sharing = quantity::flag(workload["gpu_sharing"].text).value_or(true)};
  if (const Setting& to = workload["window"]["to"];
      transforms.to && *transforms.to <= transforms.from.value_or(0)) {
    problems.add(
        to.origin, path + ".window.to",
        fmt::format("found {}, expected a time after the window's start", in_quotes(to.text)));
  }
  if (transforms.jobs_per_minute && transforms.speed != 1) {
    problems.add(workload["load"].origin, path + ".load",
                 "found speed and jobs_per_minute, expected only one of them");
  }
  return transforms;
}

WorkloadSpec bind_workload(const Setting& root, const Setting& workload, const std::string& path,
                           Problems& problems) {
  const Setting& column = root["scheduler"]["estimator"]["column"];
  WorkloadSpec spec{.trace = {.path = workload["trace"].text,
                              .format = text(workload["format"]),
                              .estimate_column = text(column)},
                    .transforms = bind_transforms(workload, path, problems),
                    .seed = static_cast<std::uint64_t>(whole(root["seed"])),
                    .origin = workload.origin};
  for (const Setting& field : workload["columns"].children)
    spec.trace.columns.push_back({field.key, field["column"].text, field["unit"].text});
  if (const Setting& inflate = workload["inflate"])
    spec.inflate = {number(inflate["load"]).value_or(0), text(inflate["stream"]), inflate.origin};
  if (const Setting& synthetic = workload["synthetic"]) {
    spec.synthetic = {synthetic["like"].text, number(synthetic["scale"]).value_or(1), spec.seed};
    for (const auto& [setting, key] : {std::pair(&workload["format"], path + ".format"),
                                       {&workload["columns"], path + ".columns"},
                                       {&column, "scheduler.estimator.column"}}) {
      if (*setting)
        problems.add(setting->origin, key,
                     "applies to a trace file, but the workload is synthetic");
    }
  }
  return spec;
}

NodeType bind_node_type(const Setting& pool, Problems& problems) {
  NodeType type{.pool = pool["name"].text,
                .cpu = rounded(number(pool["cpu"]), kCore),
                .memory = size(pool["memory"]),
                .disk = size(pool["disk"]),
                .gpus = static_cast<std::int32_t>(whole(pool["gpus"])),
                .gpu_model = pool["gpu_model"].text,
                .gpu_memory = size(pool["gpu_memory"]),
                .rnics = static_cast<std::int32_t>(whole(pool["rnics"])),
                .accepts = texts(pool["accepts"]),
                .price = number(pool["price"]),
                .power = bind_power(pool, problems)};
  for (const Setting& label : pool["labels"].children)
    type.labels.push_back(label.key + '=' + label.text);
  return type;
}

void check_pool(const Setting& pool, const NodeType& type, bool pooled, Problems& problems) {
  const std::string path = "cluster.pools." + type.pool;
  if (const auto excess = pooled ? std::nullopt : type.too_large()) {
    const Setting& setting = pool[excess->key];
    problems.add(setting.origin, join_keys(path, excess->key),
                 fmt::format("found {}, expected at most {} on one node, or `pooled: true`",
                             in_quotes(setting.text), excess->limit));
  }
  // Result files join lists with a bar, and a comma is a sure sign of missing brackets.
  for (const Setting& role : pool["accepts"].children) {
    if (role.text.find_first_of("|,") == std::string::npos) continue;
    problems.add(
        role.origin, path + ".accepts",
        fmt::format("found {}, expected a list of roles, such as [CN, HN]", in_quotes(role.text)));
  }
}

ClusterSpec bind_cluster(const Setting& cluster, Problems& problems) {
  ClusterSpec spec{.nodes = text(cluster["nodes"]),
                   .pooled = quantity::flag(cluster["pooled"].text).value_or(false)};
  if (const Setting& topology = cluster["topology"]) spec.topology = bind_topology(topology);

  const Setting& pools = cluster["pools"];
  std::set<std::string> names;
  std::int64_t nodes = 0;
  for (const Setting& pool : pools.children) {
    const auto& [type, count] = spec.pools.emplace_back(
        ClusterSpec::Pool{bind_node_type(pool, problems), whole(pool["count"])});
    nodes += count;
    check_pool(pool, type, spec.pooled, problems);
    if (pool["name"] && !names.insert(type.pool).second) {
      problems.add(pool["name"].origin, "cluster.pools",
                   fmt::format("found the name {} again, expected each pool to have its own",
                               in_quotes(type.pool)));
    }
  }
  const bool all_counted = std::ranges::all_of(
      pools.children, [](const Setting& pool) { return static_cast<bool>(pool["count"]); });
  if (pools && all_counted && (nodes == 0 || nodes > kMaxNodes)) {
    problems.add(
        pools.origin, "cluster.pools",
        fmt::format("found {} nodes in all, expected from 1 to the limit of {}", nodes, kMaxNodes));
  }
  return spec;
}

ParameterValues bind_parameters(std::span<const Parameter> parameters, const Setting& map,
                                const std::string& path, Problems& problems) {
  ParameterValues bound;
  for (const Parameter& parameter : parameters) {
    const Setting& given = map[parameter.name];
    // Only a time has a unit.
    bound.numbers.push_back(number(given).value_or(static_cast<double>(time(given).value_or(0))));
    if (parameter.kind == Parameter::Kind::names) bound.names = texts(given);
    if (parameter.kind != Parameter::Kind::times) continue;
    for (const Setting& item : given.children) {
      const std::optional<Time> value = time(item);
      if (!value) continue;
      if (!bound.times.empty() && *value <= bound.times.back()) {
        problems.add(
            item.origin, join_keys(path, parameter.name),
            fmt::format("found {}, expected a time above the one before it", in_quotes(item.text)));
      }
      bound.times.push_back(*value);
    }
  }
  return bound;
}

SchedulerSpec bind_scheduler(const Setting& root, const ClusterSpec& cluster,
                             const Registry& policies, Problems& problems) {
  const Setting& scheduler = root["scheduler"];
  SchedulerSpec spec{
      .kind = scheduler["kind"].text,
      .queue = text(scheduler["queue"]).value_or("fifo"),
      .estimator = scheduler["estimator"]["column"]
                       ? "column"
                       : text(scheduler["estimator"]).value_or("oracle"),
      .placement = scheduler["placement"]["name"].text,
      .rules = {.blocking = meaning(scheduler["blocking"], kBlockingWords),
                .ties = meaning(scheduler["ties"], kTiesWords),
                .density_scope = meaning(scheduler["density_scope"], kDensityScopeWords),
                .seed = static_cast<std::uint64_t>(whole(root["seed"])),
                .one_at_a_time = static_cast<bool>(root["workload"]["inflate"])},
      .constant_latency = time(scheduler["start_latency"]),
      .recorded_latency = scheduler["start_latency"].text == "recorded"};
  if (scheduler["kind"])
    spec.kind_parameters =
        bind_parameters(policies.kind(spec.kind).parameters, scheduler, "scheduler", problems);
  if (scheduler["placement"]["name"]) {
    spec.placement_parameters =
        bind_parameters(policies.placement(spec.placement).parameters, scheduler["placement"],
                        "scheduler.placement", problems);
  }
  if (const Setting& inflate = root["workload"]["inflate"];
      inflate && scheduler["kind"] && spec.kind != kQueueKind) {
    problems.add(inflate.origin, "workload.inflate",
                 fmt::format("found it with the kind {}, expected `scheduler.kind: queue`: an "
                             "inflated workload has no clock",
                             in_quotes(spec.kind)));
  }
  spec.rules.restart_cost = time(scheduler["restart_cost"]).value_or(0);
  if (const Setting& locality = scheduler["locality"]) {
    spec.rules.locality = meaning(locality["within"], kDomainWords);
    spec.rules.locality_is_required = quantity::flag(locality["required"].text).value_or(false);
    if (cluster.pooled || !(cluster.topology || cluster.nodes)) {
      problems.add(locality.origin, "scheduler.locality",
                   "needs racks: expected `cluster.topology`, and a fleet that is not pooled");
    }
  }
  spec.rules.preemption = quantity::flag(scheduler["preemption"].text).value_or(false);
  spec.rules.checkpoint = time(scheduler["checkpoint"]);
  check_rules(root, problems);
  return spec;
}

}  // namespace

Scenario bind(Setting settings, const Registry& policies, Problems& problems) {
  complete_topology(settings, problems);
  const auto bind_one = [&](const Setting& workload, const std::string& path) {
    return bind_workload(settings, workload, path, problems);
  };
  Scenario scenario{.workload = bind_workloads(settings["workload"], bind_one, problems),
                    .cluster = bind_cluster(settings["cluster"], problems),
                    .wants_stranded_cpu = wants_stranded_cpu(settings)};
  fit_rewrites(scenario.workload, scenario.cluster, problems);
  scenario.scheduler = bind_scheduler(settings, scenario.cluster, policies, problems);
  if (const auto& inflate = scenario.workload.inflate;
      inflate && inflate->stream && *inflate->stream != kPublishedStream)
    scenario.other_inputs.emplace_back(*inflate->stream);
  for (const Setting& plugin : settings["plugins"].children)
    scenario.other_inputs.emplace_back(plugin.text);
  scenario.settings = std::move(settings);
  return scenario;
}

}  // namespace berth
