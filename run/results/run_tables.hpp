// The CSV files of a run folder. docs/results.md lists their columns.
#pragma once

#include "io/tables/csv_writer.hpp"
#include "run/run.hpp"

namespace berth {

void write_jobs(const Run& run, report::CsvWriter& csv);
void write_placements(const Run& run, report::CsvWriter& csv);
void write_nodes(const Run& run, report::CsvWriter& csv);
void write_timeline(const Run& run, report::CsvWriter& csv);

void write_apps(const Run& run, report::CsvWriter& csv);

}  // namespace berth
