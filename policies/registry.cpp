#include "policies/registry.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace berth {
namespace {

template <class Info>
const Info& find(std::span<const Info> all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Info::name);
  if (found == all.end()) throw std::out_of_range("no policy is named " + std::string(name));
  return *found;
}

}  // namespace

const SchedulerInfo& Registry::kind(std::string_view name) const {
  return find(std::span(kinds), name);
}
const PlacementInfo& Registry::placement(std::string_view name) const {
  return find(std::span(placements), name);
}
const QueueInfo& Registry::queue(std::string_view name) const {
  return find(std::span(queues), name);
}

const std::shared_ptr<const Registry>& built_in_policies() {
  static const auto registry = std::make_shared<const Registry>();
  return registry;
}

const EstimatorInfo& find_estimator(std::string_view name) { return find(estimators(), name); }

}  // namespace berth
