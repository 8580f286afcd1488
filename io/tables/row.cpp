#include "io/tables/row.hpp"

#include <bit>

#include <fmt/core.h>

#include "io/files/chunk.hpp"

namespace berth {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

}  // namespace

void Row::split(std::string_view line, Dialect dialect, LineReader* more) {
  if (starts_.size() < line.size() + 2) starts_.resize(line.size() + 2);
  std::uint32_t* start = starts_.data();
  unsigned spaces_or_quotes = 0;
  Chunk::for_each(line, [&](std::size_t at, const Chunk& chunk) {
    const unsigned delimiters = chunk.equal_to(dialect.delimiter);
    spaces_or_quotes |= chunk.at_most('"') & ~delimiters;
    for (unsigned bits = delimiters; bits != 0; bits &= bits - 1)
      *++start = static_cast<std::uint32_t>(at + 1) + std::countr_zero(bits);
  });
  *++start = static_cast<std::uint32_t>(line.size() + 1);
  size_ = start - starts_.data();
  text_ = line.data();
  may_have_spaces_ = spaces_or_quotes != 0;
  if (may_have_spaces_ && dialect.quoting && line.find('"') != kNowhere)
    split_quoted(line, dialect.delimiter, more);
}

void Row::split_quoted(std::string_view line, char delimiter, LineReader* more) {
  unquoted_.clear();
  starts_.assign(1, 0);
  for (bool last = false; !last;) {
    const std::size_t first = line.find_first_not_of(' ');
    if (first != kNowhere && line[first] == '"') line = take_quoted(line.substr(first + 1), more);
    const std::size_t end = line.find(delimiter);
    last = end == kNowhere;
    unquoted_.append(line.substr(0, end)) += delimiter;
    starts_.push_back(static_cast<std::uint32_t>(unquoted_.size()));
    line.remove_prefix(last ? line.size() : end + 1);
  }
  size_ = starts_.size() - 1;
  text_ = unquoted_.data();
}

// Returns what follows the closing quote.
std::string_view Row::take_quoted(std::string_view rest, LineReader* more) {
  const Place opened = more != nullptr ? more->place() : Place();
  for (;;) {
    const std::size_t quote = rest.find('"');
    unquoted_ += rest.substr(0, quote);
    if (quote != kNowhere) {
      rest.remove_prefix(quote + 1);
      if (!rest.starts_with('"')) return rest;
      unquoted_ += '"';
      rest.remove_prefix(1);
      continue;
    }
    if (more == nullptr) return {};
    if (unquoted_.size() > kMaxLineLength) {
      opened.fail(fmt::format("a quote opens here and is not closed within the limit of {} MiB",
                              kMaxLineLength >> 20));
    }
    const std::optional<std::string_view> line = more->next();
    if (!line) opened.fail("a quote opens here and is never closed");
    unquoted_ += '\n';
    rest = *line;
  }
}

}  // namespace berth
