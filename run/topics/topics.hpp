// Parts of a run's results that only some scenarios have. Each topic is one file.
#pragma once

#include <string>
#include <vector>

#include "io/tables/csv_writer.hpp"
#include "report/charts/page.hpp"
#include "run/run.hpp"
#include "run/summary.hpp"

namespace berth {

// Once the run has its result.
TopicFigures measure_topics(const Run& run);

void add_topics(Summary& summary, const Run& run);
std::string topic_lines(const Run& run);

// Puts their sections before the page's last.
report::Page with_topics(report::Page page, const Run& run);

// apps.csv, for a run that has exposures.
void write_apps(const Run& run, report::CsvWriter& csv);

// All three functions are called for a run that has the topic, and for no other.
struct Topic {
  bool (*is_in)(const Run& run);
  void (*summarize)(const Run& run, Summary& summary);
  std::string (*lines)(const Run& run);  // for the terminal
  report::Section (*section)(const Run& run);
};

Topic workloads_topic();
Topic evictions_topic();
Topic quotas_topic();
Topic merging_topic();
Topic rewrite_topic();
Topic stranded_cpu_topic();
Topic network_topic();
Topic loss_topic();
Topic cost_topic();

}  // namespace berth
