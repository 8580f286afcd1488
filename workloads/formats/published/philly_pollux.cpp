// Microsoft's Philly trace as the authors of Pollux reshaped it: a row for each job, with no ids.
#include <string>

#include "workloads/formats/estimates.hpp"
#include "workloads/formats/totals.hpp"

namespace berth {
namespace {

TableLayout philly_pollux_layout() {
  return {.columns = {"timestamp", "duration", "num_gpus", "cluster"}};
}

void read_philly_pollux(const Reading& reading, TraceBuilder& trace) {
  Table table(reading.only_member(), philly_pollux_layout());
  const Column submit = table.column("timestamp");
  const Column duration = table.column("duration");
  const Column gpus = table.column("num_gpus");
  const Column team = table.column("cluster");
  const Column estimate = estimate_column(reading.source, table);

  trace.reserve(table.expected_rows());
  while (table.next()) {
    totals::add_job(trace,
                    {.name = std::to_string(table.rows_read() - 1),
                     .submit = table[submit].date(),
                     .duration = table[duration].time(),
                     .estimate = table[estimate].optional_time(),
                     .team = trace.workload().teams.intern(table[team].text())},
                    {.gpu = table[gpus].amount(kInGpus)}, table.place());
  }
  trace.count_rows(table.rows_read());
  trace.start_at_first_submission();
}

}  // namespace

Format philly_pollux_format() {
  return {.name = "philly-pollux",
          .summary = "Microsoft Philly, in the CSV of the Pollux authors: training jobs",
          .layout = philly_pollux_layout(),
          .read = read_philly_pollux};
}

}  // namespace berth
