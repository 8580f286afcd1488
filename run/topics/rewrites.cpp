// What a run's cures saved, and what they risked.
#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "experiments/charts.hpp"
#include "experiments/wording.hpp"
#include "run/topics/topics.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth {
namespace {

using Outcome = RewriteFigures::Outcome;

constexpr std::array kWaitFigures{
    std::pair("mean", &TimeStats::mean), std::pair("p50", &TimeStats::p50),
    std::pair("p90", &TimeStats::p90), std::pair("p99", &TimeStats::p99),
    std::pair("max", &TimeStats::max)};

constexpr std::array<std::string_view, 2> kExcessKinds{"compute", "memory"};

const RewriteFigures& figures_in(const Run& run) { return *run.topics.rewrite_log; }

std::optional<Excess> excess_of(const Outcome& outcome, std::string_view kind) {
  if (!outcome.oversubscription) return std::nullopt;
  return kind == "compute" ? outcome.oversubscription->compute : outcome.oversubscription->memory;
}

void add_outcome(const Summary::Key& root, const Outcome& outcome) {
  root["gpu_hours"].set(outcome.gpu_hours);
  root["peak_gpus"].set(outcome.peak_gpus);
  root["wait"].set(outcome.wait);
  root["never_started"].set(outcome.never_started);
  const std::optional<Oversubscription>& devices = outcome.oversubscription;
  root["device_hours"].set(devices ? std::optional(devices->device_hours) : std::nullopt);
  for (const std::string_view kind : kExcessKinds) {
    const std::optional<Excess> excess = excess_of(outcome, kind);
    const auto add = [&](std::string_view key, auto field) {
      root["oversubscribed"][kind][key].set(excess ? std::optional(*excess.*field) : std::nullopt);
    };
    add("share", &Excess::share);
    add("device_hours", &Excess::device_hours);
    add("episodes", &Excess::episodes);
    add("jobs", &Excess::jobs);
  }
}

void add_rules(const Summary::Key& root, std::span<const TriedRule> rules) {
  for (std::size_t at = 0; const TriedRule& rule : rules) {
    const Summary::Key key = root["rules"][at++];
    key["antecedent"].set(rule.antecedent);
    key["support"].set(rule.support);
    key["confidence"].set(rule.confidence);
    key["lift"].set(rule.lift);
    key["judged_matches"].set(rule.judged_matches);
    key["precision"].set(rule.precision);
  }
}

void add_rewrite_summary(const Run& run, Summary& summary) {
  const auto& [before, after, gpu_hours_saved, mean_gpus_saved, undersized] = figures_in(run);
  const Summary::Key root = summary["cure"];
  root["gpu_hours_saved"].set(gpu_hours_saved);
  root["gpus_saved"]["mean"].set(mean_gpus_saved);
  root["gpus_saved"]["peak"].set(before.peak_gpus - after.peak_gpus);
  const bool has_waits = before.wait.count > 0 && after.wait.count > 0;
  for (const auto& [key, figure] : kWaitFigures) {
    root["wait_change"][key].set(has_waits ? std::optional(after.wait.*figure - before.wait.*figure)
                                           : std::nullopt);
  }
  root["undersized_jobs"].set(undersized);
  add_outcome(root["before"], before);
  add_outcome(root["after"], after);
  for (const Rewrite& rewrite : run.trace->rewrite_log->applied) {
    const Summary::Key key = rewrite.workload.empty()
                                 ? root[rewrite.key]
                                 : summary["workloads"][rewrite.workload]["cure"][rewrite.key];
    key["changed"].set(rewrite.changed);
    key["unchanged"].set(Summary::Group{});
    for (const auto& [cause, jobs] : rewrite.unchanged) key["unchanged"][cause].set(jobs);
    for (const auto& [name, value] : rewrite.figures) key[name].set(value);
    for (const auto& [name, count] : rewrite.counts) key[name].set(count);
    add_rules(key, rewrite.rules);
  }
}

std::string describe(const Rewrite& rewrite) {
  return fmt::format("{}{}{} {}", rewrite.workload, rewrite.workload.empty() ? "" : ": ",
                     counted(rewrite.changed, "job"), rewrite.description);
}

std::string describe_saving(const RewriteFigures& rewrite_log) {
  return fmt::format(
      "{} GPU-hours, or {} GPUs on average; the peak is {} (was {})",
      format_number(rewrite_log.gpu_hours_saved), format_number(rewrite_log.mean_gpus_saved),
      format_number(rewrite_log.after.peak_gpus), format_number(rewrite_log.before.peak_gpus));
}

std::string wait_text(const Outcome& outcome, double TimeStats::* figure) {
  return outcome.wait.count > 0 ? format_span(outcome.wait.*figure) : "n/a";
}

std::string excess_text(const Outcome& outcome, std::string_view kind, const auto& text_of) {
  const std::optional<Excess> excess = excess_of(outcome, kind);
  return excess ? text_of(*excess) : "n/a";
}

std::string share_text(const Excess& excess) { return format_percent(excess.share); }

std::string rewrite_lines(const Run& run) {
  const RewriteFigures& rewrite_log = figures_in(run);
  const auto change = [&](const auto& text_of) {
    return fmt::format("{} (was {})", text_of(rewrite_log.after), text_of(rewrite_log.before));
  };
  const auto wait = [&](double TimeStats::* figure) {
    return change([&](const Outcome& outcome) { return wait_text(outcome, figure); });
  };
  const auto share = [&](std::string_view kind) {
    return change([&](const Outcome& outcome) { return excess_text(outcome, kind, share_text); });
  };

  std::string text;
  for (const Rewrite& rewrite : run.trace->rewrite_log->applied) {
    text += labelled_line(text.empty() ? "Cure" : "", describe(rewrite));
    for (const std::string& note : rewrite.notes) text += labelled_line("", note);
  }
  text += labelled_line("", "saves " + describe_saving(rewrite_log));
  text += labelled_line(
      "", fmt::format("wait: mean {}, p99 {}", wait(&TimeStats::mean), wait(&TimeStats::p99)));
  if (rewrite_log.before.never_started != rewrite_log.after.never_started) {
    text += labelled_line("", "jobs that never start: " + change([](const Outcome& outcome) {
                                return format_count(outcome.never_started);
                              }));
  }
  text += labelled_line("", run.fleet.pooled
                                ? "oversubscription is not known: a pooled fleet has no devices"
                                : fmt::format("oversubscribed device time: compute {}, memory {}",
                                              share("compute"), share("memory")));
  if (rewrite_log.undersized > 0)
    text +=
        labelled_line("", "cut to less than their use: " + counted(rewrite_log.undersized, "job"));
  return text;
}

report::Table comparison_table(const RewriteFigures& rewrite_log) {
  report::Table table{
      .title = "Without and with the cure",
      .caption =
          "A device is oversubscribed while the measured mean compute, or the peak memory, of the "
          "jobs on it adds up to more than it has. Shares are of the time that devices are in use.",
      .columns = {"", "Without", "With"}};
  const auto add = [&](const std::string& label, const auto& text_of) {
    table.rows.push_back({label, text_of(rewrite_log.before), text_of(rewrite_log.after)});
  };
  add("GPU-hours allocated", [](const Outcome& one) { return format_number(one.gpu_hours); });
  add("Peak GPUs allocated", [](const Outcome& one) { return format_number(one.peak_gpus); });
  for (const auto& figure : kWaitFigures) {
    add(fmt::format("Wait, {}", figure.first),
        [&](const Outcome& one) { return wait_text(one, figure.second); });
  }
  add("Jobs that never start", [](const Outcome& one) { return format_count(one.never_started); });
  for (const std::string_view kind : kExcessKinds) {
    const auto add_excess = [&](std::string_view what, const auto& text_of) {
      add(fmt::format("Oversubscribed {}: {}", kind, what),
          [&](const Outcome& one) { return excess_text(one, kind, text_of); });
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

report::Figure allocation_figure(const RewriteFigures& rewrite_log) {
  const auto end_of = [](const Outcome& one) {
    return one.timeline.empty() ? 0 : one.timeline.back().time;
  };
  const TimeAxis time(std::max(end_of(rewrite_log.before), end_of(rewrite_log.after)));
  report::LineChart chart = time.chart({"Allocated", "GPUs"});
  for (const auto& [name, outcome] :
       {std::pair("without the cure", &rewrite_log.before), {"with it", &rewrite_log.after}}) {
    report::Series series{.name = name, .colour = chart.series.size()};
    series.points.reserve(outcome->timeline.size());
    for (const Sample& sample : outcome->timeline)
      series.points.push_back(
          {time(sample.time), in_usual_unit(Resource::gpu, sample.allocated.gpu)});
    chart.series.push_back(std::move(series));
  }
  return {"cure_gpus", "GPUs allocated",
          fmt::format("The cure saves {}.", describe_saving(rewrite_log)), std::move(chart)};
}

report::Section rewrite_section(const Run& run) {
  const RewriteFigures& rewrite_log = figures_in(run);
  report::Section section{"The cure",
                          "The same jobs on the same fleet, with their requests as recorded and as "
                          "cured. A job is assumed to run no slower for its new request.",
                          {allocation_figure(rewrite_log), comparison_table(rewrite_log)}};
  for (const Rewrite& rewrite : run.trace->rewrite_log->applied) {
    section.items.emplace_back(rewrite_table(rewrite));
    if (!rewrite.rules.empty()) section.items.emplace_back(rule_table(rewrite.rules));
  }
  return section;
}

}  // namespace

Topic rewrite_topic() {
  return {[](const Run& run) { return run.topics.rewrite_log != nullptr; }, add_rewrite_summary,
          rewrite_lines, rewrite_section};
}

}  // namespace berth
