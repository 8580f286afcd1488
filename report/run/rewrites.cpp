// What a run's request rewrites saved, and what they risked.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/axes.hpp"
#include "report/run/topics.hpp"
#include "report/wording.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth {
namespace {

using RewriteOutcome = RewriteFigures::Outcome;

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

std::string excess_text(const RewriteOutcome& outcome, std::string_view kind, const auto& text_of) {
  const std::optional<Excess> excess = outcome.excess(kind);
  return excess ? text_of(*excess) : "n/a";
}

std::string share_text(const Excess& excess) { return format_percent(excess.share); }

report::Table comparison_table(const RewriteFigures& figures) {
  report::Table table{
      .title = "Without and with the cure",
      .caption =
          "A device is oversubscribed while the measured mean compute, or the peak memory, of the "
          "jobs on it adds up to more than it has. Shares are of the time that devices are in use.",
      .columns = {"", "Without", "With"}};
  const auto add = [&](const std::string& label, const auto& text_of) {
    table.rows.push_back({label, text_of(figures.before), text_of(figures.after)});
  };
  add("GPU-hours allocated",
      [](const RewriteOutcome& one) { return format_number(one.gpu_hours); });
  add("Peak GPUs allocated",
      [](const RewriteOutcome& one) { return format_number(one.peak_gpus); });
  for (const auto& figure : kWaitFigures) {
    add(fmt::format("Wait, {}", figure.first),
        [&](const RewriteOutcome& one) { return stats_cell(one.wait, figure.second); });
  }
  add("Jobs that never start",
      [](const RewriteOutcome& one) { return format_count(one.never_started); });
  for (const std::string_view kind : kExcessKinds) {
    const auto add_excess = [&](std::string_view what, const auto& text_of) {
      add(fmt::format("Oversubscribed {}: {}", kind, what),
          [&](const RewriteOutcome& one) { return excess_text(one, kind, text_of); });
    };
    add_excess("share", share_text);
    add_excess("episodes", [](const Excess& excess) { return format_count(excess.episodes); });
    add_excess("jobs", [](const Excess& excess) { return format_count(excess.jobs); });
  }
  return table;
}

report::Table rewrite_table(const Rewrite& rewrite) {
  report::Table table{.title = describe(rewrite),
                      .caption = fmt::format("{}", fmt::join(rewrite.notes, "; ")),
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
                          format_count(rule.judged_matches),
                          rule.precision ? format_percent(*rule.precision) : "n/a"});
  }
  return table;
}

report::Figure allocation_figure(const RewriteFigures& figures) {
  const auto end_of = [](const RewriteOutcome& one) {
    return one.timeline.empty() ? 0 : one.timeline.back().time;
  };
  const TimeAxis time(std::max(end_of(figures.before), end_of(figures.after)));
  report::LineChart chart = time.chart({"Allocated", "GPUs"});
  for (const auto& [name, outcome] :
       {std::pair("without the cure", &figures.before), {"with it", &figures.after}}) {
    report::Series series{.name = name, .colour = chart.series.size()};
    series.points.reserve(outcome->timeline.size());
    for (const Sample& sample : outcome->timeline)
      series.points.push_back(
          {time(sample.time), in_usual_unit(Resource::gpu, sample.allocated.gpu)});
    chart.series.push_back(std::move(series));
  }
  return {"cure_gpus", "GPUs allocated",
          fmt::format("The cure saves {}.", describe_saving(figures)), std::move(chart)};
}

}  // namespace

std::string topic_lines(const Run& run, const RewriteFigures& figures) {
  const auto change = [&](const auto& text_of) {
    return fmt::format("{} (was {})", text_of(figures.after), text_of(figures.before));
  };
  const auto wait = [&](double TimeStats::* figure) {
    return change([&](const RewriteOutcome& outcome) { return stats_cell(outcome.wait, figure); });
  };
  const auto share = [&](std::string_view kind) {
    return change(
        [&](const RewriteOutcome& outcome) { return excess_text(outcome, kind, share_text); });
  };

  std::string text;
  for (const Rewrite& rewrite : run.trace->rewrite_log->applied) {
    text += labelled_line(text.empty() ? "Cure" : "", describe(rewrite));
    for (const std::string& note : rewrite.notes) text += labelled_line("", note);
  }
  text += labelled_line("", "saves " + describe_saving(figures));
  text += labelled_line(
      "", fmt::format("wait: mean {}, p99 {}", wait(&TimeStats::mean), wait(&TimeStats::p99)));
  if (figures.before.never_started != figures.after.never_started) {
    text += labelled_line("", "jobs that never start: " + change([](const RewriteOutcome& outcome) {
                                return format_count(outcome.never_started);
                              }));
  }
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

}  // namespace berth
