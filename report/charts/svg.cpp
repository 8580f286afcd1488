#include "report/charts/svg.hpp"

#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "report/charts/markup.hpp"

namespace berth::report::svg {

std::string_view palette(std::size_t position) {
  // Okabe and Ito's eight, with yellow last, and before it a wine and a grey.
  static constexpr std::array<std::string_view, 10> kColours = {
      "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
      "#56b4e9", "#222222", "#882255", "#999999", "#f0e442"};
  return kColours[position % kColours.size()];
}

std::string number(double pixels) {
  const long tenths = std::lround(std::abs(pixels) * 10);
  std::string result = std::to_string(tenths / 10);
  if (pixels < 0 && tenths != 0) result.insert(0, 1, '-');
  if (tenths % 10 != 0) result.append({'.', static_cast<char>('0' + tenths % 10)});
  return result;
}

Path& Path::move(Point to) {
  x_ = number(to.x);
  y_ = number(to.y);
  outline_ += 'M' + x_ + ' ' + y_;
  return *this;
}

Path& Path::line(Point to) {
  std::string x = number(to.x);
  std::string y = number(to.y);
  if (x != x_ || y != y_) outline_ += 'L' + x + ' ' + y;
  x_ = std::move(x);
  y_ = std::move(y);
  return *this;
}

Path& Path::step(Point to) {
  if (std::string x = number(to.x); x != x_) outline_ += 'H' + (x_ = std::move(x));
  if (std::string y = number(to.y); y != y_) outline_ += 'V' + (y_ = std::move(y));
  return *this;
}

std::string Path::stroked(const Pen& pen) const {
  if (outline_.empty()) return {};
  static constexpr std::array<std::string_view, 3> kDashes = {"", R"( stroke-dasharray="7 4")",
                                                              R"( stroke-dasharray="2 3")"};
  return fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"{}{}/>)"
      "\n",
      outline_, pen.colour, number(pen.width), kDashes[static_cast<std::size_t>(pen.stroke)],
      pen.pale ? R"( stroke-opacity="0.45")" : "");
}

std::string Path::filled(std::string_view colour) const {
  return fmt::format(
      R"(<path d="{0}Z" fill="{1}" stroke="{1}" stroke-width="0.6" stroke-linejoin="round"/>)"
      "\n",
      outline_, colour);
}

std::string text(Point at, std::string_view words, const Lettering& lettering,
                 std::string_view exponent) {
  static constexpr std::array<std::string_view, 3> kAnchors = {"start", "middle", "end"};
  if (words.empty()) return {};
  const std::string place = fmt::format(
      fmt::runtime(lettering.upright ? R"svg(transform="translate({} {}) rotate(-90)")svg"
                                     : R"(x="{}" y="{}")"),
      number(at.x), number(at.y));
  std::string content = escaped(words);
  if (!exponent.empty()) {
    content += fmt::format(R"(<tspan dy="-5" font-size="{}">{}</tspan>)",
                           number(lettering.size * 0.75), escaped(exponent));
  }
  return fmt::format("<text {} font-size=\"{}\" text-anchor=\"{}\" fill=\"{}\"{}>{}</text>\n",
                     place, number(lettering.size),
                     kAnchors[static_cast<std::size_t>(lettering.anchor)], lettering.colour,
                     lettering.bold ? R"( font-weight="bold")" : "", content);
}

std::string rectangle(Point corner, double width, double height, std::string_view colour) {
  return fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"{}\"/>\n",
                     number(corner.x), number(corner.y), number(width), number(height), colour);
}

std::string dot(Point centre, double radius, std::string_view colour) {
  return fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" fill=\"{}\"/>\n", number(centre.x),
                     number(centre.y), number(radius), colour);
}

}  // namespace berth::report::svg
