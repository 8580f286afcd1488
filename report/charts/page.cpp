#include "report/charts/page.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "embedded/page_assets.hpp"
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
  const std::string notes = fmt::to_string(fmt::join(drawing.notes, " · "));
  if (!notes.empty() || !caveats.empty()) drawing.height += 5;
  drawing = with_paragraph(std::move(drawing), notes, {.size = 11, .colour = svg::kMutedInk});
  return with_paragraph(std::move(drawing), fmt::to_string(fmt::join(caveats, " · ")),
                        {.size = 11, .colour = "#8a4b00"});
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

// `text` in an element, or nothing if there is no text.
std::string element(std::string_view tag, std::string_view style, std::string_view text) {
  if (text.empty()) return {};
  return fmt::format("<{0} class=\"{1}\">{2}</{0}>\n", tag, style, escaped(text));
}

std::string group(std::string_view tag, std::string_view style, std::string_view html) {
  if (html.empty()) return {};
  return fmt::format("<{0} class=\"{1}\">\n{2}</{0}>\n", tag, style, html);
}

// Such as "1,200", "-3.5 h" or "<0.1%".
bool is_number(std::string_view cell) {
  for (const std::string_view sign : {"<", ">", "~", "≈", "≤", "≥", "±", "+", "-", "−", " ", "$"}) {
    if (cell.starts_with(sign)) cell.remove_prefix(sign.size());
  }
  return !cell.empty() && is_digit(cell.front());
}

bool is_numeric(const Table& table, std::size_t column) {
  bool any = false;
  for (const auto& row : table.rows) {
    if (column >= row.size()) continue;
    const std::string& cell = row[column];
    if (cell.empty() || cell == "n/a" || cell == "-" || cell == "–" || cell == "—") continue;
    if (!is_number(cell)) return false;
    any = true;
  }
  return any;
}

std::string table_html(const Table& table) {
  constexpr std::size_t kMaxColumnsInHalf = 4;
  std::size_t width = table.columns.size();
  for (const auto& row : table.rows) width = std::max(width, row.size());
  std::vector<std::string_view> styles(width);
  for (std::size_t column = 0; column < width; ++column) {
    if (is_numeric(table, column)) styles[column] = R"( class="number")";
  }
  const auto row_html = [&](std::string_view tag, const std::vector<std::string>& cells) {
    std::string html = "<tr>";
    for (std::size_t column = 0; column < width; ++column) {
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, styles[column],
                          column < cells.size() ? escaped(cells[column]) : "");
    }
    return html + "</tr>\n";
  };

  std::string html = "<table>\n";
  if (!table.columns.empty()) html += "<thead>" + row_html("th", table.columns) + "</thead>\n";
  html += "<tbody>\n";
  for (const auto& row : table.rows) html += row_html("td", row);
  html += "</tbody>\n</table>\n";
  return group("div", width > kMaxColumnsInHalf ? "card wide" : "card",
               element("h3", "heading", table.title) + group("div", "scroll", html) +
                   element("p", "caption", table.rows.empty() ? "None" : "") +
                   element("p", "caption", table.caption));
}

std::string header_html(const Page& page) {
  std::string caveats;
  for (const std::string& caveat : page.caveats) caveats += element("li", "caveat", caveat);
  std::string tiles;
  for (const Headline& headline : page.headlines) {
    tiles +=
        group("div", "card tile",
              element("div", "label", headline.label) + element("div", "value", headline.value) +
                  element("div", "note", headline.note));
  }
  std::string contents;
  for (std::size_t at = 0; page.sections.size() > 1 && at < page.sections.size(); ++at) {
    contents +=
        fmt::format("<a href=\"#section-{}\">{}</a>\n", at + 1, escaped(page.sections[at].title));
  }
  return group("header", "masthead",
               element("h1", "title", page.title) + element("p", "subtitle", page.subtitle) +
                   group("ul", "caveats", caveats) + group("div", "tiles", tiles)) +
         group("nav", "contents", contents);
}

// Gives each figure a name that stays inside figures/ and differs from the others even where file
// names ignore case.
std::string claim_name(std::string_view id, std::set<std::string>& taken) {
  constexpr std::size_t kLongest = 100;
  std::string stem(id.empty() ? "figure" : id.substr(0, kLongest));
  std::ranges::replace_if(stem, [](char c) { return !is_letter_or_digit(c) && c != '_'; }, '-');
  for (int copy = 1;; ++copy) {
    std::string name = copy == 1 ? stem : fmt::format("{}-{}", stem, copy);
    if (taken.insert(lowered(name)).second) return name;
  }
}

}  // namespace

std::vector<File> render(const Page& page) {
  std::vector<File> files{{"report.html", ""}};
  std::set<std::string> names;
  std::string sections;
  for (std::size_t at = 0; at < page.sections.size(); ++at) {
    const Section& section = page.sections[at];
    std::string items;
    for (const auto& item : section.items) {
      if (const auto* const table = std::get_if<Table>(&item)) {
        items += table_html(*table);
        continue;
      }
      const auto& figure = std::get<Figure>(item);
      const std::string name = claim_name(figure.id, names);
      Drawing drawing = draw_figure(figure, name, page.caveats);
      items += as_element(figure, name, drawing);
      files.push_back({"figures/" + name + ".svg", as_file(figure, drawing)});
      files.push_back({"figures/" + name + ".csv", std::move(drawing.csv)});
    }
    sections += fmt::format("<section id=\"section-{}\">\n{}{}{}</section>\n", at + 1,
                            element("h2", "title", section.title),
                            element("p", "introduction", section.introduction),
                            group("div", "items", items));
  }

  const auto& assets = embedded::page_assets();
  files.front().content =
      fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{}</style>
</head>
<body>
{}<main>
{}</main>
{}<script>
{}</script>
</body>
</html>
)",
                  escaped(page.title), assets.at("page.css"), header_html(page), sections,
                  element("footer", "footer", page.footer), assets.at("page.js"));
  return files;
}

}  // namespace berth::report
