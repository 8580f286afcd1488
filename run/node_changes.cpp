#include "run/node_changes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/random.hpp"
#include "base/text.hpp"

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
    const auto mtbf = static_cast<double>(failure.mtbf.value);
    const Time repair = failure.repair;
    const Time until = failure.until.value_or(end_of(run_.workload()));
    const std::vector<NodeId> nodes = chosen_by(failure.nodes);
    const double likely = 2 * static_cast<double>(nodes.size()) * static_cast<double>(until) /
                          (mtbf + static_cast<double>(repair));
    if (likely + static_cast<double>(changes_.size()) > kMaxChanges) {
      return problems_.add(
          failure.mtbf.at,
          fmt::format("found {}, which makes more than the limit of {} node changes",
                      in_quotes(failure.mtbf.at.text), kMaxChanges));
    }
    const bool by_rack = failure.of.value == Domain::rack;
    if (by_rack && !fleet_.has_racks()) return needs_racks(failure.of.at);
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

  void needs_racks(const Written& at) {
    problems_.add(at, "needs racks: expected `cluster.topology`, or a node list that has them");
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
      needs_racks(number.at);
    } else if (nodes.empty()) {
      problems_.add(number.at,
                    fmt::format("found {}, expected a {} from 0 to {}", number.value, noun, last));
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
  const ClusterSpec& cluster = run.scenario.cluster;
  Problems problems;
  Schedule schedule(run, problems);
  for (const ChangeSpec& change : cluster.changes) schedule.add_planned(change);
  for (std::size_t cause = 0; cause < cluster.failures.size(); ++cause)
    schedule.add_failures(cluster.failures[cause], cause);
  problems.throw_if_any();
  return std::move(schedule).sorted();
}

}  // namespace berth
