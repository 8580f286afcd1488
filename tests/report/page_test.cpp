#include "report/charts/page.hpp"

#include <array>
#include <limits>
#include <map>
#include <stdexcept>

#include <gmock/gmock.h>

#include "report/charts/curves.hpp"
#include "report/charts/markup.hpp"
#include "report/charts/ruler.hpp"

namespace berth::report {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Not;
using Files = std::map<std::string, std::string>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

Files files_of(const Page& page) {
  Files files;
  for (const File& file : render(page)) files[file.path] = file.content;
  return files;
}

Files files_of(const decltype(Figure::chart)& chart) {
  return files_of(Page{.caveats = {"Synthetic data"},
                       .sections = {{.items = {Figure{"f", "Title", "", chart}}}}});
}

Ruler ruler_of(const Axis& axis, const std::vector<double>& values, Ends ends,
               double length = 500) {
  Extent extent;
  for (const double value : values) extent.add(value);
  return {axis, extent, length, Direction::across, ends};
}

std::string labels_of(const Ruler& ruler) {
  std::string labels;
  for (const Tick& tick : ruler.ticks()) {
    labels += (labels.empty() ? "" : " ") + tick.label + (tick.exponent.empty() ? "" : "^") +
              tick.exponent;
  }
  return labels;
}

TEST(Ruler, ChoosesRoundTicks) {
  const Axis log{.scale = Scale::log};
  struct Case {
    const char* name;
    Axis axis;
    std::vector<double> values;
    Ends ends;
    const char* labels;
  };
  const std::vector<Case> cases = {
      {"thousands", {}, {7300, 9012}, Ends::from_zero, "0 2,000 4,000 6,000 8,000 10,000"},
      {"a month", {}, {0.1, 31}, Ends::on_data, "0 5 10 15 20 25 30"},
      {"always zero", {}, {0}, Ends::from_zero, "0 1"},
      {"counts stay whole", {}, {1, 3}, Ends::from_zero, "0 1 2 3"},
      {"no binary noise", {}, {0.7}, Ends::from_zero, "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7"},
      {"negative", {}, {-2, 1}, Ends::from_zero, "-2 -1 0 1"},
      {"far from zero",
       {},
       {2110, 2390},
       Ends::on_ticks,
       "2,100 2,150 2,200 2,250 2,300 2,350 2,400"},
      {"given max", {.max = 4}, {90}, Ends::from_zero, "0 0.5 1 1.5 2 2.5 3 3.5 4"},
      {"decades", log, {0.1, 1000}, Ends::on_data, "0.1 1 10 100 1,000"},
      {"zero mark", log, {0, 3, 40}, Ends::on_data, "0 1 10 100"},
      {"only zero", log, {0}, Ends::on_data, "0 1 10 100"},
      {"powers", log, {2e4, 2e6}, Ends::on_data, "10^4 10^5 10^6 10^7"},
  };
  for (const Case& c : cases)
    EXPECT_EQ(labels_of(ruler_of(c.axis, c.values, c.ends)), c.labels) << c.name;
}

void expect_readable(const Ruler& ruler) {
  SCOPED_TRACE(labels_of(ruler));
  EXPECT_FALSE(ruler.ticks().empty());
  double taken = -kInfinity;
  for (const Tick& tick : ruler.ticks()) {
    const double at = ruler.offset(tick.value);
    EXPECT_NEAR(at, ruler.length() / 2, ruler.length() / 2 + 0.01);
    EXPECT_GT(at - label_width(tick) / 2, taken);
    taken = at + label_width(tick) / 2;
  }
}

TEST(Ruler, LabelsStayApartAndOnTheAxisWhateverTheValues) {
  const std::array values = {-1.7e308, -3e9,        -0.3,  0.0,   5e-324,    1e-200, 1e-7, 0.3,
                             1.0,      1.0 + 1e-15, 977.0, 1.7e9, 1.7e9 + 7, 9.1e14, 1e19, 1.7e308};
  for (const double one : values) {
    for (const double other : values) {
      for (const Ends ends : {Ends::from_zero, Ends::on_ticks, Ends::on_data}) {
        expect_readable(ruler_of({}, {one, other}, ends, 400));
      }
      expect_readable(ruler_of({.max = other}, {one}, Ends::on_data, 400));
      expect_readable(ruler_of({.scale = Scale::log}, {one, other}, Ends::on_data));
      expect_readable(ruler_of({.scale = Scale::log, .max = other}, {one}, Ends::on_data));
    }
  }
}

TEST(Thinning, KeepsTheEndsAndExtremesOfEachColumnInTheAxissOwnScale) {
  std::vector<Point> points;
  for (int x = 1; x <= 100; ++x) points.push_back({static_cast<double>(x), 5});
  points[9].y = 9;
  points[6].y = 1;
  // Two decades in two columns meet at 10^0.5 and 10^1.5: after x = 3 and x = 31.
  EXPECT_THAT(thinned(points, ruler_of({.scale = Scale::log}, {1, 100}, Ends::on_data), 2),
              ElementsAre(0, 2, 3, 6, 9, 30, 31, 99));
}

TEST(Figure, ALongStackKeepsItsPeaksAlignedInASmallFile) {
  LineChart chart{.curve = Curve::stacked, .series = {{"a"}, {"b"}}};
  for (int x = 0; x < 200'000; ++x) {
    chart.series[0].points.push_back({static_cast<double>(x), x == 77'777 ? 500.0 : 10 + x % 7});
    chart.series[1].points.push_back({static_cast<double>(x), x == 123'457 ? 0.0 : 20});
  }
  Files files = files_of(chart);
  for (const char* row :
       {"\na,77777,500\n", "\nb,77777,20\n", "\na,123457,15\n", "\nb,123457,0\n"}) {
    EXPECT_THAT(files["figures/f.csv"], HasSubstr(row));
  }
  EXPECT_THAT(files["report.html"], HasSubstr(R"("77,777",["500",)"));
  EXPECT_LT(files["report.html"].size(), 150'000U);
}

TEST(Figure, ACdfOfOnePointRisesFromZeroAndRunsToTheRightEdge) {
  Files files = files_of(
      LineChart{{"Delay", "s", Scale::log}, {"Jobs", "%"}, Curve::steps, {{"", {{0, 100}}}}});
  // The axis runs from (53, 262) to x = 566, and 100% is at y = 12.
  EXPECT_THAT(files["figures/f.svg"],
              HasSubstr(R"(d="M53 262V12H566" fill="none" stroke="#0072b2")"));
  EXPECT_THAT(files["figures/f.svg"], HasSubstr(">Delay (s)</text>"));
  EXPECT_THAT(files["figures/f.svg"], HasSubstr(">Title</text>"));
  EXPECT_THAT(files["figures/f.svg"], HasSubstr(">Synthetic data</text>"));
  EXPECT_EQ(files["figures/f.csv"], "Series,Delay (s),Jobs (%)\n,0,100\n");
}

TEST(Figure, AnEmptyQueueIsAFlatLine) {
  Files files = files_of(LineChart{.series = {{"", {{0, 0}, {31, 0}}}}});
  EXPECT_THAT(files["figures/f.svg"], HasSubstr(R"(d="M52 262H570" fill="none" stroke="#0072b2")"));
}

TEST(Figure, ACoveredLineIsDrawnWider) {
  const std::vector<Point> points = {{0, 1}, {5, 3}};
  const std::string wider = R"(stroke="#0072b2" stroke-width="4.8")";
  EXPECT_THAT(files_of(LineChart{.series = {{"a", points, 0}, {"b", points, 1}}})["report.html"],
              HasSubstr(wider));
  EXPECT_THAT(files_of(LineChart{.series = {{"a", points, 0}, {"b", {{0, 2}}, 1}}})["report.html"],
              Not(HasSubstr(wider)));
}

TEST(Figure, NothingToDrawShowsItsMessage) {
  const std::vector<decltype(Figure::chart)> charts = {
      LineChart{}, LineChart{.curve = Curve::stacked, .series = {{"a"}}},
      LineChart{.series = {{"a", {{kNan, 1}}}}}, BarChart{}, BarChart{.categories = {"a"}}};
  for (const auto& chart : charts)
    EXPECT_THAT(files_of(chart)["figures/f.svg"], HasSubstr(">No data</text>"));
}

TEST(Figure, ValuesThatAreNotFiniteAreCountedAndNeverWritten) {
  const std::vector<Point> points = {{0, 1.7e308}, {1, kNan}, {kInfinity, 2}, {2, 1e-300}};
  std::vector<decltype(Figure::chart)> charts;
  for (const Axis& axis : {Axis{}, Axis{.scale = Scale::log}, Axis{.max = kNan}}) {
    for (const Curve curve : {Curve::steps, Curve::lines, Curve::stacked}) {
      charts.emplace_back(LineChart{axis, axis, curve, {{"a", points}, {"b", points}}});
    }
    const std::vector<double> values = {1.7e308, kNan, -kInfinity};
    charts.emplace_back(BarChart{axis, "", {"x", "y", "z"}, {{"a", values}, {"b", values}}});
  }
  for (const auto& chart : charts) {
    Files files = files_of(chart);
    EXPECT_THAT(files["figures/f.svg"], HasSubstr("not finite: 4<"));
    for (const auto& [path, content] : files) {
      EXPECT_THAT(content, Not(ContainsRegex("nan|inf[^i]|[0-9]{16}"))) << path;
    }
  }
}

TEST(Figure, BarsShowTheirTotalsAndTheCsvHasEveryOne) {
  BarChart chart{{"Wait", "h"}, "App", {}, {{"cpu"}, {"gpu"}}};
  for (int app = 0; app < 50; ++app) {
    chart.categories.push_back("app" + std::to_string(app));
    chart.series[0].values.push_back(1200);
    chart.series[1].values.push_back(app);
  }
  Files files = files_of(chart);
  EXPECT_THAT(files["figures/f.svg"], HasSubstr(">1,239</text>"));
  EXPECT_THAT(files["figures/f.svg"], Not(HasSubstr(">app40<")));
  EXPECT_THAT(files["figures/f.svg"], HasSubstr("The first 40 bars of 50"));
  EXPECT_THAT(files["figures/f.csv"],
              ::testing::StartsWith("App,Series,Wait (h)\napp0,cpu,1200\napp0,gpu,0\n"));
  EXPECT_THAT(files["figures/f.csv"], ::testing::EndsWith("app49,gpu,49\n"));
}

TEST(Figure, SeriesOfUnequalLengthAreRefused) {
  EXPECT_THROW(files_of(BarChart{.categories = {"x"}, .series = {{"a"}}}), std::invalid_argument);
  EXPECT_THROW(files_of(LineChart{.curve = Curve::stacked,
                                  .series = {{"a", {{0, 1}}}, {"b", {{0, 1}, {1, 1}}}}}),
               std::invalid_argument);
}

TEST(Page, HostileNamesStayTextEverywhere) {
  const std::string name = "=</script><b>\"&\x01\xff";
  const Axis axis{name, name};
  const Files files = files_of(
      Page{name,
           name,
           {name},
           {{name, name, name}},
           {{name,
             name,
             {Figure{name, name, name, LineChart{axis, axis, Curve::steps, {{name, {{1, 1}}}}}},
              Figure{name, name, name, BarChart{axis, name, {name}, {{name, {1}}}}},
              Figure{name, name, name, BarChart{}, name}, Table{name, name, {name}, {{name}}}}},
            {name}},
           name});
  for (const auto& [path, content] : files) {
    EXPECT_EQ(content.find_first_of("\x01\xff"), std::string::npos) << path;
    if (path.ends_with(".csv")) {
      EXPECT_THAT(content, Not(ContainsRegex("(^|[,\n])\"?="))) << path;
    } else {
      EXPECT_THAT(content, Not(HasSubstr("<b>"))) << path;
      EXPECT_THAT(content, HasSubstr(R"(=&lt;/script&gt;&lt;b&gt;&quot;&amp;\x01\xff)")) << path;
    }
  }
  EXPECT_THAT(files.at("report.html"), HasSubstr(R"("=\u003c/script>\u003cb>\"&\\x01\\xff")"));
}

TEST(Page, FigureFilesStayInTheirFolderAndApart) {
  EXPECT_THAT(files_of(Page{.sections = {{.items = {Figure{"../a"}, Figure{"b"}, Figure{"B"}}}}}),
              ElementsAre(Key("figures/---a.csv"), Key("figures/---a.svg"), Key("figures/B-2.csv"),
                          Key("figures/B-2.svg"), Key("figures/b.csv"), Key("figures/b.svg"),
                          Key("report.html")));
}

TEST(Page, CarriesItsOwnStyleAndScript) {
  const std::string html = files_of(Page{}).at("report.html");
  EXPECT_THAT(html, HasSubstr("default-src 'none'"));
  EXPECT_THAT(html, HasSubstr("@media print"));
  EXPECT_THAT(html, HasSubstr("\"use strict\";"));
  EXPECT_THAT(html, Not(HasSubstr("://")));
}

TEST(Page, NumericColumnsAreRightAligned) {
  const Table table{.columns = {"App", "Wait", "Share"},
                    .rows = {{"7zip", "-3.5 h", "<0.1%"}, {"b", "n/a"}}};
  EXPECT_THAT(files_of(Page{.sections = {{.items = {table}}}})["report.html"],
              HasSubstr(R"(<td>b</td><td class="number">n/a</td><td class="number"></td>)"));
}

TEST(Markup, FitsTextWithoutCuttingACharacter) {
  EXPECT_EQ(shortened("app_1", 10, 100), "app_1");
  EXPECT_EQ(shortened("éééééééééè", 10, 55), "ééé…è");
  EXPECT_THAT(wrapped("aa aa aaaaaaaa", 10, 30), ElementsAre("aa aa", "aaaaa", "aaa"));
  EXPECT_EQ(escaped("\xef\xbf\xbf"), "\xef\xbf\xbd");
}

}  // namespace
}  // namespace berth::report
