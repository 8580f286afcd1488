// The keys of a workload's request rewrites, which the manual calls cures.
#include "analysis/mining/divert.hpp"
#include "scenario/keys/sections.hpp"
#include "scenario/quantity.hpp"

namespace berth::keys {
namespace {

void declare_divert(Keys& keys, WorkloadSpec& workload) {
  DivertRule rule;
  keys.add(rule.keyword, text("keyword", "what the rules foretell, or off", "idle"));
  keys.add(rule.pool, text("pool", "where such jobs go"));
  keys.add(rule.is_reserved, flag("reserve", "keeps other jobs off that pool", true));
  keys.add(rule.share, gpus("share", "what such jobs get of each GPU", 0.001, 1));
  keys.add(rule.split,
           number("split", "the share of jobs in the earlier part", 0.001, 0.999, "0.5"));
  keys.add(rule.split_at, time("split_at", "the split as a time, in place of that"));
  keys.choose(rule.replays_all, "replay", "which part of the trace is simulated",
              {{"later", false}, {"all", true}}, "later");
  mining::Thresholds& limits = rule.thresholds;
  keys.add(limits.min_support, number("min_support", "of a rule", 0, 1, "0.05"));
  keys.add(limits.min_confidence, number("min_confidence", "of a rule", 0, 1, "0.8"));
  keys.add(limits.min_lift, number("min_lift", "of a rule", 0, 1e9, "1.5"));
  keys.add(limits.max_items, whole("max_items", "in a rule, with the keyword", 2, 1000, "5"));
  keys.add(limits.prune, flag("prune", "leaves out redundant rules", true));
  mining::FeatureOptions& features = rule.features;
  keys.add(features.idle_percent,
           number("idle_percent", "GPU utilisation up to this is idle", 0, 100, "0"));
  keys.add(features.max_share, number("max_share", "items in more jobs are dropped", 0, 1, "0.8"));
  keys.add(features.with, list("with", "features to add"));
  keys.add(features.without, list("without", "features to leave out"));

  if (quantity::flag(rule.keyword) == false) return;
  if (rule.share && !workload.transforms.gpu_sharing) rule.share = kWholeGpu;
  if (!rule.pool && !rule.share) {
    keys.refuse(keys.at(),
                "found neither, expected `pool`, `share` or both, to say what becomes of a job "
                "that meets a rule");
  }
  workload.rewrites.divert = std::make_shared<const DivertRule>(std::move(rule));
}

void declare_right_size(Keys& keys, WorkloadSpec& workload) {
  using enum RightSizeRule::Basis;
  using enum RightSizeRule::Kin;
  RightSizeRule rule;
  std::optional basis = measured;
  keys.choose(basis, "to", "a job's own use, or that of earlier runs",
              {{"measured", measured}, {"history", history}, {"off", std::nullopt}}, "measured");
  keys.add(rule.margin, number("margin", "added to the use; 0.2 is 20% of it", 0, 4, "0.2"));
  keys.add(rule.step, gpus("step", "GPU shares are multiples of it", 0.001, 1, "0.05"));
  keys.add(rule.gpu_memory, size("gpu_memory", "of one GPU, if not that of the fleet's smallest", 1,
                                 kMaxNodeAmount));
  keys.add(rule.grow, flag("grow", "also raises shares that are too small", false));
  keys.choose(rule.by, "by", "whose earlier runs are a job's history",
              {{"group", group}, {"user", user}, {"app", app}}, "group");
  keys.add(rule.runs, whole("runs", "how many of the latest runs count", 1, 1000, "10"));

  if (!basis) return;
  rule.to = *basis;
  if (!workload.transforms.gpu_sharing) rule.step = kWholeGpu;
  workload.rewrites.right_size = rule;
}

}  // namespace

void declare_rewrites(Keys& keys, WorkloadSpec& workload) {
  keys.nest(workload, declare_divert,
            map("divert", "moves or shrinks the jobs that meet a mined rule"));
  keys.nest(workload, declare_right_size,
            with_shorthand(map("right_size", "cuts GPU requests to what the jobs need")));
  workload.trace.with_usage = workload.rewrites.any();
}

void fit_rewrites(const Keys& keys, WorkloadSpec& workload, const ClusterSpec& cluster) {
  for (WorkloadSpec& part : workload.parts) fit_rewrites(keys, part, cluster);
  RewriteSpec& rewrites = workload.rewrites;
  if (!rewrites.any()) return;
  rewrites.nodes = cluster.nodes;
  rewrites.node_columns = cluster.columns;
  for (const auto& [type, count] : cluster.pools) rewrites.note_node(type);
  // A pool that accepts the workload by name accepts all of its roles.
  for (NodeType& type : rewrites.node_types) {
    if (std::ranges::count(type.accepts, workload.name) > 0) type.accepts.clear();
  }
  if (rewrites.divert && rewrites.divert->pool && cluster.pooled) {
    keys.refuse(workload.at,
                "found it with a pooled fleet, which has no pools to tell apart; expected "
                "`share`, or `cluster.pooled: false`",
                workload.at.key + ".divert.pool");
  }
}

}  // namespace berth::keys
