#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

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
    table.columns.emplace_back();
    for (const GroupProfile* group : groups_)
      table.columns.push_back(group->role.empty() ? "all" : group->role);
  }

  void add(const std::string& label, const auto& cell_of) {
    table.rows.push_back({label});
    for (const GroupProfile* group : groups_) table.rows.back().push_back(cell_of(*group));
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

  report::Table table;

 private:
  std::vector<const GroupProfile*> groups_;
};

std::string mean_and_range(Resource resource, const RequestStats& stats) {
  const auto number = [&](auto amount) {
    return format_number(in_usual_unit(resource, amount), 4);
  };
  if (stats.instances.size() == 1) return number(stats.mean);
  return fmt::format("{} ({} to {})", number(stats.mean), number(stats.instances.begin()->first),
                     number(stats.instances.rbegin()->first));
}

std::string count_or_none(const Audit::ByCause& causes) {
  std::int64_t rows = 0;
  for (const auto& cause : causes) rows += cause.second;
  return rows > 0 ? format_count(rows) : "none";
}

}  // namespace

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
    overview.add(fmt::format("{} ({})", title_of(resource), usual_unit(resource)),
                 [&](const GroupProfile& group) {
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
                   return format_number(in_usual_unit(resource, group.peak_demand[resource]), 4);
                 });
  }
  return overview.table;
}

std::string describe_audit(const Audit& audit) {
  return fmt::format("{} read, {} repaired, {} left out", counted(audit.rows_read, "row"),
                     count_or_none(audit.repaired), count_or_none(audit.left_out));
}

std::string terminal_summary(const TraceAnalysis& analysis) {
  constexpr std::size_t kMaxRoles = 3;
  const GroupProfile& all = analysis.profile.all;
  std::string text =
      labelled_line("Trace", fmt::format("{}, {} long, as recorded", analysis.source,
                                         format_span(to_seconds(analysis.profile.length)))) +
      labelled_line("Audit", describe_audit(analysis.trace.audit));
  text += '\n' + to_text(overview_table(analysis.profile, kMaxRoles)) + '\n';
  if (const CommonRequest& first = all.commonest.front(); first.request != Resources{}) {
    text += labelled_line("Commonest", fmt::format("{} ({})", format_amounts(first.request),
                                                   counted(first.instances, "instance")));
  }
  std::vector<std::string> statuses;
  statuses.reserve(all.statuses.size());
  for (const auto& [status, jobs] : all.statuses)
    statuses.push_back(fmt::format("{} {}", format_count(jobs), status));
  return statuses.empty()
             ? text
             : text + labelled_line("Status", fmt::format("{}", fmt::join(statuses, ", ")));
}

}  // namespace berth
