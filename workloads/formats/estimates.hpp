// The column that a scenario may name as the source of its estimates.
#pragma once

#include <string_view>

#include "io/tables/table.hpp"
#include "workloads/trace.hpp"

namespace berth {

// The column that `source` names, or else one whose cells are all missing.
Column estimate_column(const TraceSource& source, Table& table);

// For formats without named columns. Throws InputError if `source` names one.
void refuse_estimate_column(const TraceSource& source, std::string_view file);

}  // namespace berth
