// Microsoft's Philly trace as the authors of Pollux reshaped it: a row for each job, with no ids.
#include <string>

#include "workloads/formats/format.hpp"

namespace berth {
namespace {

void read_philly_pollux(const Reading& reading, TraceBuilder& trace) {
  Table table = reading.table();
  const auto [submit, duration, gpus, team] =
      table.columns("timestamp", "duration", "num_gpus", "cluster");
  const Column estimate = reading.estimate_column(table);

  trace.reserve(table.expected_rows());
  while (trace.next_row(table)) {
    trace.add_totals({.name = std::to_string(table.rows_read() - 1),
                      .submit = trace.settled(table[submit]),
                      .duration = table[duration].time(),
                      .estimate = table[estimate].optional_time(),
                      .team = trace.workload().teams.intern(table[team].text())},
                     Resources{.gpu = table[gpus].amount(kInGpus)}, table.place());
  }
  trace.start_at_first_submission();
}

}  // namespace

Format philly_pollux_format() {
  return {.name = "philly-pollux",
          .summary = "Microsoft Philly, in the CSV of the Pollux authors: training jobs",
          .layout = {.columns = {"timestamp", "duration", "num_gpus", "cluster"}},
          .read = read_philly_pollux};
}

}  // namespace berth
