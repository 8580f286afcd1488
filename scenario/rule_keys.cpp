#include "scenario/rule_keys.hpp"

#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "scenario/key_builders.hpp"
#include "scenario/quantity.hpp"
#include "sim/model/fleet.hpp"

namespace berth {
namespace {

using namespace keys;
using Type = Key::Type;

// Calls check(item, path) for each item of a list that has passed the schema.
void for_each_item(const Setting& list, const std::string& path, const auto& check) {
  for (std::size_t index = 0; index < list.children.size(); ++index) {
    if (list.children[index]) check(list.children[index], join_keys(path, std::to_string(index)));
  }
}

void check_anti_affinity(const Setting& rule, const std::string& path, Problems& problems) {
  const Setting& apps = rule["apps"];
  if (!apps) return;
  if (rule["max"]) {
    problems.add(rule["max"].origin, path + ".max",
                 "found max beside apps, expected `app` with it: a cap counts one app's instances");
  }
  std::set<std::string_view> seen;
  for (const Setting& app : apps.children) {
    if (app && !seen.insert(app.text).second) {
      problems.add(app.origin, path + ".apps",
                   fmt::format("found {} twice, expected each app once; to spread one app, write "
                               "{{app: NAME, max: 1}}",
                               in_quotes(app.text)));
    }
  }
  if (apps.children.size() < 2)
    problems.add(apps.origin, path + ".apps", "expected at least two apps to keep apart");
}

void check_change(const Setting& change, const std::string& path, Problems& problems) {
  if (change["count"] && !change["pool"])
    problems.add(change["count"].origin, path + ".count",
                 "found a count without a pool, expected both");
}

}  // namespace

Key anti_affinity_keys() {
  Key rule = parent(
      "rule", Type::map, "apps that stay apart, or a cap on one",
      {parent("apps", Type::list, "no two of these share a node, a rack or a pod", {Key{}}),
       {.name = "app", .help = "the app to cap, or * for each"},
       choice("within", "the part of the network", {"node", "rack", "pod"}, "node"),
       ranged("max", Type::whole_number, "instances of the app in one; 1 if left out", 1, 1e9)});
  rule.one_of = {"apps", "app"};
  return parent("anti_affinity", Type::list, "rules on where apps may be", {rule});
}

Key quota_keys() {
  const Key gpus =
      ranged("", Type::number, "GPUs", 0, static_cast<double>(kMaxInputAmount) / kWholeGpu);
  Key others = gpus;
  others.name = "default";
  return parent("quotas", Type::map, "the GPUs that each user or team may hold",
                {choice("by", "who has a quota", {"user", "team"}, "user"),
                 parent("gpus", Type::entries, "quotas by name", {gpus}),
                 others,
                 {.name = "borrow",
                  .type = Type::flag,
                  .help = "lets jobs pass a quota, until one within its own needs the room",
                  .preset = "false"}});
}

Key preemption_key() {
  return {.name = "preemption",
          .type = Type::flag,
          .help = "lets a job evict those of lower priority",
          .preset = "false"};
}

Key checkpoint_key() {
  Key key = ranged("checkpoint", Type::time, "run time between a batch job's checkpoints", 0,
                   kLatest, "off");
  key.words = {"off"};
  return key;
}

Key change_keys() {
  Key change = parent(
      "change", Type::map, "nodes that come or go",
      {required(choice("kind", "what happens to them", {"add", "drain", "outage"})),
       required(ranged("at", Type::time, "when", 0, kLatest)),
       ranged("for", Type::time, "how long; for good if left out", 1, kLatest),
       {.name = "pool", .help = "the nodes of this pool"},
       ranged("count", Type::whole_number, "only so many, the last of the pool", 1, kMaxNodeCount),
       parent("nodes", Type::list, "nodes by name", {Key{}}),
       ranged("rack", Type::whole_number, "a rack, by its number from 0", 0, kMaxNodeCount),
       ranged("pod", Type::whole_number, "a pod, by its number from 0", 0, kMaxNodeCount)});
  change.one_of = {"pool", "nodes", "rack", "pod"};
  return parent("changes", Type::list, "planned additions, drains and outages", {change});
}

Key failure_keys() {
  const Key failure = parent(
      "failure", Type::map, "one cause of failures",
      {choice("of", "what fails as one", {"node", "rack"}, "node"),
       required(ranged("mtbf", Type::time, "the mean time that each works before it fails", kSecond,
                       kLatest)),
       required(ranged("repair", Type::time, "how long it is then out", 0, kLatest)),
       {.name = "pool", .help = "only this pool's nodes"},
       ranged("until", Type::time, "none begins later; the trace's end if left out", 0, kLatest)});
  return parent("failures", Type::list, "seeded failures with repair", {failure});
}

void check_rules(const Setting& root, Problems& problems) {
  const Setting& cluster = root["cluster"];
  const Setting& scheduler = root["scheduler"];
  for_each_item(scheduler["anti_affinity"], "scheduler.anti_affinity",
                [&](const Setting& rule, const std::string& path) {
                  check_anti_affinity(rule, path, problems);
                });
  for_each_item(cluster["changes"], "cluster.changes",
                [&](const Setting& change, const std::string& path) {
                  check_change(change, path, problems);
                });
  if (const Setting& quotas = scheduler["quotas"]; quotas && !quotas["gpus"] && !quotas["default"])
    problems.add(quotas.origin, "scheduler.quotas",
                 "found no quota, expected `gpus`, `default` or both");

  const auto refuse = [&](const Setting& section, std::string_view key, std::string_view message) {
    if (section[key]) problems.add(section[key].origin, join_keys(section.key, key), message);
  };
  if (quantity::flag(cluster["pooled"].text).value_or(false)) {
    constexpr std::string_view kNeedsNodes = "needs nodes: expected a fleet that is not pooled";
    refuse(scheduler, "anti_affinity", kNeedsNodes);
    refuse(cluster, "changes", kNeedsNodes);
    refuse(cluster, "failures", kNeedsNodes);
  }
  if (root["workload"]["inflate"]) {
    constexpr std::string_view kNothingLeaves =
        "contradicts workload.inflate, which has no clock, and in which no job leaves";
    refuse(cluster, "changes", kNothingLeaves);
    refuse(cluster, "failures", kNothingLeaves);
    if (quantity::flag(scheduler["preemption"].text).value_or(false))
      refuse(scheduler, "preemption", kNothingLeaves);
    if (quantity::flag(scheduler["quotas"]["borrow"].text).value_or(false))
      refuse(scheduler, "quotas", kNothingLeaves);
  }
}

}  // namespace berth
