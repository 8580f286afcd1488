#include "policies/placement/typical_pods.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

#include "sim/cluster/job_classes.hpp"
#include "sim/model/feasibility.hpp"

namespace berth {
namespace {

// The members are in the order that ranks groups, the largest first. Memory is no part of it.
struct PodGroup {
  std::int64_t count = 0;
  std::int32_t cpu = 0;
  std::int32_t share = 0;
  std::int32_t gpus = 0;
  std::tuple<std::string_view, std::string_view, std::string_view> selectors{};

  auto operator<=>(const PodGroup&) const = default;
};

// Each with one of its shapes.
std::vector<std::pair<PodGroup, ShapeId>> ranked_groups(const Workload& workload) {
  std::vector<std::int64_t> instances(workload.shapes().size());
  for (const Job& job : workload.jobs()) {
    for (const Task& task : workload.tasks(job)) instances[task.shape] += task.count;
  }
  std::vector<std::pair<PodGroup, ShapeId>> groups;
  std::map<PodGroup, std::size_t> positions;
  for (ShapeId id = 0; id < instances.size(); ++id) {
    const Shape& shape = workload.shapes()[id];
    const Demand demand = demand_of(shape);
    const PodGroup key{0,
                       demand.cpu,
                       on_each_device(demand.gpu),
                       gpu_count(demand),
                       {workload.selectors[shape.gpu_models], workload.roles[shape.role],
                        workload.selectors[shape.labels]}};
    const auto [position, is_new] = positions.try_emplace(key, groups.size());
    if (is_new) groups.emplace_back(key, id);
    groups[position->second].first.count += instances[id];
  }
  std::ranges::sort(groups, std::greater());
  return groups;
}

}  // namespace

TypicalPods::TypicalPods(const Fleet& fleet, const Workload& workload) {
  const auto groups = ranked_groups(workload);
  std::int64_t all = 0;
  for (const auto& [group, shape] : groups) all += group.count;
  std::size_t kept = 0;
  std::int64_t covered = 0;
  while (covered * 100 < all * 95) covered += groups[kept++].first.count;

  const FeasibilityTable feasibility(fleet, workload);
  for (const Feasibility& row : feasibility.distinct()) {
    for (const auto& refusal : row) admits_.push_back(refusal ? 0 : 1);
  }
  const auto part = [&](std::int64_t count) {
    return static_cast<double>(count) / static_cast<double>(all);
  };
  for (const auto& [group, shape] : std::span(groups).first(kept)) {
    pods_.push_back(
        {group.cpu, group.share, group.gpus,
         static_cast<std::uint32_t>(feasibility.position_of(shape) * fleet.types.size()),
         part(group.count) / part(covered)});
  }
}

}  // namespace berth
