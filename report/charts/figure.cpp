#include "report/charts/figure.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/charts/chart.hpp"
#include "report/charts/markup.hpp"

namespace berth::report {
namespace {

constexpr std::string_view kFont = R"(font-family="Helvetica, Arial, sans-serif")";

// `drawing` with a paragraph below it.
Drawing with_paragraph(Drawing drawing, std::string_view text, const svg::Lettering& lettering) {
  const double x = lettering.anchor == svg::Anchor::middle ? kFigureWidth / 2 : 0;
  const double width = kFigureWidth * (lettering.bold ? 0.9 : 0.98);
  for (const std::string& line : wrapped(text, lettering.size, width)) {
    drawing.height += lettering.size + 4;
    drawing.marks += svg::text({x, drawing.height - 4}, line, lettering);
  }
  return drawing;
}

std::string joined(std::span<const std::string> parts) {
  return fmt::to_string(fmt::join(parts, " · "));
}

Drawing draw_chart(const Figure& figure, std::string_view id) {
  if (const auto* lines = std::get_if<LineChart>(&figure.chart)) return draw(*lines, id);
  if (const auto* dots = std::get_if<DotChart>(&figure.chart)) return draw(*dots);
  if (const auto* scatter = std::get_if<ScatterChart>(&figure.chart)) return draw(*scatter);
  return draw(std::get<BarChart>(figure.chart));
}

Drawing draw_figure(const Figure& figure, std::string_view id,
                    std::span<const std::string> caveats) {
  Drawing drawing = draw_chart(figure, id);
  if (drawing.marks.empty()) {
    constexpr double kPadding = 56;
    drawing.height = kPadding;
    drawing = with_paragraph(std::move(drawing), figure.if_empty,
                             {14, svg::Anchor::middle, svg::kMutedInk});
    drawing.height += kPadding;
    drawing.marks.insert(0, svg::rectangle({0, 0}, kFigureWidth, drawing.height, "#f5f7fa"));
  }
  const std::string notes = joined(drawing.notes);
  if (!notes.empty() || !caveats.empty()) drawing.height += 5;
  drawing = with_paragraph(std::move(drawing), notes, {.size = 11, .colour = svg::kMutedInk});
  return with_paragraph(std::move(drawing), joined(caveats), {.size = 11, .colour = "#8a4b00"});
}

std::string as_file(const Figure& figure, const Drawing& drawing) {
  constexpr double kMargin = 14;
  const Drawing title = with_paragraph({}, figure.title, {.size = 15, .bold = true});
  const double width = kFigureWidth + 2 * kMargin;
  const double height = title.height + 6 + drawing.height + 2 * kMargin;
  return fmt::format(R"svg(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" {2}>
<title>{3}</title>
<desc>{4}</desc>
{5}<g transform="translate({6} {6})">
{7}<g transform="translate(0 {8})">
{9}</g>
</g>
</svg>
)svg",
                     svg::number(width), svg::number(height), kFont, escaped(figure.title),
                     escaped(figure.caption), svg::rectangle({0, 0}, width, height, "#ffffff"),
                     svg::number(kMargin), title.marks, svg::number(title.height + 6),
                     drawing.marks);
}

std::string as_element(const Figure& figure, std::string_view id, const Drawing& drawing) {
  std::string html = fmt::format(R"(<figure class="card" id="figure-{0}">
<div class="heading"><h3>{1}</h3><span class="files"><a href="figures/{0}.svg">SVG</a> <a href="figures/{0}.csv">CSV</a></span></div>
<svg viewBox="0 0 {2} {3}" role="img" aria-label="{1}" {4}>
{5}</svg>
)",
                                 id, escaped(figure.title), svg::number(kFigureWidth),
                                 svg::number(drawing.height), kFont, drawing.marks);
  if (!drawing.hover.empty())
    html += "<script type=\"application/json\">" + drawing.hover + "</script>\n";
  if (!figure.caption.empty()) html += "<figcaption>" + escaped(figure.caption) + "</figcaption>\n";
  return html + "</figure>\n";
}

}  // namespace

RenderedFigure render_figure(const Figure& figure, std::string_view id,
                             std::span<const std::string> caveats) {
  Drawing drawing = draw_figure(figure, id, caveats);
  return {as_element(figure, id, drawing), as_file(figure, drawing), std::move(drawing.csv)};
}

}  // namespace berth::report
