// A plan for the terminal and as a page.
#pragma once

#include <string>

#include "experiments/plan/plan.hpp"
#include "report/charts/page.hpp"

namespace berth::plan {

std::string plan_text(const Plan& plan);

// For a plan with its studies.
report::Page plan_report(const Plan& plan);

// What the terminal and the report share.
std::string format_cost(double cost);
std::string format_gap(double gap);
std::string describe_bound(const Plan& plan);
std::string describe_search(const Plan& plan);
std::string describe_losses(const Plan& plan);
std::string describe_binding(const Plan& plan, std::size_t pool);
report::Table fleet_table(const Plan& plan);
report::Table targets_table(const Plan& plan);

}  // namespace berth::plan
