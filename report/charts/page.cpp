#include "report/charts/page.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "embedded/page_assets.hpp"
#include "report/charts/figure.hpp"
#include "report/charts/markup.hpp"

namespace berth::report {
namespace {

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
class FileNames {
 public:
  std::string claim(std::string_view id) {
    constexpr std::size_t kLongest = 100;
    std::string stem(id.empty() ? "figure" : id.substr(0, kLongest));
    for (char& c : stem) {
      if (!is_letter_or_digit(c) && c != '_') c = '-';
    }
    for (int copy = 1;; ++copy) {
      std::string name = copy == 1 ? stem : fmt::format("{}-{}", stem, copy);
      if (taken_.insert(lowered(name)).second) return name;
    }
  }

 private:
  std::set<std::string> taken_;
};

}  // namespace

std::vector<File> render(const Page& page) {
  std::vector<File> files{{"report.html", ""}};
  FileNames names;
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
      const std::string name = names.claim(figure.id);
      RenderedFigure rendered = render_figure(figure, name, page.caveats);
      items += rendered.html;
      files.push_back({"figures/" + name + ".svg", std::move(rendered.svg)});
      files.push_back({"figures/" + name + ".csv", std::move(rendered.csv)});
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
