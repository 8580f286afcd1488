// What changed the requests before a run: request rewrites, and `disaggregation: off`.
#include <algorithm>

#include <fmt/format.h>

#include "report/axes.hpp"
#include "report/run/run_report.hpp"
#include "report/wording.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth {
namespace {

using Side = RewriteFigures::Outcome;

std::string describe(const Rewrite& rewrite) {
  return fmt::format("{}{}{} {}", rewrite.workload, rewrite.workload.empty() ? "" : ": ",
                     counted(rewrite.changed, "job"), rewrite.description);
}

std::string describe_saving(const RewriteFigures& figures) {
  return fmt::format("{} GPU-hours, or {} GPUs on average; the peak is {} (was {})",
                     format_number(figures.gpu_hours_saved), format_number(figures.mean_gpus_saved),
                     format_number(figures.after.peak_gpus),
                     format_number(figures.before.peak_gpus));
}

std::string excess_text(const Side& outcome, std::string_view kind, const auto& text_of) {
  const std::optional<Excess> excess = outcome.excess(kind);
  return excess ? text_of(*excess) : "n/a";
}

std::string excess_share(const Excess& excess) { return format_percent(excess.share); }

report::Table comparison_table(const RewriteFigures& figures) {
  report::Table table{
      .title = "Without and with the cure",
      .caption =
          "A device is oversubscribed while the measured mean compute, or the peak memory, of the "
          "jobs on it adds up to more than it has. Shares are of the time that devices are in use. "
          "A job that is not served waits until it is cancelled, or else until the longer run "
          "ends.",
      .columns = {"", "Without", "With"}};
  const auto add = [&](const std::string& label, const auto& text_of) {
    table.rows.push_back({label, text_of(figures.before), text_of(figures.after)});
  };
  add("GPU-hours allocated", [](const Side& one) { return format_number(one.gpu_hours); });
  add("Peak GPUs allocated", [](const Side& one) { return format_number(one.peak_gpus); });
  for (const auto& figure : kWaitFigures) {
    add(fmt::format("Wait, {}", figure.first),
        [&](const Side& one) { return stats_cell(one.wait, figure.second); });
  }
  add("Jobs that never start", [](const Side& one) { return format_count(one.never_started); });
  for (const std::string_view kind : kExcessKinds) {
    const auto add_excess = [&](std::string_view what, const auto& text_of) {
      add(fmt::format("Oversubscribed {}: {}", kind, what),
          [&](const Side& one) { return excess_text(one, kind, text_of); });
    };
    add_excess("share", excess_share);
    add_excess("episodes", [](const Excess& excess) { return format_count(excess.episodes); });
    add_excess("jobs", [](const Excess& excess) { return format_count(excess.jobs); });
  }
  return table;
}

report::Table rewrite_table(const Rewrite& rewrite) {
  report::Table table{.title = describe(rewrite),
                      .caption = listed(rewrite.notes, "; "),
                      .columns = {"Jobs", "Count"},
                      .rows = {{"changed", format_count(rewrite.changed)}}};
  for (const auto& [cause, jobs] : rewrite.unchanged) {
    std::string label = "unchanged: " + cause;
    std::ranges::replace(label, '_', ' ');
    table.rows.push_back({label, format_count(jobs)});
  }
  return table;
}

report::Table rule_table(std::span<const TriedRule> rules) {
  report::Table table{
      .title = "The rules",
      .caption =
          "Support, confidence and lift are of the earlier part of the trace. The rest is of the "
          "later jobs whose outcome is known.",
      .columns = {"Antecedent", "Support", "Confidence", "Lift", "Matches", "Precision"}};
  for (const TriedRule& rule : rules) {
    table.rows.push_back({rule.antecedent, format_percent(rule.support),
                          format_percent(rule.confidence), format_number(rule.lift),
                          format_count(rule.judged_matches), share_text(rule.precision)});
  }
  return table;
}

report::Figure allocation_figure(const RewriteFigures& figures) {
  const auto end_of = [](const Side& one) {
    return one.timeline.empty() ? 0 : one.timeline.back().time;
  };
  const TimeAxis time(std::max(end_of(figures.before), end_of(figures.after)));
  report::LineChart chart = time.chart({"Allocated", "GPUs"});
  for (const auto& [name, outcome] :
       {std::pair("without the cure", &figures.before), {"with it", &figures.after}}) {
    const auto gpus = [](const Sample& at) {
      return in_usual_unit(Resource::gpu, at.allocated.gpu);
    };
    chart.series.push_back({name, time.points(outcome->timeline, gpus), chart.series.size()});
  }
  return {"cure_gpus", "GPUs allocated",
          fmt::format("The cure saves {}.", describe_saving(figures)), std::move(chart)};
}

std::string describe(const Merged& merged) {
  return fmt::format("{}{}{} into {}; {} given GPUs of their own, {} kept apart", merged.workload,
                     merged.workload.empty() ? "" : ": ",
                     counted(merged.audit->merged, "CPU instance"),
                     counted(merged.audit->enlarged, "GPU instance"),
                     format_count(merged.audit->converted), format_count(merged.kept_apart()));
}

report::Table demand_table(const Merged& merged) {
  report::Table table{
      .title = "Demand before and after merging",
      .caption = describe(merged) + ". The gap is the mean distance between the two curves.",
      .columns = {"Resource", "Mean before", "Mean after", "Peak before", "Peak after", "Gap"}};
  for (const Resource resource : kResources) {
    const MergeAudit::Demand& demand = merged.audit->demand[resource];
    add_row(table, title_with_unit(resource),
            std::array{demand.mean_before, demand.mean_after, demand.peak_before, demand.peak_after,
                       demand.mean_gap},
            [&](double amount) { return format_number(in_usual_unit(resource, amount)); });
  }
  return table;
}

}  // namespace

