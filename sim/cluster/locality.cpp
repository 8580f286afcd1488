#include "sim/cluster/locality.hpp"

#include <algorithm>
#include <utility>

namespace berth {

Locality::Locality(const Layout& layout, Domain level)
    : fleet_(layout.fleet()), level_(level), presence_(layout.workload().apps.size()) {
  for (Slot slot = 0; slot < layout.size(); ++slot) {
    const auto& location = fleet_.nodes[layout.node_at(slot)].location;
    if (!location) continue;
    const std::size_t domain = domain_of(*location);
    members_.resize(std::max(members_.size(), domain + 1));
    members_[domain].push_back(slot);
  }
}

void Locality::count(NameId app, NodeId node, std::int32_t instances) {
  const auto& location = fleet_.nodes[node].location;
  if (app == kNoName || !location) return;
  std::vector<Presence>& all = presence_[app];
  auto here = std::ranges::find(all, domain_of(*location), &Presence::domain);
  if (here == all.end()) here = all.insert(here, {domain_of(*location), 0});
  here->instances += instances;
  if (here->instances == 0) all.erase(here);
}

// An app will grow, so it starts where most is free. A gang will not, and leaves such room alone.
std::vector<std::uint32_t> Locality::homes_for(const JobClass& job, const Cluster& cluster) const {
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

}  // namespace berth
