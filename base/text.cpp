#include "base/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/core.h>
#include <unicode/utf8.h>

namespace berth {
namespace {

// Edits needed to turn one name into the other, ignoring case; swapping neighbours is one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return lower_case(from[i - 1]) == lower_case(to[j - 1]);
  };
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> previous = older;
  std::vector<std::size_t> row = older;
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t first = at;
    UChar32 code = 0;
    U8_NEXT(text.data(), at, text.size(), code);
    const bool is_printable = code >= 0x20 && (code < 0x7f || code >= 0xa0);
    for (const char byte : text.substr(first, at - first))
      result += is_printable ? std::string{byte}
                             : fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::string list_of(std::span<const std::string_view> names, std::size_t most) {
  std::string list;
  for (const std::string_view name : names.first(std::min(names.size(), most))) {
    list += (list.empty() ? "" : ", ") + in_quotes(name);
  }
  return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

std::string did_you_mean(std::string_view typed, std::span<const std::string_view> names) {
  constexpr std::size_t kLongestName = 200;
  constexpr std::size_t kShortestAbbreviation = 3;
  if (typed.size() > kLongestName) return {};
  const std::size_t farthest = std::max<std::size_t>(typed.size() / 3, 1);
  std::string_view nearest;
  std::size_t least = 2 * farthest + 1;
  for (const std::string_view name : names) {
    std::size_t distance = edit_distance(typed, name.substr(0, kLongestName));
    // In half edits, so that an abbreviation wins a tie: gpu is nearer to gpus than to cpu.
    distance *= 2;
    if (typed.size() >= kShortestAbbreviation && name.starts_with(typed))
      distance = std::min(distance, 2 * farthest - 1);
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", in_quotes(nearest));
}

}  // namespace berth
