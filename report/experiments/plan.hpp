// A plan for the terminal and as a page.
#pragma once

#include <string>

#include "experiments/plan/plan.hpp"
#include "report/charts/page.hpp"

namespace berth::plan {

std::string plan_text(const Plan& plan);

// For a plan with its studies.
report::Page plan_report(const Plan& plan);

}  // namespace berth::plan
