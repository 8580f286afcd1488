// The marks that figures are made of. Only presentation attributes are used, so that any SVG
// program draws them alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "report/charts/page.hpp"

namespace berth::report::svg {

inline constexpr std::string_view kInk = "#1f2933";
inline constexpr std::string_view kMutedInk = "#52606d";

// "#rrggbb". The palette is safe for colour-blind readers, and repeats after ten.
std::string_view palette(std::size_t position);

// A coordinate, to a tenth of a pixel.
std::string number(double pixels);

struct Pen {
  std::string_view colour = kInk;
  double width = 1;
  Stroke stroke = Stroke::solid;
  bool pale = false;
};

enum class Anchor : std::uint8_t { start, middle, end };

struct Lettering {
  double size = 12;
  Anchor anchor = Anchor::start;
  std::string_view colour = kInk;
  bool bold = false;
  bool upright = false;  // reads from bottom to top
};

// Collects a path's outline, leaving out moves that are too short to show.
class Path {
 public:
  Path& move(Point to);
  Path& line(Point to);
  // Across first, then up or down.
  Path& step(Point to);

  std::string stroked(const Pen& pen) const;
  // With a thin outline, which keeps a shape narrower than a pixel in sight.
  std::string filled(std::string_view colour) const;

 private:
  std::string outline_;
  std::string x_;
  std::string y_;
};

// `at` is on the baseline.
std::string text(Point at, std::string_view words, const Lettering& lettering,
                 std::string_view exponent = {});
std::string rectangle(Point corner, double width, double height, std::string_view colour);
std::string dot(Point centre, double radius, std::string_view colour);

}  // namespace berth::report::svg
