#include "run/node_changes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "scenario/quantity.hpp"
#include "scenario/values.hpp"

namespace berth {
namespace {

using Kind = NodeChange::Kind;

constexpr std::size_t kMaxChanges = 50'000'000;

// When the last job would end if none waited.
Time end_of(const Workload& workload) {
  Time end = 0;
  for (const Job& job : workload.jobs())
    end = std::max(end,
                   job.duration ? job.submit + *job.duration : job.deletion.value_or(job.submit));
  return end;
}

class Schedule {
 public:
  Schedule(const Run& run, Problems& problems)
      : run_(run), fleet_(run.fleet), problems_(problems) {}

  void add_planned(const Setting& change, const std::string& path) {
    const std::string& kind = change["kind"].text;
    const Time at = values::time(change["at"]).value_or(0);
    const std::optional<Time> span = values::time(change["for"]);
    for (const NodeId node : chosen_by(change, path)) {
      if (kind != "add") {
        close(node, kind == "drain" ? Kind::drain : Kind::fail, at, span);
        continue;
      }
      if (!added_.insert(node).second) {
        return problems_.add(
            change.origin, path,
            fmt::format("found the node {} added twice, expected a pool for each addition",
                        in_quotes(fleet_.nodes[node].name)));
      }
      close(node, Kind::absent, 0, at);
      if (span) close(node, Kind::drain, at + *span, std::nullopt);
    }
  }

  // Each node or rack has its own draws, which the rest of the fleet does not change.
  void add_failures(const Setting& failure, const std::string& path, std::uint64_t cause) {
    const auto mtbf = static_cast<double>(values::time(failure["mtbf"]).value_or(1));
    const Time repair = values::time(failure["repair"]).value_or(0);
    const Time until = values::time(failure["until"]).value_or(end_of(run_.workload()));
    const std::vector<NodeId> nodes = chosen_by(failure, path);
    const double expected = 2 * static_cast<double>(nodes.size()) * static_cast<double>(until) /
                            (mtbf + static_cast<double>(repair));
    if (expected + static_cast<double>(changes_.size()) > kMaxChanges) {
      return problems_.add(
          failure["mtbf"].origin, path + ".mtbf",
          fmt::format("found {}, which makes more than the limit of {} node changes",
                      in_quotes(failure["mtbf"].text), kMaxChanges));
    }
    const bool by_rack = failure["of"].text == "rack";
    if (by_rack && !fleet_.has_racks()) return needs_racks(failure["of"], path + ".of");
    for (const NodeId node : nodes) {
      const std::optional<Location>& location = fleet_.nodes[node].location;
      std::uint64_t unit = hash_combine(cause, by_rack && location ? location->rack : 0);
      if (!by_rack || !location) {
        for (const char byte : fleet_.nodes[node].name)
          unit = hash_combine(unit, static_cast<unsigned char>(byte));
      }
      Random random(run_.scenario.scheduler.rules.seed, Stream::failures, unit);
      const auto uptime = [&] { return 1 + static_cast<Time>(mtbf * random.exponential()); };
      for (Time time = uptime(); time <= until; time += repair + uptime())
        close(node, Kind::fail, time, repair);
    }
  }

  std::vector<NodeChange> sorted() && {
    std::ranges::stable_sort(changes_, {}, &NodeChange::time);
    return std::move(changes_);
  }

 private:
  void close(NodeId node, Kind kind, Time at, std::optional<Time> span) {
    changes_.push_back({at, node, kind});
    if (span) changes_.push_back({at + *span, node, Kind::open, kind});
  }

  void needs_racks(const Setting& setting, const std::string& path) {
    problems_.add(setting.origin, path,
                  "needs racks: expected `cluster.topology`, or a node list that has them");
  }

  std::vector<NodeId> nodes_where(const auto& is_chosen) const {
    std::vector<NodeId> nodes;
    for (NodeId node = 0; node < fleet_.nodes.size(); ++node) {
      if (is_chosen(fleet_.nodes[node])) nodes.push_back(node);
    }
    return nodes;
  }

