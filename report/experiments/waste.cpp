// A trace's waste in the terminal and as a report, which share their tables.
#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "report/experiments/studies.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

using Value = std::optional<double>;

constexpr std::size_t kMaxModels = 12;

std::string percent_text(Value value) { return value ? fmt::format("{:.1f}%", *value) : "n/a"; }
std::string part_text(auto part, auto whole) { return share_text(ratio_of(part, whole)); }

std::vector<NamedWaste> named_buckets(const Waste& waste) {
  std::vector<NamedWaste> buckets(kUtilBuckets.size());
  for (std::size_t at = 0; at < buckets.size(); ++at)
    buckets[at] = {fmt::format("{}%", kUtilBuckets[at].name), waste.buckets[at]};
  buckets.back().name = fmt::format("{}%+", kUtilBuckets.back().from);
  return buckets;
}

// A row for each of `rows`, filled a column at a time.
class Columns {
 public:
  Columns(std::string heading, std::span<const NamedWaste> rows) : rows_(rows) {
    add_column(table, std::move(heading), rows, &NamedWaste::name);
    add("instances", [](const WasteSums& sums) { return format_count(sums.instances); });
  }

  void add(std::string heading, const std::function<std::string(const WasteSums&)>& cell_of) {
    add_column(table, std::move(heading), rows_, [&](auto& row) { return cell_of(row.sums); });
  }

  report::Table table;

 private:
  std::span<const NamedWaste> rows_;
};

report::Table bucket_table(const Waste& waste) {
  const WasteSums& all = waste.all;
  const std::vector<NamedWaste> buckets = named_buckets(waste);
  Columns columns("util", buckets);
  columns.add("share", [&](auto& sums) { return part_text(sums.instances, all.measured); });
  if (all.with_memory > 0) {
    columns.add("mean GiB", [](auto& sums) { return number_text(sums.mean_memory()); });
    columns.add("held GiB", [](auto& sums) { return number_text(sums.memory); });
    columns.add("wasted", [](auto& sums) { return share_text(sums.memory_wasted()); });
    columns.add("of all waste",
                [&](auto& sums) { return part_text(sums.wasted_memory, all.wasted_memory); });
  }
  if (all.timed > 0) {
    columns.add("by time", [&](auto& sums) {
      return part_text(sums.wasted_memory_hours, all.wasted_memory_hours);
    });
  }
  columns.table.title = "By utilisation";
  return columns.table;
}

report::Table use_table(std::string heading, std::span<const NamedWaste> rows,
                        const WasteStudy& study) {
  const WasteSums& all = study.waste.all;
  Columns columns(std::move(heading), rows);
  if (all.with_request > 0)
    columns.add("requested", [](auto& sums) { return percent_text(sums.mean_requested()); });
  columns.add("used", [](auto& sums) { return percent_text(sums.mean_util()); });
  if (all.with_memory > 0)
    columns.add("mean GiB", [](auto& sums) { return number_text(sums.mean_memory()); });
  if (all.gpu_hours > 0) {
    columns.add("idle", [](auto& sums) { return share_text(sums.idle_share()); });
    columns.add("idle GPU-h", [](auto& sums) { return number_text(sums.idle_gpu_hours); });
    columns.add("share",
                [&](auto& sums) { return part_text(sums.idle_gpu_hours, all.idle_gpu_hours); });
    columns.add("cost",
                [&](auto& sums) { return number_text(sums.idle_gpu_hours * study.cost.price); });
  } else if (all.with_memory > 0) {
    columns.add("wasted GiB", [](auto& sums) { return number_text(sums.wasted_memory); });
  }
  return columns.table;
}

report::Table model_table(const WasteStudy& study) {
  report::Table table = use_table("GPU model", at_most(kMaxModels, study.waste.models), study);
  table.title = "By GPU model";
  if (study.waste.models.size() > kMaxModels)
    table.caption = fmt::format("summary.json has all {} models.", study.waste.models.size());
  return table;
}

struct Ranking {
  std::string noun;
  const std::vector<NamedWaste>* all;
};

std::vector<Ranking> rankings_of(const WasteStudy& study) {
  std::vector<Ranking> rankings{
      {"user", &study.waste.users},
      {study.source.groups_are_teams ? "team" : "group", &study.waste.groups}};
  std::erase_if(rankings, [&](const Ranking& one) { return study.worst(*one.all).empty(); });
  return rankings;
}

report::Table ranking_table(const Ranking& ranking, const WasteStudy& study) {
  const std::span<const NamedWaste> worst = study.worst(*ranking.all);
  report::Table table = use_table(fmt::format("{} ({} of {})", ranking.noun, worst.size(),
                                              format_count(std::ssize(*ranking.all))),
                                  worst, study);
  table.title = fmt::format("The {}s that waste most", ranking.noun);
  return table;
}

std::string in_unit(PublishedFigure::Unit unit, Value value) {
  using enum PublishedFigure::Unit;
  if (!value) return "n/a";
  if (unit == PublishedFigure::Unit::share) return format_percent(*value);
  if (unit == count) return format_number(*value);
  if (unit == gib) return fmt::format("{:.2f} GiB", *value);
  return fmt::format("{:.1f}{}", *value, unit == points ? " points" : "%");
}

