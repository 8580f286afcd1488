#include "report/charts/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "base/format.hpp"
#include "report/charts/markup.hpp"

namespace berth::report {
namespace {

constexpr svg::Pen kGridPen{.colour = "#e4e7eb"};
constexpr double kTitleSize = 13;
constexpr int kHoverDigits = 4;

std::string swatch(const Key& key, Point left, double width) {
  if (key.filled) return svg::rectangle({left.x, left.y - 6}, width, 12, key.pen.colour);
  return svg::Path().move(left).step({left.x + width, left.y}).stroked(key.pen);
}

// Draws either axis. `place` gives the point that lies so far along it and so far outside the plot.
std::string draw_lines(const Ruler& ruler, double depth, const auto& place) {
  svg::Path grid;
  svg::Path axis;
  for (const Tick& tick : ruler.ticks()) {
    const double at = ruler.offset(tick.value);
    if (at > 0.5) grid.move(place(at, 0)).step(place(at, -depth));
    axis.move(place(at, 0)).step(place(at, 5));
  }
  for (const double value : ruler.minor_ticks()) {
    axis.move(place(ruler.offset(value), 0)).step(place(ruler.offset(value), 2.5));
  }
  axis.move(place(0, 0));
  if (const double middle = ruler.zero_gap() / 2; middle > 0) {
    // Two slashes break the axis between zero and the first decade.
    axis.step(place(middle - 2.5, 0));
    for (const double at : {middle - 2.5, middle + 2.5}) {
      axis.move(place(at - 2, 4)).line(place(at + 2, -4));
    }
    axis.move(place(middle + 2.5, 0));
  }
  return grid.stroked(kGridPen) + axis.step(place(ruler.length(), 0)).stroked(kAxisPen);
}

std::string unit_suffix(const Axis& axis) {
  return axis.unit.empty() || axis.unit == "%" ? axis.unit : ' ' + axis.unit;
}

}  // namespace

Drawing draw_legend(std::span<const Key> keys, double left) {
  constexpr double kRowHeight = 19;
  constexpr double kMaxLegendRows = 6;
  constexpr double kTextSize = 12;
  constexpr double kLongestName = 330;
  constexpr double kRoomForRest = 90;
  const auto is_named = [](const Key& key) { return !key.name.empty(); };
  auto remaining = std::ranges::count_if(keys, is_named);
  Drawing legend{.height = 12};
  if (remaining == 0) return legend;

  Point at{left, 10};
  for (const Key& key : keys) {
    if (!is_named(key)) continue;
    const std::string name = shortened(key.name, kTextSize, kLongestName);
    const double swatch_width = key.filled ? 12 : 26;
    const double width = swatch_width + 6 + text_width(name, kTextSize);
    const bool last_row = at.y > (kMaxLegendRows - 1) * kRowHeight;
    if (last_row && at.x + width > kFigureWidth - (remaining > 1 ? kRoomForRest : 0)) {
      legend.marks += svg::text({at.x, at.y + 4}, "+" + format_count(remaining) + " more",
                                {.colour = svg::kMutedInk});
      break;
    }
    if (at.x > left && at.x + width > kFigureWidth) at = {left, at.y + kRowHeight};
    legend.marks += swatch(key, at, swatch_width);
    legend.marks += svg::text({at.x + swatch_width + 6, at.y + 4}, name, {.size = kTextSize});
    at.x += width + 14;
    --remaining;
  }
  legend.height = at.y + 22;
  return legend;
}

Ruler ruler_across(const Axis& axis, const Extent& extent, double left, double right, Ends ends) {
  for (;; right -= 4) {
    Ruler ruler(axis, extent, right - left, Direction::across, ends);
    const auto fits = [&](const Tick& tick) {
      return left + ruler.offset(tick.value) + label_width(tick) / 2 <= kFigureWidth;
    };
    if (std::ranges::all_of(ruler.ticks(), fits)) return ruler;
  }
}

std::string draw_axis_across(const Axis& axis, const Ruler& ruler, const Box& box) {
  const auto place = [&](double along, double out) {
    return Point{box.left + along, box.bottom + out};
  };
  std::string marks = draw_lines(ruler, box.bottom - box.top, place);
  for (const Tick& tick : ruler.ticks()) {
    marks += svg::text(place(ruler.offset(tick.value), 20), tick.label,
                       {kTickTextSize, svg::Anchor::middle, svg::kMutedInk}, tick.exponent);
  }
  return marks + svg::text(place(ruler.length() / 2, kAxisHeight - 5),
                           shortened(axis_title(axis), kTitleSize, ruler.length()),
                           {kTitleSize, svg::Anchor::middle});
}

Plot lay_out_plot(const Axis& across, const Extent& extent, Ends ends, Ruler up,
                  std::span<const Key> keys) {
  // The labels and the title of the vertical axis need room.
  double widest = 20;
  for (const Tick& tick : up.ticks()) widest = std::max(widest, label_width(tick));
  const double left = std::ceil(widest) + 32;
  Ruler x = ruler_across(across, extent, left, kFigureWidth - 10, ends);
  const double top = draw_legend(keys, left).height;
  const Box box{left, top, left + x.length(), top + up.length()};
  return {std::move(x), std::move(up), box};
}

std::string draw_frame(const Plot& plot, const Axis& across, const Axis& up,
                       std::span<const Key> keys) {
  const Ruler& ruler = plot.y;
  const Box& box = plot.box;
  const auto place = [&](double along, double out) {
    return Point{box.left - out, box.bottom - along};
  };
  std::string marks =
      draw_legend(keys, box.left).marks + draw_lines(ruler, box.right - box.left, place);
  for (const Tick& tick : ruler.ticks()) {
    marks += svg::text(place(ruler.offset(tick.value) - 4, 9), tick.label,
                       {kTickTextSize, svg::Anchor::end, svg::kMutedInk}, tick.exponent);
  }
  marks += svg::text({13, (box.top + box.bottom) / 2},
                     shortened(axis_title(up), kTitleSize, ruler.length() + 2 * 12),
                     {.size = kTitleSize, .anchor = svg::Anchor::middle, .upright = true});
  return marks + draw_axis_across(across, plot.x, box);
}

std::string error_bar(Point from, Point to, std::string_view colour) {
  constexpr double kCap = 3;
  const Point cap = from.x == to.x ? Point{kCap, 0} : Point{0, kCap};
  if (from.x == to.x && from.y == to.y) return {};
  svg::Path path;
  path.move(from).line(to);
  for (const Point end : {from, to})
    path.move({end.x - cap.x, end.y - cap.y}).line({end.x + cap.x, end.y + cap.y});
  return path.stroked({colour, 1.2});
}

std::string axis_title(const Axis& axis, std::string_view fallback) {
  const std::string label(axis.label.empty() ? fallback : axis.label);
  if (label.empty() || axis.unit.empty()) return label + axis.unit;
  return label + " (" + axis.unit + ')';
}

std::string with_unit(double value, const Axis& axis) {
  return format_number(value, kHoverDigits) + unit_suffix(axis);
}

std::vector<std::string> left_out_notes(std::size_t not_finite) {
  if (not_finite == 0) return {};
  return {"Values left out as not finite: " + format_count(static_cast<std::int64_t>(not_finite))};
}

std::string csv_text(const std::function<void(CsvWriter&)>& write) {
  std::string text;
  CsvWriter csv([&](std::string_view chunk) { text += chunk; });
  write(csv);
  csv.finish();
  return text;
}

std::string hover_json(const Box& box, Direction direction, std::span<const Key> keys,
                       const Axis& values, std::span<const Stop> stops) {
  using svg::number;
  std::string json =
      fmt::format(R"({{"box":[{},{},{},{}],"bars":{},"unit":{},"keys":[)", number(box.left),
                  number(box.top), number(box.right), number(box.bottom),
                  direction == Direction::up, json_string(unit_suffix(values)));
  const auto separate = [&] {
    if (json.back() != '[') json += ',';
  };
  for (const Key& key : keys) {
    static constexpr std::array<std::string_view, 3> kStrokes = {"solid", "dashed", "dotted"};
    separate();
    fmt::format_to(std::back_inserter(json), R"([{},"{}","{}"])", json_string(key.name),
                   key.pen.colour,
                   key.filled ? "filled" : kStrokes[static_cast<std::size_t>(key.pen.stroke)]);
  }
  json += R"(],"stops":[)";
  for (const Stop& stop : stops) {
    separate();
    json += '[' + number(stop.pixel) + ',' + json_string(stop.heading);
    for (const auto& reading : stop.readings) {
      json += reading ? ",[\"" + format_number(reading->value, kHoverDigits) + "\"," +
                            number(reading->pixel) + ']'
                      : ",null";
    }
    json += ']';
  }
  return json + "]}";
}

}  // namespace berth::report
