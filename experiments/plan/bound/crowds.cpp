#include "experiments/plan/bound/crowds.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace berth::plan {

std::vector<Crowd> largest_crowds(const Items& items) {
  constexpr std::size_t kMaxCrowds = 32;
  const Workload& workload = items.workload();
  std::map<std::pair<NameId, NameId>, Crowd> by_app_and_role;
  for (JobId id = 0; id < workload.jobs().size(); ++id) {
    const Job& job = workload.jobs()[id];
    for (const Task& task : workload.tasks(job)) {
      const Item& item = items.all()[items.position_of(job, task)];
      if (job.app == kNoName || task.max_per_node == kNoDensityCap || item.is_fluid) continue;
      Crowd& crowd = by_app_and_role[{job.app, workload.shapes()[task.shape].role}];
      const double nodes = static_cast<double>(task.count) / std::max(task.max_per_node, 1);
      crowd.pools.resize(items.pool_count());
      add_to(crowd.pools, item.pools);
      crowd.members.emplace_back(id, nodes);
      crowd.nodes += nodes;
    }
  }
  std::vector<Crowd> crowds;
  crowds.reserve(by_app_and_role.size());
  for (auto& [key, crowd] : by_app_and_role) crowds.push_back(std::move(crowd));
  std::ranges::stable_sort(crowds, std::greater(), &Crowd::nodes);
  crowds.resize(std::min(crowds.size(), kMaxCrowds));
  return crowds;
}

}  // namespace berth::plan
