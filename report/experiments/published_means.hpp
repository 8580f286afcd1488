#pragma once

#include <optional>

#include "experiments/sweep/results.hpp"
#include "report/charts/page.hpp"

namespace berth::sweep {

// Our means beside those of the ATC'23 paper, if the sweep has all ten seeds of some of its cases.
std::optional<report::Table> beside_published_means(const Grid& grid, const Records& records);

}  // namespace berth::sweep
