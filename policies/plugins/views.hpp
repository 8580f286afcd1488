// Jobs and nodes as plugins are shown them.
#pragma once

#include <string>

#include <berth/plugin.hpp>

#include "sim/model/fleet.hpp"
#include "sim/model/job_view.hpp"
#include "sim/scoring/node_view.hpp"

namespace berth {

template <class Value>
plugin::Amounts amounts_of(const PerResource<Value>& amounts) {
  return {amounts.cpu, amounts.memory, amounts.disk, amounts.gpu, amounts.rdma};
}

inline plugin::Job plugin_view(const JobView& job, Time estimate) {
  const auto [app, role, user, group, team] = job.names();
  return {job.name(),
          app,
          role,
          user,
          group,
          team,
          amounts_of(job.total_request()),
          job.instance_count(),
          job.submit(),
          estimate,
          job.priority(),
          job.is_service(),
          job.time_limit().value_or(kForever)};
}

inline plugin::Node plugin_view(const NodeView& node, const NodeType& type) {
  // A closed node shows less than no CPU.
  return {amounts_of(node.capacity),
          amounts_of(most_of(least_of(node.free, node.capacity), {})),
          node.gpus,
          node.rnics,
          node.gpu_memory,
          type.pool,
          type.gpu_model,
          type.price.value_or(0),
          node.free.cpu < 0};
}

}  // namespace berth
