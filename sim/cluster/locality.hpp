// The bias phase: racks or pods that already hold an app come before the rest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sim/cluster/cluster.hpp"
#include "sim/model/settings.hpp"

namespace berth {

class Locality {
 public:
  struct Presence {
    std::uint32_t domain;
    std::int64_t instances;
  };

  // A node with no location is in no rack and no pod.
  Locality(const Layout& layout, Domain level)
      : fleet_(layout.fleet()), level_(level), presence_(layout.workload().apps.size()) {
    for (Slot slot = 0; slot < layout.size(); ++slot) {
      const auto domain = domain_at(layout.node_at(slot));
      if (!domain) continue;
      members_.resize(std::max<std::size_t>(members_.size(), *domain + 1));
      members_[*domain].push_back(slot);
    }
  }

  // `instances` is negative when they leave.
  void count(NameId app, NodeId node, std::int32_t instances) {
    const auto domain = domain_at(node);
    if (app == kNoName || !domain) return;
    std::vector<Presence>& all = presence_[app];
    auto here = std::ranges::find(all, *domain, &Presence::domain);
    if (here == all.end()) here = all.insert(here, {*domain, 0});
    here->instances += instances;
    if (here->instances == 0) all.erase(here);
  }

  // In no particular order; none for a job without an app.
  std::span<const Presence> favoured(NameId app) const { return presence_[app]; }
  std::span<const Slot> members(std::uint32_t domain) const { return members_[domain]; }

  std::optional<std::uint32_t> domain_at(NodeId node) const {
    const auto& location = fleet_.nodes[node].location;
    if (!location) return std::nullopt;
    return level_ == Domain::rack ? location->rack : location->pod;
  }

  // The domains to try for a job that is to stay within one, in order.
  // An app will grow, so it starts where most is free. A gang will not, and leaves such room alone.
  std::vector<std::uint32_t> homes_for(const JobClass& job, const Cluster& cluster) const {
    if (!favoured(job.app).empty()) return {favoured(job.app).front().domain};
    const Resource measure = job.total.gpu > 0 ? Resource::gpu : Resource::cpu;
    std::vector<std::pair<Amount, std::uint32_t>> ranked;
    for (std::uint32_t domain = 0; domain < members_.size(); ++domain) {
      Resources free;
      for (const Slot slot : members_[domain]) free = capped_sum(free, cluster.free_on(slot));
      if (covers(free, job.total) && !members_[domain].empty())
        ranked.emplace_back(job.app != kNoName ? -free[measure] : free[measure], domain);
    }
    std::ranges::sort(ranked);
    std::vector<std::uint32_t> homes(ranked.size());
    std::ranges::transform(ranked, homes.begin(), [](const auto& entry) { return entry.second; });
    return homes;
  }

 private:
  const Fleet& fleet_;
  Domain level_;
  std::vector<std::vector<Slot>> members_;       // by domain
  std::vector<std::vector<Presence>> presence_;  // by app
};

}  // namespace berth
