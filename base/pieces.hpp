// Lists that are written as text, such as "A100|V100".
#pragma once

#include <string_view>
#include <utility>

namespace berth {

// What stands before and after the first `mark`; all and nothing if there is none.
constexpr std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

// Calls `visit` with each piece between `mark`s that is not empty.
void for_each_piece(std::string_view text, char mark, const auto& visit) {
  while (!text.empty()) {
    const auto [piece, rest] = cut_at(text, mark);
    if (!piece.empty()) visit(piece);
    text = rest;
  }
}

}  // namespace berth