report::Table published_table(const WasteStudy& study, bool headlines) {
  report::Table table{.title = headlines ? "Overall" : "By utilisation and GPU model",
                      .columns = {"", study.source.synthetic ? "synthetic" : "ours", "published"}};
  for (const PublishedFigure& figure : published_figures(study)) {
    if (figure.is_headline != headlines) continue;
    table.rows.push_back(
        {figure.label, in_unit(figure.unit, figure.ours), in_unit(figure.unit, figure.published)});
  }
  return table;
}

constexpr std::string_view kPublishedNote =
    "The input has as many rows as the real PAI sensor table. The published figures are those of "
    "affinode's case study of that table.";

std::string describe_util(const Waste& waste) {
  return fmt::format("mean {}, median {}; {} of instances at 0%, {} under 10%",
                     percent_text(waste.all.mean_util()), percent_text(waste.median_util),
                     share_text(waste.share_in_first(1)), share_text(waste.share_in_first(3)));
}

std::string describe_memory(const WasteStudy& study) {
  const WasteSums& all = study.waste.all;
  if (all.with_memory == 0) return "not measured in this trace";
  const std::string plain =
      fmt::format("{} of the {}GPU memory held is wasted", share_text(all.memory_wasted()),
                  study.source.memory_is_peak ? "peak " : "");
  if (all.timed == 0) return plain + "; durations are not known";
  return fmt::format("{}; {} of memory-time, over {}", plain, share_text(all.memory_time_wasted()),
                     counted(all.timed, "instance"));
}

std::string describe_requests(const Waste& waste) {
  const WasteSums& all = waste.all;
  if (all.with_request == 0) return "not known";
  return fmt::format("{} of instances use less than they ask for: {} of a GPU against {}",
                     share_text(all.over_requested()), percent_text(all.mean_used()),
                     percent_text(all.mean_requested()));
}

std::string describe_gap(const Waste& waste) {
  return fmt::format("the gap is {} points on average, with a median of {}",
                     number_text(waste.all.mean_gap()), number_text(waste.median_gap));
}

std::string describe_price(const WasteCost& cost) {
  return fmt::format("at {}{} for a GPU-hour", cost.is_assumed ? "an assumed " : "",
                     format_number(cost.price, 6));
}

std::string describe_idle(const WasteStudy& study) {
  const WasteSums& all = study.waste.all;
  return fmt::format("{} of the {} GPU-hours requested are idle ({}), and cost {}",
                     number_text(all.idle_gpu_hours), number_text(all.gpu_hours),
                     share_text(all.idle_share()), number_text(study.cost.idle));
}

std::string describe_year(const WasteCost& cost) {
  if (!cost.fleet_year) return "not known without requests and durations";
  return fmt::format("at that share, a fully allocated fleet of {} wastes {} a year",
                     counted(cost.fleet_gpus, "GPU"), number_text(cost.fleet_year));
}

using SumsMeasure = std::function<double(const WasteSums&)>;

report::BarChart bars(report::Axis value, std::string label, std::span<const NamedWaste> rows,
                      const std::vector<std::pair<std::string, SumsMeasure>>& measures) {
  report::BarChart chart{std::move(value), std::move(label), texts_of(rows, &NamedWaste::name)};
  for (const auto& [name, measure] : measures) {
    report::BarSeries series{.name = name, .colour = chart.series.size()};
    for (const NamedWaste& row : rows) series.values.push_back(measure(row.sums));
    chart.series.push_back(std::move(series));
  }
  return chart;
}

report::Section bucket_section(const WasteStudy& study) {
  const WasteSums& all = study.waste.all;
  const std::vector<NamedWaste> buckets = named_buckets(study.waste);
  const auto per = [](auto part, auto whole) { return ratio_of(part, whole).value_or(0); };
  report::Section section{
      "Utilisation and memory",
      fmt::format("An instance is {}, and 100% is one GPU kept busy. A bucket includes its lower "
                  "edge. Wasted memory is the {} GPU memory times the idle share of {}.",
                  study.source.instance_is, study.source.memory_is_peak ? "peak" : "mean",
                  study.source.format == "pai" ? "one GPU" : "its GPUs")};
  const auto add = [&](const char* id, const char* title, std::string caption, report::Axis value,
                       const std::vector<std::pair<std::string, SumsMeasure>>& measures) {
    section.items.emplace_back(report::Figure{
        id, title, std::move(caption), bars(std::move(value), "Utilisation", buckets, measures)});
  };
  add("utilisation", "Instances by utilisation", "Utilisation: " + describe_util(study.waste) + '.',
      {"Instances", "%"},
      {{"", [&](auto& sums) { return 100 * per(sums.instances, all.measured); }}});
  if (all.with_memory > 0) {
    add("memory_held", "GPU memory of an instance", describe_memory(study) + '.',
        {"Mean memory", "GiB"},
        {{"used",
          [&](auto& sums) { return per(sums.memory - sums.wasted_memory, sums.with_memory); }},
         {"wasted", [&](auto& sums) { return per(sums.wasted_memory, sums.with_memory); }}});
  }
  if (all.timed > 0) {
    add("waste_share", "Where the waste is", "Each bucket's share of all wasted memory-time.",
        {"Wasted memory-time", "%"},
        {{"", [&](auto& sums) {
            return 100 * per(sums.wasted_memory_hours, all.wasted_memory_hours);
          }}});
  }
  report::Table table = bucket_table(study.waste);
  if (all.timed > 0) table.caption = "By time is the share of all waste, weighted by duration.";
  section.items.emplace_back(std::move(table));
  return section;
}

