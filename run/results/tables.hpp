// The tables of a finished run, as CSV or as typed columns. docs/results.md describes them.
#pragma once

#include <string_view>
#include <vector>

#include "berth/simulator.hpp"
#include "io/tables/csv_writer.hpp"
#include "run/run.hpp"

namespace berth {

// Nothing is computed until one of the two is called. They may be called from several threads.
struct RunTable {
  std::string_view name;                                  // of its file, without ".csv"
  void (*write)(const Run& run, report::CsvWriter& csv);  // a row at a time
  api::Table (*collect)(const Run& run);
};

// Those that this run has.
std::vector<RunTable> tables_of(const Run& run);

}  // namespace berth