  // All nodes, if it has no key that chooses.
  std::vector<NodeId> chosen_by(const Setting& settings, const std::string& path) {
    if (settings["pool"]) return of_pool(settings, path);
    if (settings["nodes"]) return named(settings["nodes"], path + ".nodes");
    if (settings["rack"]) return in_domain(settings["rack"], &Location::rack, path);
    if (settings["pod"]) return in_domain(settings["pod"], &Location::pod, path);
    return nodes_where([](const Node& /*node*/) { return true; });
  }

  std::vector<NodeId> of_pool(const Setting& settings, const std::string& path) {
    const Setting& pool = settings["pool"];
    std::vector<NodeId> nodes =
        nodes_where([&](const Node& node) { return fleet_.types[node.type].pool == pool.text; });
    std::vector<std::string_view> pools(fleet_.types.size());
    std::ranges::transform(fleet_.types, pools.begin(), &NodeType::pool);
    const std::int64_t count =
        quantity::whole_number(settings["count"].text).value_or(std::ssize(nodes));
    if (std::ranges::count(pools, pool.text) == 0) {
      problems_.add(pool.origin, path + ".pool",
                    fmt::format("found {}, expected a pool of the fleet{}", in_quotes(pool.text),
                                did_you_mean(pool.text, pools)));
    } else if (count > std::ssize(nodes)) {
      problems_.add(settings["count"].origin, path + ".count",
                    fmt::format("found {}, expected at most the pool's own count of {}, which "
                                "includes the nodes that are added later",
                                count, nodes.size()));
    } else {
      nodes.erase(nodes.begin(), nodes.end() - count);
    }
    return nodes;
  }

  std::vector<NodeId> named(const Setting& list, const std::string& path) {
    std::map<std::string_view, NodeId> by_name;
    std::vector<std::string_view> names;
    for (NodeId node = 0; node < fleet_.nodes.size(); ++node)
      by_name[names.emplace_back(fleet_.nodes[node].name)] = node;
    std::vector<NodeId> nodes;
    for (const Setting& name : list.children) {
      if (const auto found = by_name.find(name.text); found != by_name.end()) {
        nodes.push_back(found->second);
      } else {
        problems_.add(name.origin, path,
                      fmt::format("found {}, expected a node of the fleet{}", in_quotes(name.text),
                                  did_you_mean(name.text, names)));
      }
    }
    return nodes;
  }

  std::vector<NodeId> in_domain(const Setting& number, std::uint32_t Location::* level,
                                const std::string& path) {
    const std::int64_t wanted = quantity::whole_number(number.text).value_or(0);
    std::uint32_t last = 0;
    std::vector<NodeId> nodes = nodes_where([&](const Node& node) {
      if (node.location) last = std::max(last, *node.location.*level);
      return node.location && *node.location.*level == wanted;
    });
    if (!fleet_.has_racks()) {
      needs_racks(number, join_keys(path, number.key));
    } else if (nodes.empty()) {
      problems_.add(number.origin, join_keys(path, number.key),
                    fmt::format("found {}, expected a {} from 0 to {}", wanted, number.key, last));
    }
    return nodes;
  }

  const Run& run_;
  const Fleet& fleet_;
  Problems& problems_;
  std::vector<NodeChange> changes_;
  std::set<NodeId> added_;
};

}  // namespace

std::vector<NodeChange> node_changes_of(const Run& run) {
  const Setting& cluster = run.scenario.settings["cluster"];
  Problems problems;
  Schedule schedule(run, problems);
  for (std::size_t index = 0; const Setting& change : cluster["changes"].children)
    schedule.add_planned(change, fmt::format("cluster.changes.{}", index++));
  for (std::size_t index = 0; const Setting& failure : cluster["failures"].children) {
    schedule.add_failures(failure, fmt::format("cluster.failures.{}", index), index);
    ++index;
  }
  problems.throw_if_any();
  return std::move(schedule).sorted();
}

}  // namespace berth
