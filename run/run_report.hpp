#pragma once

#include "report/charts/page.hpp"
#include "run/run.hpp"

namespace berth {

report::Page run_report(const Run& run);

}  // namespace berth
