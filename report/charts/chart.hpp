// Draws charts, and the parts that all kinds share. Lengths are in pixels, and y runs downward.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/csv_writer.hpp"
#include "report/charts/page.hpp"
#include "report/charts/ruler.hpp"
#include "report/charts/svg.hpp"

namespace berth::report {

inline constexpr double kFigureWidth = 580;
inline constexpr double kAxisHeight = 44;  // below the plot, for ticks and the axis's title
inline constexpr svg::Pen kAxisPen{.colour = "#7b8794"};

struct Drawing {
  std::string marks{};  // SVG elements; none if there is nothing to draw
  double height = 0;
  std::string hover{};  // JSON for page.js
  std::string csv{};
  std::vector<std::string> notes{};  // what the drawing leaves out
};

// `id` is unique in the page, and safe in markup.
Drawing draw(const LineChart& chart, std::string_view id);
Drawing draw(const BarChart& chart);
Drawing draw(const DotChart& chart);
Drawing draw(const ScatterChart& chart);

// The area inside the axes.
struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

struct Key {
  std::string_view name;
  svg::Pen pen;
  bool filled = false;
};

// Rows of keys at the top of the figure, from `left`. Series without a name get none.
Drawing draw_legend(std::span<const Key> keys, double left);

inline Ends ends_of(const Axis& axis) { return axis.from_zero ? Ends::from_zero : Ends::on_ticks; }

// The ruler of the horizontal axis, from `left` to as far right as its last label allows.
Ruler ruler_across(const Axis& axis, const Extent& extent, double left, double right, Ends ends);

// Grid lines, the axis's line, ticks and title.
std::string draw_axis_across(const Axis& axis, const Ruler& ruler, const Box& box);

// Two axes, below a legend.
struct Plot {
  Ruler x;
  Ruler y;
  Box box;

  double across(double value) const { return box.left + x.offset(value); }
  double down(double value) const { return box.bottom - y.offset(value); }
  Point place(Point point) const { return {across(point.x), down(point.y)}; }
};

Plot lay_out_plot(const Axis& across, const Extent& extent, Ends ends, Ruler up,
                  std::span<const Key> keys);

// The legend and both axes.
std::string draw_frame(const Plot& plot, const Axis& across, const Axis& up,
                       std::span<const Key> keys);

// A line with a cap at each end; it is level or upright.
std::string error_bar(Point from, Point to, std::string_view colour);

// "Delay (s)", or `fallback` in place of a missing label.
std::string axis_title(const Axis& axis, std::string_view fallback = {});

// "1,234 s"
std::string with_unit(double value, const Axis& axis);

// None if all values are finite.
std::vector<std::string> left_out_notes(std::size_t not_finite);

std::string csv_text(const std::function<void(CsvWriter&)>& write);

// What the tooltip says about one series at one stop.
struct Reading {
  double value = 0;
  double pixel = 0;  // across the direction in which the stops follow each other
};

// A place where the crosshair rests.
struct Stop {
  double pixel = 0;
  std::string heading{};
  std::vector<std::optional<Reading>> readings{};  // one for each key
};

// `direction` is that in which the stops follow each other.
std::string hover_json(const Box& box, Direction direction, std::span<const Key> keys,
                       const Axis& values, std::span<const Stop> stops);

}  // namespace berth::report
