// A figure in each of its forms.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/charts/page.hpp"

namespace berth::report {

struct RenderedFigure {
  std::string html;
  std::string svg;  // a whole file
  std::string csv;
};

// `id` takes the place of the figure's own: it is unique in the page, and safe in markup and paths.
RenderedFigure render_figure(const Figure& figure, std::string_view id,
                             std::span<const std::string> caveats);

}  // namespace berth::report
