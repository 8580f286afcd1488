// The naive cluster's rules on racks and pods, each checked by looking at every resident.
#include <algorithm>
#include <map>

#include "tests/naive/naive_cluster.hpp"

namespace berth::naive {

std::optional<std::uint32_t> Cluster::domain_of(const Node& node, Domain level) {
  if (!node.location || level == Domain::node) return std::nullopt;
  return level == Domain::rack ? node.location->rack : node.location->pod;
}

bool Cluster::breaks_anti_affinity(const Node& node, NameId app, std::int32_t added) const {
  for (const AntiAffinity& rule : simulation_->rules.anti_affinity) {
    if (std::ranges::count(rule.apps, app) == 0) continue;
    const auto domain = domain_of(node, rule.within);
    std::int32_t own = added;
    for (const Node& other : nodes_) {
      if (&other != &node && (!domain || domain_of(other, rule.within) != domain)) continue;
      for (const Instance& resident : other.residents) {
        own += resident.app == app ? 1 : 0;
        if (!rule.max && resident.app != app && std::ranges::count(rule.apps, resident.app) > 0)
          return true;
      }
    }
    if (rule.max && own > *rule.max) return true;
  }
  return false;
}

std::set<std::uint32_t> Cluster::homes_of(NameId app) const {
  std::set<std::uint32_t> homes;
  const auto level = simulation_->rules.locality;
  if (!level || app == kNoName) return homes;
  for (const Node& node : nodes_) {
    const auto domain = domain_of(node, *level);
    if (domain && std::ranges::count(node.residents, app, &Instance::app) > 0)
      homes.insert(*domain);
  }
  return homes;
}

std::vector<NodeId> Cluster::within(std::span<const NodeId> nodes,
                                    const std::set<std::uint32_t>& domains) const {
  std::vector<NodeId> inside;
  if (domains.empty()) return inside;
  for (const NodeId node : nodes) {
    const auto domain = domain_of(nodes_[node], simulation_->rules.locality.value_or(Domain::node));
    if (domain && domains.contains(*domain)) inside.push_back(node);
  }
  return inside;
}

std::vector<Cluster::Home> Cluster::homes_to_try(JobId job) const {
  const SchedulerSettings& rules = simulation_->rules;
  const Job& details = simulation_->workload->jobs()[job];
  const bool is_gang = simulation_->workload->instance_count(details) > 1;
  if (!rules.locality || !(details.app == kNoName ? is_gang : rules.locality_is_required))
    return {std::nullopt};
  if (const auto homes = homes_of(details.app); !homes.empty()) return {*homes.begin()};

  std::map<std::uint32_t, Amount> free;
  const Resource measure = held_by(job).gpu > 0 ? Resource::gpu : Resource::cpu;
  for (const Node& node : nodes_) {
    const auto domain = domain_of(node, *rules.locality);
    if (!domain || node.closures > 0 || is_held(node)) continue;
    const Amount capacity = node.capacity[measure];
    free[*domain] = std::min(
        free[*domain] + capacity - (capacity == kUnlimited ? 0 : node.used[measure]), kUnlimited);
  }
  std::vector<Home> homes;
  homes.reserve(free.size() + 1);
  for (const auto& [domain, amount] : free) homes.emplace_back(domain);
  std::ranges::stable_sort(homes, {}, [&](const Home& home) {
    return free[home.value_or(0)] * (details.app == kNoName ? 1 : -1);
  });
  if (!rules.locality_is_required) homes.emplace_back();
  return homes;
}

bool Cluster::is_coupled(JobId job) const {
  const Job& details = simulation_->workload->jobs()[job];
  if (simulation_->rules.locality_is_required &&
      (details.app != kNoName || simulation_->workload->instance_count(details) > 1))
    return true;
  return std::ranges::any_of(simulation_->rules.anti_affinity, [&](const AntiAffinity& rule) {
    return rule.within != Domain::node && std::ranges::count(rule.apps, details.app) > 0;
  });
}

bool Cluster::keeps_every_rule() const {
  const auto is_negative = [](Amount free) { return free < 0; };
  for (const Node& node : nodes_) {
    if (!covers(node.capacity, node.used) || std::ranges::any_of(node.gpus, is_negative) ||
        std::ranges::any_of(node.gpu_memory, is_negative) ||
        std::ranges::any_of(node.rnics, is_negative))
      return false;
    if (simulation_->fleet.pooled) continue;
    for (const Instance& resident : node.residents) {
      if (is_held(node, resident.job) ||
          (resident.one_per_node &&
           std::ranges::count(node.residents, resident.job, &Instance::job) > 1) ||
          too_dense(node, resident, 0) || breaks_anti_affinity(node, resident.app, 0) ||
          (simulation_->rules.locality_is_required && homes_of(resident.app).size() > 1))
        return false;
    }
  }
  return true;
}

}  // namespace berth::naive
