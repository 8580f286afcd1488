#include "run/topics/topics.hpp"

#include <utility>

#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

std::vector<Topic> topics_in(const Run& run) {
  std::vector all{workloads_topic(),    evictions_topic(), quotas_topic(),
                  stranded_cpu_topic(), merging_topic(),   rewrite_topic(),
                  network_topic(),      loss_topic(),      cost_topic()};
  std::erase_if(all, [&](const Topic& topic) { return !topic.is_in(run); });
  return all;
}

JobFigures figures_of_part(const Run& run, const TracePart& part) {
  const JobGroup group{.jobs = jobs_of(part)};
  JobFigures figures = figures_of(
      {run.workload(), run.fleet, run.result, run.latency, run.scenario.scheduler.recorded_latency},
      group);
  figures.role = part.name;
  figures.peak_running =
      peak_of(Lifecycles(run.workload(), run.result, run.latency).concurrency(group.jobs));
  return figures;
}

}  // namespace

TopicFigures measure_topics(const Run& run) {
  const FinishedRun finished{run.placed_workload(), run.fleet, run.result, run.node_changes};
  TopicFigures figures;
  for (const TracePart& part : run.trace->parts)
    figures.workloads.push_back(figures_of_part(run, part));
  // An inflated run has no clock, and so no hours to pay for.
  if (!run.inflation) figures.bill = bill_of(finished);
  if (run.scenario.wants_stranded_cpu) figures.stranded_cpu = stranded_cpu_of(finished);

  const bool has_racks = run.fleet.has_racks();
  if (run.fleet.pooled || (!has_racks && run.scenario.scheduler.rules.anti_affinity.empty()))
    return figures;
  const Network network(run.fleet);
  figures.exposures = exposures_of(finished, network);
  if (has_racks) {
    figures.network = {network.count(Level::rack), network.count(Level::pod),
                       crossings_between_roles(finished, network),
                       crossings_within_gangs(finished, network)};
  }
  return figures;
}

void add_topics(Summary& summary, const Run& run) {
  for (const Topic& topic : topics_in(run)) topic.summarize(run, summary);
}

std::string topic_lines(const Run& run) {
  std::string text;
  for (const Topic& topic : topics_in(run)) text += topic.lines(run);
  return text;
}

report::Page with_topics(report::Page page, const Run& run) {
  for (const Topic& topic : topics_in(run))
    page.sections.insert(page.sections.end() - 1, topic.section(run));
  return page;
}

}  // namespace berth