report::Section requested_section(const WasteStudy& study) {
  report::Section section{"Requested against used", "Requests: " + describe_requests(study.waste)};
  if (study.waste.all.with_request > 0) {
    section.introduction += "; " + describe_gap(study.waste);
    const auto used = [](const WasteSums& sums) { return sums.mean_used().value_or(0); };
    const auto unused = [](const WasteSums& sums) {
      return std::max(0.0, sums.mean_gap().value_or(0));
    };
    section.items.emplace_back(report::Figure{
        "requested_and_used", "By GPU model", "Means of the instances with a request.",
        bars({"Request", "% of a GPU"}, "GPU model", at_most(kMaxModels, study.waste.models),
             {{"used", used}, {"requested and not used", unused}})});
  }
  section.introduction += '.';
  section.items.emplace_back(model_table(study));
  return section;
}

report::Section cost_section(const WasteStudy& study) {
  const WasteCost& cost = study.cost;
  report::Section section{
      "Cost, and who wastes most",
      fmt::format("Priced {}: {}{}.", describe_price(cost),
                  cost.idle ? describe_idle(study) + "; " : "", describe_year(cost))};
  const std::vector<Ranking> rankings = rankings_of(study);
  for (const Ranking& ranking : rankings) {
    if (!cost.idle) break;
    section.items.emplace_back(report::Figure{
        ranking.noun + 's', "GPU-hours requested, by " + ranking.noun, "",
        bars({"Requested", "GPU-hours"}, ranking.noun, study.worst(*ranking.all),
             {{"used", [](auto& sums) { return sums.gpu_hours - sums.idle_gpu_hours; }},
              {"idle", [](auto& sums) { return sums.idle_gpu_hours; }}})});
  }
  for (const Ranking& ranking : rankings) section.items.emplace_back(ranking_table(ranking, study));
  return section;
}

}  // namespace

std::string terminal_summary(const WasteStudy& study) {
  const Waste& waste = study.waste;
  std::string text = labelled_line("Trace", study.name) +
                     labelled_line("Audit", describe_audit(study.source.audit)) +
                     labelled_line("Instances", "{}, each {}", format_count(waste.all.instances),
                                   study.source.instance_is) +
                     labelled_line("GPU use", describe_util(waste)) +
                     labelled_line("Memory", describe_memory(study)) +
                     labelled_line("Requests", describe_requests(waste));
  if (waste.all.with_request > 0) text += labelled_line("", describe_gap(waste));
  text += labelled_line("Cost", describe_price(study.cost) + " (--price):");
  if (study.cost.idle) text += labelled_line("", describe_idle(study));
  text += labelled_line("", describe_year(study.cost));
  text += '\n' + to_text(bucket_table(waste)) + '\n' + to_text(model_table(study)) + '\n';
  for (const Ranking& ranking : rankings_of(study))
    text += to_text(ranking_table(ranking, study)) + '\n';
  if (const report::Table table = published_table(study, true); !table.rows.empty())
    text += fmt::format("{}{}\n\n", to_text(table), kPublishedNote);
  return text;
}

report::Page waste_report(const WasteStudy& study) {
  const Waste& waste = study.waste;
  report::Page page{
      .title = "Wasted GPUs",
      .subtitle = fmt::format("{}; {}", study.name, counted(waste.all.instances, "instance")),
      .caveats = caveats_if_synthetic(study.source.synthetic),
      .headlines = {{"GPU-time idle", share_text(waste.all.idle_share()), "of the hours requested"},
                    {"Mean utilisation", percent_text(waste.all.mean_util()),
                     "of instances; median " + percent_text(waste.median_util)},
                    {"Under 10%", share_text(waste.share_in_first(3)), "of instances"},
                    {"Memory-time wasted", share_text(waste.all.memory_time_wasted()),
                     "weighted by duration"},
                    {"Over-requested", share_text(waste.all.over_requested()), "of instances"},
                    {"Idle cost", number_text(study.cost.idle), describe_price(study.cost)}},
      .sections = {bucket_section(study), requested_section(study), cost_section(study)},
      .footer = footer()};
  if (const report::Table table = published_table(study, true); !table.rows.empty()) {
    page.sections.push_back({"Beside the published figures",
                             std::string(kPublishedNote),
                             {table, published_table(study, false)}});
  }
  page.sections.push_back(with_warnings({"The input", describe_audit(study.source.audit) + '.'},
                                        study.source.warnings));
  return page;
}

}  // namespace berth
