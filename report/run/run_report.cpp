#include "report/run/run_report.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "report/axes.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

constexpr std::size_t kMaxDetailRows = 20;

std::vector<report::Headline> headlines(const Run& run) {
  const RunFigures& figures = run.figures;
  const JobFigures& jobs = figures.all;
  std::vector<report::Headline> all{
      {"Jobs", format_count(jobs.total),
       fmt::format("over {}", format_span(to_seconds(run.result.totalled().length())))},
      {"Mean wait", stats_cell(jobs.wait, &TimeStats::mean),
       fmt::format("p99 {}, longest {}", stats_cell(jobs.wait, &TimeStats::p99),
                   stats_cell(jobs.wait, &TimeStats::max))},
      {"Never started", format_count(jobs.never_started),
       fmt::format("{} GPU-hours served", format_number(jobs.gpu_hours.served))},
      {"Peak concurrency", format_count(jobs.peak_running),
       fmt::format("up to {} waiting", format_count(run.result.peaks.waiting))}};
  const Resource main = figures.allocation.gpu ? Resource::gpu : Resource::cpu;
  if (const auto& share = figures.allocation[main]) {
    all.push_back({fmt::format("{} allocated", title_of(main)), format_percent(share->mean),
                   fmt::format("on average; peak {}", format_percent(share->peak))});
  }
  if (figures.allocation.gpu && !run.fleet.pooled) {
    all.push_back({"Stranded GPUs", format_number(figures.mean_stranded_total),
                   fmt::format("on average; peak {}", format_number(figures.peak_stranded))});
  }
  return all;
}

// A resource has the same colour as the reason that is named after it.
std::size_t colour_of(Reason reason) {
  return (static_cast<std::size_t>(reason) + kReasons.size() -
          static_cast<std::size_t>(Reason::cpu)) %
         kReasons.size();
}

report::Figure allocation_over_time(const Run& run, const TimeAxis& time) {
  report::LineChart chart =
      time.chart({.label = "Allocated", .unit = "% of the fleet", .max = 100});
  for (const Resource resource : kResources) {
    const auto& share = run.figures.allocation[resource];
    if (!share) continue;
    const auto percent = [&](const Sample& sample) {
      return 100 * share->share_at(sample.time, sample.allocated[resource]);
    };
    chart.series.push_back({std::string(title_of(resource)),
                            time.points(run.result.timeline, percent),
                            colour_of(lack_of(resource))});
  }
  return {"allocation", "Allocation", "What running jobs hold, whether or not they use it.",
          std::move(chart)};
}

report::Figure queue_length(const Run& run, const TimeAxis& time) {
  report::LineChart chart = time.chart({"Waiting", "jobs"});
  chart.series.push_back(
      {"", time.points(run.result.timeline, [](const Sample& sample) { return sample.waiting; })});
  return {"queue", "Queue length", "Jobs that are waiting for resources.", std::move(chart)};
}

report::Figure waiting_by_reason(const RunFigures& figures) {
  constexpr PerWaitKind<std::string_view> kNames{{"Not enough in total", "Enough, but fragmented",
                                                  "Behind a blocked job", "Over its quota",
                                                  "Its nodes were closed"}};
  std::vector<Reason> reasons;
  std::ranges::copy_if(kReasons, std::back_inserter(reasons),
                       [&](Reason reason) { return figures.waiting_by_reason[reason] > 0; });
  std::ranges::stable_sort(reasons, std::greater(),
                           [&](Reason reason) { return figures.waiting_by_reason[reason]; });

  report::BarChart chart{{"Waiting", "job-hours"}, "Reason"};
  for (const Reason reason : reasons) chart.categories.emplace_back(name_of(reason));
  for (const WaitKind kind : kWaitKinds) {
    if (figures.waiting_by_kind[kind] == 0) continue;
    report::BarSeries& series = chart.series.emplace_back(
        report::BarSeries{std::string(kNames[kind]), {}, static_cast<std::size_t>(kind)});
    for (const Reason reason : reasons)
      series.values.push_back(figures.waiting[reason][kind] / to_seconds(kHour));
  }
  return {
      "waiting_by_reason", "Waiting by reason",
      "All time in the queue, also of jobs that never started. Each job is judged alone: "
      "fragmented means that what is free would have been enough for it, had it been on one node.",
      std::move(chart), "No job waited"};
}

