#include "run/resolve.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "sim/engine/node_changes.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

constexpr std::string_view kNeedsRacks =
    "needs racks: expected `cluster.topology`, or a node list that has them";

class Resolver {
 public:
  Resolver(const Run& run, Problems& problems) : run_(run), problems_(problems) {}

  // One for the apps that it names, and one for each set of their copies.
  void add_anti_affinity(const AntiAffinitySpec& rule, std::vector<AntiAffinity>& all) const {
    const NameTable& apps = run_.workload().apps;
    AntiAffinity bare{.within = rule.within.value, .max = rule.max};
    if (bare.within != Domain::node && !run_.fleet.has_racks())
      problems_.add(rule.within.at, kNeedsRacks);
    if (rule.caps_each_app()) {
      if (apps.size() == 1)
        problems_.add(rule.apps[0].at.origin, rule.at.key, "the trace names no apps");
      for (NameId app = 1; app < apps.size(); ++app) bare.apps.push_back(app);
      return all.push_back(bare);
    }
    std::map<int, AntiAffinity> by_copy;
    for (const auto& [name, at] : rule.apps) {
      const std::optional<NameId> original = find(apps, {at.origin, rule.at.key, name}, "app");
      if (!original) continue;
      std::optional<NameId> app = original;
      for (int copy = 1; app; app = apps.find(fmt::format("{}#{}", apps[*original], ++copy))) {
        if (copy > 1 && !has_copies()) break;
        std::vector<NameId>& listed = by_copy.try_emplace(copy, bare).first->second.apps;
        if (std::ranges::count(listed, *app) == 0) listed.push_back(*app);
      }
    }
    for (auto& [copy, each] : by_copy) all.push_back(std::move(each));
  }

  QuotaSettings quotas(const QuotaSpec& spec) const {
    const auto& [by, by_at] = spec.by;
    const NameTable& holders =
        by == QuotaSettings::Holder::user ? run_.workload().users : run_.workload().teams;
    QuotaSettings rules{by, std::vector<Amount>(holders.size(), spec.others), spec.borrow};
    rules.gpus[kNoName] = kUnlimited;
    if (holders.size() == 1) {
      problems_.add(by_at, fmt::format("found {}, but the trace names no {}s",
                                       in_quotes(by_at.text), by_at.text));
      return rules;
    }
    for (const auto& [name, gpus] : spec.gpus) {
      if (const auto holder = find(holders, {gpus.at.origin, gpus.at.key, name}, by_at.text))
        rules.gpus[*holder] = gpus.value;
    }
    return rules;
  }

 private:
  // Without them, `app#2` is the trace's own name for another app.
  bool has_copies() const {
    const auto copies = [](const WorkloadSpec& spec) { return spec.transforms.copies > 1; };
    return copies(run_.scenario.workload) ||
           std::ranges::any_of(run_.scenario.workload.parts, copies);
  }

  std::optional<NameId> find(const NameTable& table, const Written& name,
                             std::string_view kind) const {
    try {
      const auto exists = [&](const std::string& text) { return table.find(text).has_value(); };
      const auto id = table.find(full_name(*run_.trace, name.text, exists));
      if (id && *id != kNoName) return id;
    } catch (const InputError& ambiguity) {
      problems_.add(name, ambiguity.what());
      return std::nullopt;
    }
    std::vector<std::string_view> names;
    for (NameId id = 1; id < table.size(); ++id) names.emplace_back(table[id]);
    const std::string suggestion = did_you_mean(name.text, names);
    problems_.add(name, fmt::format("found the {} {}, expected one of the trace's{}", kind,
                                    in_quotes(name.text),
                                    names.empty()        ? ", which names none"
                                    : suggestion.empty() ? ": " + list_of(names, 5)
                                                         : suggestion));
    return std::nullopt;
  }

  const Run& run_;
  Problems& problems_;
};

using Kind = NodeChange::Kind;

// When the last job would end if none waited.
Time end_of(const Workload& workload) {
  Time end = 0;
  for (const Job& job : workload.jobs())
    end = std::max(
        end, job.duration ? job.eligible() + *job.duration : job.deletion.value_or(job.eligible()));
  return end;
}

class Schedule {
 public:
  Schedule(Run& run, Problems& problems) : run_(run), fleet_(run.fleet), problems_(problems) {}

  void add_planned(const ChangeSpec& change) {
    const auto& [kind, at, span, selection, written] = change;
    for (const NodeId node : chosen_by(selection)) {
      if (kind != ChangeSpec::Kind::add) {
        close(node, kind == ChangeSpec::Kind::drain ? Kind::drain : Kind::fail, at, span);
        continue;
      }
      if (!added_.insert(node).second) {
        return problems_.add(
            written, fmt::format("found the node {} added twice, expected a pool for each addition",
                                 in_quotes(fleet_.nodes[node].name)));
      }
      close(node, Kind::absent, 0, at);
      if (span) close(node, Kind::drain, at + *span, std::nullopt);
    }
  }

