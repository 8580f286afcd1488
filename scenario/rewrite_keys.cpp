#include "scenario/rewrite_keys.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/mining/divert.hpp"
#include "io/values/quantity.hpp"
#include "scenario/key_builders.hpp"
#include "scenario/quantity.hpp"
#include "scenario/values.hpp"

namespace berth {
namespace {

using namespace keys;
using Type = Key::Type;

std::optional<RightSizeRule> bind_right_size(const Setting& workload) {
  using enum RightSizeRule::Basis;
  using enum RightSizeRule::Kin;
  const Setting& settings = workload["right_size"];
  if (!settings || settings["to"].text == "off") return std::nullopt;
  const bool may_share = quantity::flag(workload["gpu_sharing"].text).value_or(true);
  const double step = may_share ? quantity::number(settings["step"].text).value_or(1) : 1;
  const std::string& by = settings["by"].text;
  return RightSizeRule{.to = settings["to"].text == "history" ? history : measured,
                       .margin = quantity::number(settings["margin"].text).value_or(0),
                       .step = std::llround(step * kWholeGpu),
                       .gpu_memory = values::size(settings["gpu_memory"]),
                       .grow = quantity::flag(settings["grow"].text).value_or(false),
                       .by = by == "user"  ? user
                             : by == "app" ? app
                                           : group,
                       .runs = quantity::whole_number(settings["runs"].text).value_or(1)};
}

std::shared_ptr<const DivertRule> bind_divert(const Setting& workload, const std::string& path,
                                              Problems& problems) {
  const Setting& settings = workload["divert"];
  if (!settings || quantity::flag(settings["keyword"].text) == false) return nullptr;
  const auto number = [&](std::string_view key) {
    return quantity::number(settings[key].text).value_or(0);
  };
  const auto is_on = [](const Setting& flag) { return quantity::flag(flag.text).value_or(true); };
  DivertRule rule{
      .is_reserved = is_on(settings["reserve"]),
      .keyword = settings["keyword"].text,
      .thresholds = {.min_support = number("min_support"),
                     .min_confidence = number("min_confidence"),
                     .min_lift = number("min_lift"),
                     .max_items = quantity::whole_number(settings["max_items"].text).value_or(1),
                     .prune = is_on(settings["prune"])},
      .features = {.idle_percent = number("idle_percent"),
                   .max_share = number("max_share"),
                   .with = values::texts(settings["with"]),
                   .without = values::texts(settings["without"])},
      .split = number("split"),
      .replays_all = settings["replay"].text == "all"};
  if (settings["pool"]) rule.pool = settings["pool"].text;
  if (settings["share"])
    rule.share =
        is_on(workload["gpu_sharing"]) ? std::llround(number("share") * kWholeGpu) : kWholeGpu;
  rule.split_at = values::time(settings["split_at"]);
  if (!rule.pool && !rule.share) {
    problems.add(settings.origin, path + ".divert",
                 "found neither, expected `pool`, `share` or both, to say what becomes of a job "
                 "that meets a rule");
  }
  return std::make_shared<const DivertRule>(std::move(rule));
}

}  // namespace

Key divert_keys() {
  const auto flag = [](std::string_view name, std::string_view help) {
    return Key{.name = name, .type = Type::flag, .help = help, .preset = "true"};
  };
  return parent(
      "divert", Type::map, "moves or shrinks the jobs that meet a mined rule",
      {{.name = "keyword", .help = "what the rules foretell, or off", .preset = "idle"},
       {.name = "pool", .help = "where such jobs go"},
       flag("reserve", "keeps other jobs off that pool"),
       ranged("share", Type::number, "what such jobs get of each GPU", 0.001, 1),
       ranged("split", Type::number, "the share of jobs in the earlier part", 0.001, 0.999, "0.5"),
       ranged("split_at", Type::time, "the split as a time, in place of that", 0, kMaxInputTime),
       choice("replay", "which part of the trace is simulated", {"later", "all"}, "later"),
       ranged("min_support", Type::number, "of a rule", 0, 1, "0.05"),
       ranged("min_confidence", Type::number, "of a rule", 0, 1, "0.8"),
       ranged("min_lift", Type::number, "of a rule", 0, 1e9, "1.5"),
       ranged("max_items", Type::whole_number, "in a rule, with the keyword", 2, 1000, "5"),
       flag("prune", "leaves out redundant rules"),
       ranged("idle_percent", Type::number, "GPU utilisation up to this is idle", 0, 100, "0"),
       ranged("max_share", Type::number, "items in more jobs are dropped", 0, 1, "0.8"),
       parent("with", Type::list, "features to add", {Key{}}),
       parent("without", Type::list, "features to leave out", {Key{}})});
}

Key right_size_keys() {
  return with_shorthand(parent(
      "right_size", Type::map, "cuts GPU requests to what the jobs need",
      {choice("to", "a job's own use, or that of earlier runs", {"measured", "history", "off"},
              "measured"),
       ranged("margin", Type::number, "added to the use; 0.2 is 20% of it", 0, 4, "0.2"),
       ranged("step", Type::number, "GPU shares are multiples of it", 0.001, 1, "0.05"),
       ranged("gpu_memory", Type::size, "of one GPU, if not that of the fleet's smallest", 1,
              kMaxNodeAmount),
       {.name = "grow",
        .type = Type::flag,
        .help = "also raises shares that are too small",
        .preset = "false"},
       choice("by", "whose earlier runs are a job's history", {"group", "user", "app"}, "group"),
       ranged("runs", Type::whole_number, "how many of the latest runs count", 1, 1000, "10")}));
}

RewriteSpec bind_rewrites(const Setting& workload, const std::string& path, Problems& problems) {
  RewriteSpec rewrites{.right_size = bind_right_size(workload),
                       .divert = bind_divert(workload, path, problems)};
  if (rewrites.any() && workload["inflate"]) {
    problems.add(workload["inflate"].origin, path + ".inflate",
                 "found it beside a cure, expected only one of them: a cure is judged by hours and "
                 "waits, and an inflated workload has no clock");
  }
  return rewrites;
}

void fit_rewrites(WorkloadSpec& workload, const ClusterSpec& cluster, Problems& problems) {
  for (WorkloadSpec& part : workload.parts) fit_rewrites(part, cluster, problems);
  RewriteSpec& rewrites = workload.rewrites;
  if (!rewrites.any()) return;
  rewrites.nodes = cluster.nodes;
  for (const auto& [type, count] : cluster.pools) rewrites.note_node(type);
  // A pool that accepts the workload by name accepts all of its roles.
  for (NodeType& type : rewrites.node_types) {
    if (std::ranges::count(type.accepts, workload.name) > 0) type.accepts.clear();
  }
  if (rewrites.divert && rewrites.divert->pool && cluster.pooled) {
    problems.add(
        workload.origin,
        (workload.name.empty() ? "workload" : "workload." + workload.name) + ".divert.pool",
        "found it with a pooled fleet, which has no pools to tell apart; expected "
        "`share`, or `cluster.pooled: false`");
  }
}

}  // namespace berth