std::string topic_lines(const Run& run, const RewriteFigures& figures) {
  const auto change = [&](const auto& text_of) {
    return fmt::format("{} (was {})", text_of(figures.after), text_of(figures.before));
  };
  const auto wait = [&](double TimeStats::* figure) {
    return change([&](const Side& outcome) { return stats_cell(outcome.wait, figure); });
  };
  const auto share = [&](std::string_view kind) {
    return change([&](const Side& outcome) { return excess_text(outcome, kind, excess_share); });
  };

  std::string text;
  for (const Rewrite& rewrite : run.trace->rewrite_log->applied) {
    text += labelled_line(text.empty() ? "Cure" : "", describe(rewrite));
    for (const std::string& note : rewrite.notes) text += labelled_line("", note);
  }
  text += labelled_line("", "saves " + describe_saving(figures));
  text += labelled_line("", "wait: mean {}, p99 {}", wait(&TimeStats::mean), wait(&TimeStats::p99));
  const auto never_started = [](const Side& one) { return format_count(one.never_started); };
  if (figures.before.never_started != figures.after.never_started)
    text += labelled_line("", "jobs that never start: " + change(never_started));
  text += labelled_line("", run.fleet.pooled
                                ? "oversubscription is not known: a pooled fleet has no devices"
                                : fmt::format("oversubscribed device time: compute {}, memory {}",
                                              share("compute"), share("memory")));
  if (figures.undersized > 0)
    text += labelled_line("", "cut to less than their use: " + counted(figures.undersized, "job"));
  return text;
}

report::Section topic_section(const Run& run, const RewriteFigures& figures) {
  report::Section section{"The cure",
                          "The same jobs on the same fleet, with their requests as recorded and as "
                          "cured. A job is assumed to run no slower for its new request.",
                          {allocation_figure(figures), comparison_table(figures)}};
  for (const Rewrite& rewrite : run.trace->rewrite_log->applied) {
    section.items.emplace_back(rewrite_table(rewrite));
    if (!rewrite.rules.empty()) section.items.emplace_back(rule_table(rewrite.rules));
  }
  return section;
}

std::string topic_lines(const Run& /*run*/, const std::vector<Merged>& all) {
  std::string text;
  for (const Merged& merged : all) {
    const MergeAudit::Demand& cpu = merged.audit->demand.cpu;
    const auto cores = [](double amount) { return format_number(amount / kCore); };
    text += labelled_line("Merged", describe(merged)) +
            labelled_line("", "demand for cores: mean {} (was {}), peak {} (was {})",
                          cores(cpu.mean_after), cores(cpu.mean_before), cores(cpu.peak_after),
                          cores(cpu.peak_before));
  }
  return text;
}

report::Section topic_section(const Run& /*run*/, const std::vector<Merged>& all) {
  report::Section section{
      "Disaggregation is off",
      "Each app's CPU instances are merged into its GPU instances. CPU, memory and disk are the "
      "same on average, and the merged instances' RDMA is gone. GPUs are the same at every "
      "instant, unless instances were given their own."};
  for (const Merged& merged : all) section.items.emplace_back(demand_table(merged));
  return section;
}

}  // namespace berth
