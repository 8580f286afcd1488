// A plugin's functions as policies. Each checks every answer, and throws InputError for a bad one.
#pragma once

#include <memory>
#include <string>

#include <berth/plugin.hpp>

#include "policies/parameters.hpp"
#include "sim/engine/invalid_decision.hpp"
#include "sim/engine/simulation.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

// `title` names the policy and its library in messages.
std::unique_ptr<PlacementPolicy> adapt_placement(std::string title, plugin::ScoreFunction score,
                                                 const PolicyInputs& inputs);
std::unique_ptr<QueueOrder> adapt_queue_order(std::string title, plugin::RankFunction rank);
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

}  // namespace berth
