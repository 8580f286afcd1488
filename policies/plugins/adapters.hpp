// A plugin's functions as policies. Each checks every answer, and throws InputError for a bad one.
#pragma once

#include <memory>
#include <string>

#include <berth/plugin.hpp>

#include "policies/parameters.hpp"
#include "sim/scoring/policy.hpp"

namespace berth {

// `title` names the policy and its library in messages.
std::unique_ptr<PlacementPolicy> adapt_placement(std::string title, plugin::ScoreFunction score,
                                                 const PolicyInputs& inputs);
std::unique_ptr<QueueOrder> adapt_queue_order(std::string title, plugin::RankFunction rank,
                                              const Workload& workload);

// What the exception that is being handled says, safe for a terminal.
std::string current_exception_text();

}  // namespace berth
