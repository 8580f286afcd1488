// A trace as it was recorded, in the terminal and as a report.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "report/axes.hpp"
#include "report/experiments/studies.hpp"
#include "report/wording.hpp"

namespace berth {
namespace {

class Overview {
 public:
  Overview(const TraceProfile& profile, std::size_t max_roles) {
    for (const GroupProfile& role : profile.roles) groups_.push_back(&role);
    std::ranges::stable_sort(groups_, std::greater(), &GroupProfile::jobs);
    groups_.resize(std::min(groups_.size(), max_roles));
    groups_.push_back(&profile.all);
    for (const GroupProfile* group : groups_)
      table.columns.push_back(group->role.empty() ? "all" : group->role);
  }

  void add(const std::string& label, const auto& cell_of) {
    add_row(table, label, groups_, [&](const GroupProfile* group) { return cell_of(*group); });
  }

  void add_count(const std::string& label, std::int64_t GroupProfile::* count) {
    if (groups_.back()->*count > 0)
      add(label, [&](const GroupProfile& group) { return format_count(group.*count); });
  }

  void add_times(const std::string& label, TimeStats GroupProfile::* stats) {
    if ((groups_.back()->*stats).count == 0) return;
    add(label + ": jobs",
        [&](const GroupProfile& group) { return format_count((group.*stats).count); });
    add("  zero", [&](const GroupProfile& group) {
      return (group.*stats).count > 0 ? format_percent((group.*stats).zero_share) : "n/a";
    });
    for (std::size_t index = 0; index < stats_columns().size(); ++index) {
      add("  " + stats_columns()[index],
          [&](const GroupProfile& group) { return stats_cells(group.*stats)[index]; });
    }
  }

  report::Table table{.title = "By role", .columns = {""}};

