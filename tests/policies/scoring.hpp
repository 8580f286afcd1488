// Asks a policy about one node, written down by hand.
#pragma once

#include <numeric>
#include <vector>

#include "sim/cluster/job_classes.hpp"
#include "tests/support/setup.hpp"

namespace berth::testing {

struct OneNode {
  std::int32_t free_cpu = 64'000;
  std::vector<std::int32_t> gpus{};  // what is free on each
  std::vector<std::int32_t> held_whole = std::vector<std::int32_t>(gpus.size());
  std::int32_t free_memory = 1000;
  std::int32_t cpu = 64'000;
  std::int32_t memory = 1000;
  std::vector<std::int32_t> rnics{};
  std::uint32_t type = 0;

  NodeView view() const {
    NodeView node{{.free = {free_cpu, free_memory, INT32_MAX, std::reduce(gpus.begin(), gpus.end()),
                            std::reduce(rnics.begin(), rnics.end())}},
                  {cpu, memory, 0, static_cast<std::int32_t>(gpus.size()) * 1000,
                   static_cast<std::int32_t>(rnics.size()) * 100},
                  type,
                  gpus,
                  rnics,
                  {},
                  held_whole};
    for (const Resource resource : kResources) {
      if (node.capacity[resource] > 0)
        node.per_unit[resource] = 1 / static_cast<float>(node.capacity[resource]);
    }
    return node;
  }
};

// In the policy's own units.
inline double value_of(Setup setup, const Resources& request, const OneNode& node) {
  if (setup.fleet.nodes.empty()) setup.fleet.add_pool({}, 1);
  const Request asked = request_of(setup.workload, setup.workload.intern({.request = request}));
  const auto policy = setup.make_policy();
  return policy->value_of(policy->choose(asked, node.view()).score);
}

}  // namespace berth::testing
