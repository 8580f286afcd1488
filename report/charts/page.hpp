// A report as plain data. Every string is text, never markup.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace berth::report {

// A logarithmic axis shows values of zero at a separate "0" mark before its first decade.
enum class Scale : std::uint8_t { linear, log };

struct Axis {
  std::string label{};
  std::string unit{};  // shown after the label, and beside values on hover
  Scale scale = Scale::linear;
  std::optional<double> max{};  // fitted to the data if absent
  bool from_zero = true;        // for the values of a line or dot chart; if not, fitted to them
};

struct Point {
  double x = 0;
  double y = 0;
};

enum class Stroke : std::uint8_t { solid, dashed, dotted };

struct Series {
  std::string name{};
  std::vector<Point> points{};  // in order of x; any number, since drawing thins them
  std::size_t colour = 0;       // position in the palette
  Stroke stroke = Stroke::solid;
  // Error bars, for Curve::lines: none, or for each point how far they reach each way (NaN for
  // none).
  std::vector<double> margins{};
};

enum class Curve : std::uint8_t {
  steps,    // each y holds until the next x: CDFs, and counts over time
  lines,    // straight from point to point
  stacked,  // steps, filled and piled up; all series have the same x values
};

struct LineChart {
  Axis x{};
  Axis y{};
  Curve curve = Curve::steps;
  std::vector<Series> series{};
};

struct BarSeries {
  std::string name{};
  std::vector<double> values{};  // one for each category
  std::size_t colour = 0;
};

// Horizontal bars, one for each category, with the series laid end to end.
struct BarChart {
  Axis value{};
  std::string category_label{};
  std::vector<std::string> categories{};
  std::vector<BarSeries> series{};
};

struct DotSeries {
  std::string name{};
  std::vector<double> values{};   // one for each category
  std::vector<double> margins{};  // likewise: how far its error bar reaches each way, or NaN
  std::size_t colour = 0;
};

// A row for each category, with a dot and its error bar for each series.
struct DotChart {
  Axis value{};
  std::string category_label{};
  std::vector<std::string> categories{};
  std::vector<DotSeries> series{};
};

struct ScatterPoint {
  double x = 0;
  double y = 0;
  double shade = 0;  // from 0 to 1
};

// Any number of points: of those that would cover each other, the darkest is drawn.
struct ScatterChart {
  Axis x{};
  Axis y{};
  std::string shade_label{};
  std::vector<ScatterPoint> points{};
  std::vector<Point> in_view{};  // the axes hold these too, so that two charts can be compared
};

struct Figure {
  std::string id{};  // its file name, without an ending
  std::string title{};
  std::string caption{};
  std::variant<LineChart, BarChart, DotChart, ScatterChart> chart{};
  std::string if_empty = "No data";  // shown in place of a chart that has nothing to draw
};

struct Table {
  std::string title{};
  std::string caption{};
  std::vector<std::string> columns{};
  std::vector<std::vector<std::string>> rows{};
};

struct Section {
  std::string title{};
  std::string introduction{};
  std::vector<std::variant<Figure, Table>> items{};
};

// One large number at the top of the page.
struct Headline {
  std::string label{};
  std::string value{};
  std::string note{};
};

struct Page {
  std::string title{};
  std::string subtitle{};
  std::vector<std::string> caveats{};  // such as "Synthetic data"; stamped on every figure too
  std::vector<Headline> headlines{};
  std::vector<Section> sections{};
  std::string footer{};
};

struct File {
  std::string path;  // relative to the result folder
  std::string content;
};

// report.html, which needs no other file, and figures/ID.svg and figures/ID.csv for each figure.
// In an ID, anything but ASCII letters, digits and "_" becomes "-", and a repeat gains "-2". Throws
// std::invalid_argument if the series of a stacked, bar or dot chart differ in length.
std::vector<File> render(const Page& page);

}  // namespace berth::report