 private:
  std::vector<const GroupProfile*> groups_;
};

std::string mean_and_range(Resource resource, const RequestStats& stats) {
  const std::string mean = amount_text(resource, stats.mean);
  return stats.instances.size() == 1
             ? mean
             : fmt::format("{} ({} to {})", mean,
                           amount_text(resource, stats.instances.begin()->first),
                           amount_text(resource, stats.instances.rbegin()->first));
}

std::string count_or_none(const Audit::ByCause& causes) {
  std::int64_t rows = 0;
  for (const auto& cause : causes) rows += cause.second;
  return rows > 0 ? format_count(rows) : "none";
}

// A column for each of up to `max_roles` of the largest roles, and one for all jobs. Leaves out
// the rows that the trace has nothing for.
report::Table overview_table(const TraceProfile& profile, std::size_t max_roles) {
  const GroupProfile& all = profile.all;
  Overview overview(profile, max_roles);
  overview.add_count("jobs", &GroupProfile::jobs);
  if (all.instances != all.jobs) overview.add_count("instances", &GroupProfile::instances);
  overview.add_count("preexisting", &GroupProfile::preexisting);
  overview.add_count("never ended", &GroupProfile::never_ended);
  overview.add_count("apps", &GroupProfile::apps);
  overview.add_count("users", &GroupProfile::users);
  for (const Resource resource : kResources) {
    if (all.requests[resource].mean == 0) continue;
    overview.add(title_with_unit(resource), [&](const GroupProfile& group) {
      return mean_and_range(resource, group.requests[resource]);
    });
  }
  if (all.uncapped_share() < 1)
    overview.add("no density cap",
                 [](const GroupProfile& group) { return format_percent(group.uncapped_share()); });
  overview.add_times("wait", &GroupProfile::wait);
  overview.add_times("runtime", &GroupProfile::runtime);
  if (all.peak_running)
    overview.add("peak running", [](const GroupProfile& group) {
      return format_count(group.peak_running.value_or(0));
    });
  for (const Resource resource : {Resource::cpu, Resource::gpu}) {
    if (all.peak_demand[resource] == 0) continue;
    overview.add(fmt::format("peak demand ({})", usual_unit(resource)),
                 [&](const GroupProfile& group) {
                   return amount_text(resource, group.peak_demand[resource]);
                 });
  }
  return overview.table;
}

constexpr std::size_t kMaxCurves = 6;

std::vector<report::Headline> headlines(const TraceProfile& profile) {
  const GroupProfile& all = profile.all;
  std::vector<report::Headline> tiles{
      {"Jobs", format_count(all.jobs), "over " + format_span(to_seconds(profile.length))}};
  if (all.wait.count > 0) {
    tiles.push_back({"Mean wait", format_span(all.wait.mean),
                     fmt::format("{} zero, p99 {}", format_percent(all.wait.zero_share),
                                 format_span(all.wait.p99))});
  }
  if (all.runtime.count > 0)
    tiles.push_back(
        {"Median runtime", format_span(all.runtime.p50), "mean " + format_span(all.runtime.mean)});
  if (all.peak_running)
    tiles.push_back({"Peak concurrency", format_count(*all.peak_running), "jobs running"});
  if (all.peak_demand.gpu > 0) {
    tiles.push_back({"Peak demand",
                     format_number(in_usual_unit(Resource::gpu, all.peak_demand.gpu)),
                     "GPUs, running or waiting"});
  }
  return tiles;
}

// Adds nothing if the trace lacks the measure.
void add_cdf(report::Section& section, const Workload& workload, std::span<const NamedGroup> groups,
             Measure measure, const std::string& name, report::Figure figure) {
  report::LineChart chart = cdf_chart(name);
  for (std::size_t index = 0; index < std::min(groups.size(), kMaxCurves + 1); ++index) {
    const StepCurve counts =
        cumulative_counts(Lifecycles(workload).sample(groups[index].jobs, measure));
    if (!counts.empty()) chart.series.push_back({groups[index].name, cdf_points(counts), index});
  }
  if (chart.series.empty()) return;
  if (groups.size() > kMaxCurves + 1) {
    figure.caption =
        fmt::format("The first {} of {}; summary.json has all.", kMaxCurves + 1, groups.size());
  }
  figure.chart = std::move(chart);
  section.items.emplace_back(std::move(figure));
}

report::Section time_section(const TraceAnalysis& analysis) {
  const Workload& workload = analysis.trace.workload;
  report::Section section{"Delay, runtime and concurrency",
                          "Preexisting jobs count towards concurrency alone."};
  const auto add_cdfs = [&](const std::vector<NamedGroup>& groups, const std::string& id,
                            const std::string& by) {
    add_cdf(section, workload, groups, wait_of, "Scheduling delay",
            {"delay" + id, "Scheduling delay" + by});
    add_cdf(section, workload, groups, runtime_of, "Runtime", {"runtime" + id, "Runtime" + by});
  };
  const std::vector<NamedGroup> roles = roles_to_draw(workload, kMaxCurves);
  add_cdfs(roles, "_cdf", "");
  add_cdfs(group_by_gpu_request(workload), "_by_gpu_request", " by GPU request");
  add_cdfs(group_by_gpu_model(workload), "_by_gpu_model", " by GPU model");

  const TimeAxis time(analysis.profile.length);
  report::LineChart running = time.chart({"Running", "jobs"});
  for (const NamedGroup& role : roles) {
    running.series.push_back({role.name, time.points(Lifecycles(workload).concurrency(role.jobs)),
                              running.series.size()});
  }
  section.items.emplace_back(report::Figure{"concurrency", "Concurrency", "", std::move(running),
                                            "The trace records no start times"});
  return section;
}

using Counts = std::vector<std::pair<std::string, std::int64_t>>;

report::BarChart bars(const std::string& category, const std::string& unit, const Counts& counts) {
  report::BarChart chart{.value = {"Count", unit}, .category_label = category, .series = {{}}};
  for (const auto& [name, count] : counts) {
    chart.categories.push_back(name);
    chart.series[0].values.push_back(static_cast<double>(count));
  }
  return chart;
}

report::Section arrival_section(const TraceAnalysis& analysis) {
  constexpr std::array kWeekdays{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                 "Friday", "Saturday", "Sunday"};
  const TraceProfile& profile = analysis.profile;
  const bool is_dated = analysis.trace.origin.has_value();
  report::LineChart hours{{.label = "Time of day", .unit = "h", .max = 24},
                          {"Arrivals", "jobs"},
                          report::Curve::stacked,
                          {{}}};
  for (double hour = 0; const std::int64_t jobs : profile.arrivals_by_hour)
    hours.series[0].points.push_back({hour++, static_cast<double>(jobs)});
  Counts days;
  for (const std::int64_t jobs : profile.arrivals_by_weekday) {
    days.emplace_back(is_dated ? kWeekdays[days.size()] : fmt::format("day {}", days.size() + 1),
                      jobs);
  }
  return {"Arrivals",
          is_dated ? "" : "The trace has no dates, so hours and days count from its time 0.",
          {report::Figure{"arrivals_by_hour", "Arrivals by hour", "", std::move(hours)},
           report::Figure{"arrivals_by_weekday", "Arrivals by weekday", "",
                          bars("Day", "jobs", days)}}};
}

report::Figure request_cdf(const TraceProfile& profile, Resource resource) {
  const std::string name = fmt::format("Request for {}", title_of(resource));
  report::LineChart chart{{name, std::string(usual_unit(resource)), report::Scale::log},
                          {.label = "Share of instances", .unit = "%", .max = 100}};
  const auto add_curve = [&](const GroupProfile& group) {
    report::Series series{group.role.empty() ? "All jobs" : group.role, {}, chart.series.size()};
    for (std::int64_t so_far = 0;
         const auto& [amount, instances] : group.requests[resource].instances) {
      so_far += instances;
      series.points.push_back(
          {in_usual_unit(resource, amount),
           100 * static_cast<double>(so_far) / static_cast<double>(group.instances)});
    }
    chart.series.push_back(std::move(series));
  };
  if (profile.roles.size() <= kMaxCurves) std::ranges::for_each(profile.roles, add_curve);
  if (chart.series.size() != 1) add_curve(profile.all);
  return {fmt::format("request_{}", name_of(resource)), name, "", std::move(chart)};
}

report::Table commonest_table(const GroupProfile& all, std::span<const Resource> asked) {
  report::Table table{.title = "Commonest requests"};
  for (const Resource resource : asked) {
    if (resource == Resource::disk) continue;
    add_column(table, title_with_unit(resource), all.commonest, [&](const CommonRequest& one) {
      return amount_text(resource, one.request[resource]);
    });
  }
  add_column(table, "Instances", all.commonest,
             [](const CommonRequest& one) { return format_count(one.instances); });
  add_column(table, "Share", all.commonest, [&](const CommonRequest& one) {
    return format_percent(static_cast<double>(one.instances) / static_cast<double>(all.instances));
  });
  return table;
}

report::Table correlation_table(const GroupProfile& all, std::span<const Resource> asked) {
  report::Table table{.title = "Correlation between requests",
                      .caption = "Pearson's coefficient, over instances.",
                      .columns = {""}};
  for (const Resource resource : asked) {
    table.columns.emplace_back(title_of(resource));
    add_row(table, table.columns.back(), asked,
            [&](Resource other) { return coefficient_text(all.correlation[resource][other]); });
  }
  return table;
}

report::Section request_section(const TraceProfile& profile) {
  report::Section section{
      "Requests and outcomes",
      "Requests are those of one instance, or of a whole job where the trace gives only totals."};
  std::vector<Resource> asked;
  std::ranges::copy_if(kResources, std::back_inserter(asked),
                       [&](Resource resource) { return profile.all.requests[resource].mean > 0; });
  for (const Resource resource : asked) section.items.emplace_back(request_cdf(profile, resource));
  if (profile.all.uncapped_share() < 1) {
    Counts caps;
    for (const auto& [cap, instances] : profile.all.density_caps)
      caps.emplace_back(cap_name(cap), instances);
    section.items.emplace_back(report::Figure{"density_caps", "Density caps", "",
                                              bars("Most on a node", "instances", caps)});
  }
  Counts statuses(profile.all.statuses.begin(), profile.all.statuses.end());
  std::ranges::stable_sort(statuses, std::greater(), &Counts::value_type::second);
  section.items.emplace_back(report::Figure{"status", "Exit status", "",
                                            bars("Status", "jobs", statuses),
                                            "The trace records no status"});
  if (!asked.empty()) section.items.emplace_back(commonest_table(profile.all, asked));
  if (asked.size() > 1) section.items.emplace_back(correlation_table(profile.all, asked));
  return section;
}

}  // namespace

std::string describe_audit(const Audit& audit) {
  return fmt::format("{} read, {} repaired, {} left out", counted(audit.rows_read, "row"),
                     count_or_none(audit.repaired), count_or_none(audit.left_out));
}

std::string terminal_summary(const TraceAnalysis& analysis) {
  constexpr std::size_t kMaxRoles = 3;
  const GroupProfile& all = analysis.profile.all;
  std::string text = labelled_line("Trace", "{}, {} long, as recorded", analysis.source,
                                   format_span(to_seconds(analysis.profile.length))) +
                     labelled_line("Audit", describe_audit(analysis.trace.audit));
  text += '\n' + to_text(overview_table(analysis.profile, kMaxRoles)) + '\n';
  if (const CommonRequest& first = all.commonest.front(); first.request != Resources{}) {
    text += labelled_line("Commonest", "{} ({})", format_amounts(first.request),
                          counted(first.instances, "instance"));
  }
  const auto count_of = [](const auto& one) { return format_count(one.second) + ' ' + one.first; };
  if (!all.statuses.empty())
    text += labelled_line("Status", listed(texts_of(all.statuses, count_of)));
  return text;
}

report::Page analysis_report(const TraceAnalysis& analysis) {
  return {
      .title = analysis.source + ", as recorded",
      .subtitle = describe_audit(analysis.trace.audit),
      .caveats = caveats_if_synthetic(analysis.trace.synthetic),
      .headlines = headlines(analysis.profile),
      .sections = {time_section(analysis), arrival_section(analysis),
                   request_section(analysis.profile),
                   with_warnings({"Details", "", {overview_table(analysis.profile, kMaxCurves)}},
                                 analysis.trace.warnings)},
      .footer = footer()};
}

}  // namespace berth