  // Each node or rack has its own draws, which the rest of the fleet does not change.
  void add_failures(const FailureSpec& failure, std::uint64_t cause) {
    const Time until = failure.until.value_or(end_of(run_.workload()));
    const std::vector<NodeId> nodes = chosen_by(failure.nodes);
    likely_changes_ += 2 * static_cast<double>(nodes.size()) * static_cast<double>(until) /
                       static_cast<double>(failure.mtbf.value + failure.repair);
    if (likely_changes_ > kMaxNodeChanges) {
      return problems_.add(
          failure.mtbf.at,
          fmt::format("found {}, which makes more than the limit of {} node changes",
                      in_quotes(failure.mtbf.at.text), kMaxNodeChanges));
    }
    const bool by_rack = failure.of.value == Domain::rack;
    if (by_rack && !fleet_.has_racks()) return problems_.add(failure.of.at, kNeedsRacks);
    for (const NodeId node : nodes) {
      const std::optional<Location>& location = fleet_.nodes[node].location;
      std::uint64_t unit = hash_combine(cause, by_rack && location ? location->rack : 0);
      if (!by_rack || !location) {
        for (const char byte : fleet_.nodes[node].name)
          unit = hash_combine(unit, static_cast<unsigned char>(byte));
      }
      run_.failures.push_back(
          {node, Random(run_.scenario.scheduler.rules.seed, Stream::failures, unit),
           failure.mtbf.value, failure.repair, failure.until.value_or(kForever)});
    }
  }

 private:
  void close(NodeId node, Kind kind, Time at, std::optional<Time> span) {
    run_.node_changes.push_back({at, node, kind});
    if (span) run_.node_changes.push_back({at + *span, node, Kind::open, kind});
  }

  std::vector<NodeId> nodes_where(const auto& is_chosen) const {
    std::vector<NodeId> nodes;
    for (NodeId node = 0; node < fleet_.nodes.size(); ++node) {
      if (is_chosen(fleet_.nodes[node])) nodes.push_back(node);
    }
    return nodes;
  }

  std::vector<NodeId> chosen_by(const NodeSelection& selection) {
    if (selection.pool) return of_pool(*selection.pool, selection.count);
    if (selection.names) return named(*selection.names);
    if (selection.rack) return in_domain(*selection.rack, &Location::rack, "rack");
    if (selection.pod) return in_domain(*selection.pod, &Location::pod, "pod");
    return nodes_where([](const Node& /*node*/) { return true; });
  }

  std::vector<NodeId> of_pool(const Located<std::string>& pool,
                              const std::optional<Located<std::int64_t>>& count) {
    std::vector<NodeId> nodes =
        nodes_where([&](const Node& node) { return fleet_.types[node.type].pool == pool.value; });
    std::vector<std::string_view> pools(fleet_.types.size());
    std::ranges::transform(fleet_.types, pools.begin(), &NodeType::pool);
    if (std::ranges::count(pools, pool.value) == 0) {
      problems_.add(pool.at,
                    expected(pool.at, "a pool of the fleet" + did_you_mean(pool.value, pools)));
    } else if (count && count->value > std::ssize(nodes)) {
      problems_.add(count->at,
                    fmt::format("found {}, expected at most the pool's own count of {}, which "
                                "includes the nodes that are added later",
                                count->value, nodes.size()));
    } else if (count) {
      nodes.erase(nodes.begin(), nodes.end() - count->value);
    }
    return nodes;
  }

  std::vector<NodeId> named(std::span<const Located<std::string>> list) {
    std::map<std::string_view, NodeId> by_name;
    std::vector<std::string_view> names;
    for (NodeId node = 0; node < fleet_.nodes.size(); ++node)
      by_name[names.emplace_back(fleet_.nodes[node].name)] = node;
    std::vector<NodeId> nodes;
    for (const auto& [name, at] : list) {
      if (const auto found = by_name.find(name); found != by_name.end()) {
        nodes.push_back(found->second);
      } else {
        problems_.add(at, expected(at, "a node of the fleet" + did_you_mean(name, names)));
      }
    }
    return nodes;
  }

  std::vector<NodeId> in_domain(const Located<std::int64_t>& number,
                                std::uint32_t Location::* level, std::string_view noun) {
    std::uint32_t last = 0;
    std::vector<NodeId> nodes = nodes_where([&](const Node& node) {
      if (node.location) last = std::max(last, *node.location.*level);
      return node.location && *node.location.*level == number.value;
    });
    if (!fleet_.has_racks()) {
      problems_.add(number.at, kNeedsRacks);
    } else if (nodes.empty()) {
      problems_.add(number.at,
                    fmt::format("found {}, expected a {} from 0 to {}", number.value, noun, last));
    }
    return nodes;
  }

  Run& run_;
  const Fleet& fleet_;
  Problems& problems_;
  double likely_changes_ = 0;
  std::set<NodeId> added_;
};

}  // namespace

void resolve_rules(Run& run) {
  SchedulerSettings& rules = run.scenario.scheduler.rules;
  Problems problems;
  const Resolver resolver(run, problems);
  rules.anti_affinity.clear();
  for (const AntiAffinitySpec& rule : run.scenario.anti_affinity)
    resolver.add_anti_affinity(rule, rules.anti_affinity);
  if (run.scenario.quotas) rules.quotas = resolver.quotas(*run.scenario.quotas);
  problems.throw_if_any();
}

void resolve_node_changes(Run& run) {
  const ClusterSpec& cluster = run.scenario.cluster;
  Problems problems;
  Schedule schedule(run, problems);
  for (const ChangeSpec& change : cluster.changes) schedule.add_planned(change);
  for (std::size_t cause = 0; cause < cluster.failures.size(); ++cause)
    schedule.add_failures(cluster.failures[cause], cause);
  problems.throw_if_any();
  std::ranges::stable_sort(run.node_changes, {}, &NodeChange::time);
}

}  // namespace berth