report::Figure stranded_gpus(const Run& run, const TimeAxis& time) {
  report::LineChart chart = time.chart({"Stranded", "GPUs"}, report::Curve::stacked);
  for (const Reason cause : kStrandingCauses) {
    if (run.figures.mean_stranded[cause] == 0) continue;
    const auto gpus = [&](const Sample& sample) {
      return static_cast<double>(sample.stranded[cause]) / kWholeGpu;
    };
    chart.series.push_back(
        {std::string(name_of(cause)), time.points(run.result.timeline, gpus), colour_of(cause)});
  }
  return {"stranded_gpus", "Stranded GPUs",
          "Idle GPUs that no request shape of the workload could use, by the rule that stands in "
          "the way.",
          std::move(chart), "No GPU was stranded"};
}

report::Table job_states(const JobFigures& jobs) {
  report::Table table{.title = "How jobs ended", .columns = {"State", "Jobs", "Share"}};
  for (const JobState state : kJobStates) {
    table.rows.push_back({std::string(name_of(state)), format_count(jobs.in_state[state]),
                          format_percent(static_cast<double>(jobs.in_state[state]) /
                                         static_cast<double>(jobs.total))});
  }
  return table;
}

report::Table node_types(const Fleet& fleet) {
  const std::vector<std::int64_t> counts = fleet.count_by_type();
  report::Table table{.title = "Fleet",
                      .columns = {"Pool", "Nodes", "Cores", "Memory (GiB)", "Disk (GiB)", "GPUs",
                                  "GPU model", "RNICs"}};
  const auto cell = [](Resource resource, std::optional<Amount> amount) {
    return amount ? amount_text(resource, *amount) : "n/a";
  };
  for (std::size_t index = 0; index < std::min(counts.size(), kMaxDetailRows); ++index) {
    const NodeType& type = fleet.types[index];
    table.rows.push_back({type.pool, format_count(counts[index]), cell(Resource::cpu, type.cpu),
                          cell(Resource::memory, type.memory), cell(Resource::disk, type.disk),
                          format_count(type.gpus), type.gpu_model, format_count(type.rnics)});
  }
  if (counts.size() > kMaxDetailRows)
    table.caption = fmt::format("The first of {} kinds of node; nodes.csv has all.", counts.size());
  return table;
}

report::Section details(const Run& run) {
  report::Section section{"Details", "", {job_states(run.figures.all), node_types(run.fleet)}};
  if (!run.inflation) section.items.emplace(section.items.begin(), wait_table(run, kMaxDetailRows));
  return with_warnings(std::move(section), run.warnings);
}

std::vector<report::Section> sections(const Run& run) {
  std::vector<report::Section> all;
  if (run.inflation) {
    all.push_back(inflation_section(*run.inflation));
  } else {
    const TimeAxis time(run.result.end);
    all.push_back(comparison_section(run, time));
    all.push_back({"Resources and waiting",
                   "The period is " + describe_period(run) + ". The curves show the whole run.",
                   {allocation_over_time(run, time), queue_length(run, time),
                    waiting_by_reason(run.figures), stranded_gpus(run, time)}});
  }
  run.topics.for_each([&](const auto& topic) { all.push_back(topic_section(run, topic)); });
  all.push_back(details(run));
  return all;
}

}  // namespace

report::Page run_report(const Run& run) {
  return {.title = describe_workload(run),
          .subtitle = fmt::format("{}; {}", describe_fleet(run), describe_scheduler(run)),
          .caveats = run.caveats(),
          .headlines = run.inflation ? inflation_headlines(run, *run.inflation) : headlines(run),
          .sections = sections(run),
          .footer = footer("To run this again: berth run scenario.yaml")};
}

}  // namespace berth
