#include "report/charts/markup.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace berth::report {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

// In ems. A character's whole width is charged to its first byte.
double byte_width(char byte) {
  const auto among = [&](std::string_view set) { return set.find(byte) != std::string_view::npos; };
  if (continues_character(byte)) return 0;
  if (static_cast<unsigned char>(byte) >= 0xf0) return 1.3;
  if (static_cast<unsigned char>(byte) >= 0x80 || among("MW@")) return 1.02;
  if (among("mw%")) return 0.89;
  if (among(" ijlftI.,:;!|'/\\[]")) return 0.28;
  if (among("r()-\"")) return 0.36;
  return (byte >= 'A' && byte <= 'Z') || byte == '&' ? 0.76 : 0.57;
}

// How many bytes from `begin` fit in `ems`.
std::size_t fitting(const auto& begin, const auto& end, double ems) {
  const auto beyond = std::find_if(begin, end, [&](char c) { return (ems -= byte_width(c)) < 0; });
  return static_cast<std::size_t>(beyond - begin);
}

}  // namespace

std::string escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::array kEntities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string result;
  for (const char c : printable(text)) {
    const std::size_t at = kSpecial.find(c);
    result += at == std::string_view::npos ? std::string_view(&c, 1) : kEntities[at];
    // XML forbids U+FFFE and U+FFFF, so they become U+FFFD.
    if (result.ends_with("\xef\xbf\xbe") || result.ends_with("\xef\xbf\xbf"))
      result.back() = '\xbd';
  }
  return result;
}

std::string json_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : printable(text)) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  }
  return result + '"';
}

double text_width(std::string_view text, double size) {
  double ems = 0;
  for (const char c : printable(text)) ems += byte_width(c);
  return ems * size;
}

std::string shortened(std::string_view text, double size, double width) {
  std::string whole = printable(text);
  if (text_width(whole, size) <= width) return whole;
  const double ems = (width - text_width("…", size)) / size;
  const std::size_t head = fitting(whole.begin(), whole.end(), ems * 0.7);
  std::size_t tail = whole.size() - fitting(whole.rbegin(), whole.rend(), ems * 0.3);
  while (tail < whole.size() && continues_character(whole[tail])) ++tail;
  return whole.substr(0, head) + "…" + whole.substr(tail);
}

std::vector<std::string> wrapped(std::string_view text, double size, double width) {
  const std::string whole = printable(text);
  std::vector<std::string> lines;
  for (std::string_view rest = whole; !rest.empty();) {
    const std::size_t fit =
        std::max<std::size_t>(fitting(rest.begin(), rest.end(), width / size), 1);
    const std::size_t space = fit < rest.size() ? rest.rfind(' ', fit) : std::string_view::npos;
    lines.emplace_back(rest.substr(0, std::min(fit, space)));
    rest.remove_prefix(space == std::string_view::npos ? fit : space + 1);
  }
  return lines;
}

}  // namespace berth::report
