// What a run with `workload.inflate` does before the simulation, and adds to its results.
#pragma once

#include <string>

#include "io/tables/csv_writer.hpp"
#include "report/charts/page.hpp"
#include "run/run.hpp"
#include "run/summary.hpp"

namespace berth {

// Puts the offers in the place of the run's trace. Throws InputError.
void inflate_trace(Run& run, const InflateSpec& spec);

void add_inflation(const Summary::Key& root, const InflationCurve& curve);
void write_inflation(const Run& run, report::CsvWriter& csv);

std::vector<report::Headline> inflation_headlines(const Run& run, const InflationCurve& curve);
report::Section inflation_section(const InflationCurve& curve);
report::Table inflation_table(const InflationCurve& curve);

}  // namespace berth
