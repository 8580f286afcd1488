#include "report/charts/chart.hpp"

#include <cmath>
#include <stdexcept>

#include <gmock/gmock.h>

namespace berth::report {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Intervals, ALineKeepsItsMarginsAndItsAxisHoldsThem) {
  LineChart chart{{"x"},
                  {.label = "y", .from_zero = false},
                  Curve::lines,
                  {{.name = "a", .points = {{1, 95}, {2, 96}}, .margins = {std::nan(""), 4}}}};
  const Drawing drawing = draw(chart, "f");
  EXPECT_EQ(drawing.csv, "Series,x,y,Margin\na,1,95,\na,2,96,4\n");
  EXPECT_THAT(drawing.marks, HasSubstr(">92<"));
  EXPECT_THAT(drawing.marks, HasSubstr(">100<"));
  EXPECT_THAT(drawing.marks, Not(HasSubstr(">0<")));

  chart.series[0].margins.clear();
  EXPECT_EQ(draw(chart, "f").csv, "Series,x,y\na,1,95\na,2,96\n");
}

TEST(Intervals, ADotChartHasARowForEachCategory) {
  const double none = std::nan("");
  DotChart chart{{"Wait", "s"}, "Trace", {"<a>", "b"}, {{"fifo", {5, none}, {2, none}}}};
  const Drawing drawing = draw(chart);
  EXPECT_EQ(drawing.csv, "Trace,Series,Wait (s),Margin\n<a>,fifo,5,2\nb,fifo,,\n");
  EXPECT_THAT(drawing.marks, HasSubstr("&lt;a&gt;"));
  EXPECT_THAT(drawing.marks, HasSubstr(">7<"));
  EXPECT_THAT(drawing.notes, ElementsAre("Values left out as not finite: 1"));

  chart.series[0].values[0] = none;
  EXPECT_EQ(draw(chart).marks, "");
  chart.series[0].values.pop_back();
  EXPECT_THROW(draw(chart), std::invalid_argument);
}

TEST(Scatter, DrawsTheDarkestOfPointsThatCoverEachOther) {
  ScatterChart chart{{"x"},
                     {"y"},
                     "Shade",
                     {{1, 1, 0.2}, {1, 1.001, 0.9}, {4, 2, 0}, {std::nan(""), 1, 1}},
                     {{10, 8}}};
  const Drawing drawing = draw(chart);
  EXPECT_EQ(drawing.csv, "x,y,Shade,Points\n4,2,0,1\n1,1.001,0.9,2\n");
  EXPECT_THAT(drawing.marks, HasSubstr(">10<"));
  EXPECT_THAT(drawing.notes, ElementsAre(HasSubstr("not finite: 1"), HasSubstr("the darkest")));

  chart.points.clear();
  EXPECT_EQ(draw(chart).marks, "");
}

}  // namespace
}  // namespace berth::report
