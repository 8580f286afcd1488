// A plugin's functions as policies. Each checks every answer, and throws InputError for a bad one.
#pragma once

#include <memory>
#include <string>

#include <berth/plugin.hpp>

#include "policies/parameters.hpp"
#include "sim/engine/simulation.hpp"
#include "sim/model/fleet.hpp"
#include "sim/model/job_view.hpp"
#include "sim/scoring/node_view.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

// `title` names the policy and its library in messages.
std::unique_ptr<PlacementPolicy> adapt_placement(std::string title, plugin::ScoreFunction score,
                                                 const PolicyInputs& inputs);
QueueOrder adapt_queue_order(const std::string& title, plugin::RankFunction function);
SchedulerFactory adapt_scheduler(const std::string& title, plugin::MakeScheduler make,
                                 const ParameterValues& values);

// What the exception that is being handled says, safe for a terminal.
std::string current_exception_text();

auto call_plugin(const std::string& title, const auto& function) {
  try {
    return function();
  } catch (const InvalidDecision&) {
    throw;
  } catch (...) {
    throw InputError(title + " threw an exception: " + current_exception_text());
  }
}

// Jobs and nodes as plugins are shown them.
template <class Value>
plugin::Amounts amounts_of(const PerResource<Value>& amounts) {
  return {amounts.cpu, amounts.memory, amounts.disk, amounts.gpu, amounts.rdma};
}

inline plugin::Job plugin_view(const JobView& job, Time estimate) {
  const auto [app, role, user, group, team, partition, qos] = job.names();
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
          job.time_limit().value_or(kForever),
          job.eligible(),
          partition,
          qos,
          job.one_per_node(),
          job.is_exclusive()};
}

inline plugin::Node plugin_view(const NodeView& node, const NodeType& type, bool is_closed) {
  // A node that takes nothing shows less than no CPU.
  return {amounts_of(node.capacity),
          amounts_of(most_of(least_of(node.free, node.capacity), {})),
          node.gpus,
          node.rnics,
          node.gpu_memory,
          type.pool,
          type.gpu_model,
          type.price.value_or(0),
          is_closed};
}

}  // namespace berth
