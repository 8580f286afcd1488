#include "report/axes.hpp"

#include <algorithm>
#include <utility>

namespace berth {

TimeAxis::TimeAxis(Time length) {
  constexpr Time kFewestUnits = 3;
  for (const auto& [unit, name] :
       {std::pair(kMinute, "minutes"), {kHour, "hours"}, {kDay, "days"}}) {
    if (length < kFewestUnits * unit) break;
    unit_ = unit;
    name_ = name;
  }
}

std::vector<report::Point> TimeAxis::points(const StepCurve& curve) const {
  std::vector<report::Point> points;
  points.reserve(curve.size());
  for (const auto& [time, value] : curve)
    points.push_back({(*this)(time), static_cast<double>(value)});
  return points;
}

report::LineChart TimeAxis::chart(report::Axis y, report::Curve curve) const {
  return {{"Time", name_}, std::move(y), curve};
}

report::LineChart TimeAxis::chart(report::Axis y, const StepCurve& curve, double per_unit) const {
  report::LineChart one = chart(std::move(y));
  one.series.push_back({"", points(curve)});
  for (report::Point& point : one.series.back().points) point.y /= per_unit;
  return one;
}

report::LineChart cdf_chart(std::string label) {
  return {{std::move(label), "s", report::Scale::log},
          {.label = "Share of jobs", .unit = "%", .max = 100}};
}

std::vector<report::Point> cdf_points(const StepCurve& counts) {
  std::vector<report::Point> points;
  points.reserve(counts.size());
  for (const auto& [time, count] : counts) {
    points.push_back({to_seconds(time),
                      100 * static_cast<double>(count) / static_cast<double>(counts.back().value)});
  }
  return points;
}

std::vector<NamedGroup> roles_to_draw(const Workload& workload, std::size_t most) {
  std::vector<NamedGroup> groups;
  for (JobGroup& group : group_by_role(workload))
    groups.push_back(
        {group.role ? workload.roles[*group.role] : "All jobs", std::move(group.jobs)});
  std::ranges::stable_sort(groups, std::greater(),
                           [](const NamedGroup& group) { return group.jobs.size(); });
  // All jobs together come first. They stay unless the roles that are drawn cover them.
  const std::size_t all = groups.front().jobs.size();
  groups.resize(std::min(groups.size(), most + 1));
  std::size_t covered = 0;
  for (const NamedGroup& role : std::span(groups).subspan(1)) covered += role.jobs.size();
  if (covered == all) groups.erase(groups.begin());
  return groups;
}

}  // namespace berth
