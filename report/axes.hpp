// Turns the curves of analysis/ into those of report/, with the same axes in every report.
#pragma once

#include <string>
#include <vector>

#include "analysis/lifecycle.hpp"
#include "report/charts/page.hpp"

namespace berth {

// An axis of time since the start of the trace, in the unit that suits its length.
class TimeAxis {
 public:
  explicit TimeAxis(Time length);

  double operator()(Time time) const {
    return static_cast<double>(time) / static_cast<double>(unit_);
  }
  std::vector<report::Point> points(const StepCurve& curve) const;

  std::vector<report::Point> points(const std::vector<Sample>& timeline,
                                    const auto& value_of) const {
    std::vector<report::Point> all;
    all.reserve(timeline.size());
    for (const Sample& sample : timeline)
      all.push_back({(*this)(sample.time), static_cast<double>(value_of(sample))});
    return all;
  }

  // Of one curve, `per_unit` of whose values make one of the axis's unit.
  report::LineChart chart(report::Axis y, const StepCurve& curve, double per_unit = 1) const;

  // With no series yet.
  report::LineChart chart(report::Axis y, report::Curve curve = report::Curve::steps) const;

 private:
  Time unit_ = kSecond;
  std::string name_ = "s";
};

// A chart for CDFs of spans of time, on a log axis, with no series yet.
report::LineChart cdf_chart(std::string label);

// From the result of cumulative_counts().
std::vector<report::Point> cdf_points(const StepCurve& counts);

// The groups to draw apart: the `most` largest roles, after all jobs together if those leave any
// out.
std::vector<NamedGroup> roles_to_draw(const Workload& workload, std::size_t most);

}  // namespace berth
