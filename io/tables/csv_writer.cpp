#include "io/tables/csv_writer.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

namespace berth::report {
namespace {

constexpr std::size_t kChunk = std::size_t{64} * 1024;

// Spreadsheets in some locales also split at semicolons and tabs.
constexpr auto kNeedsQuotes = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view(",\"\n\r;\t")) table[static_cast<unsigned char>(c)] = true;
  return table;
}();

// "000" to "999", four bytes apart, so that one move copies three digits.
constexpr auto kTriples = [] {
  std::array<char, 4004> table{};
  for (std::size_t n = 0; n < 1000; ++n) {
    table[4 * n] = static_cast<char>('0' + n / 100);
    table[4 * n + 1] = static_cast<char>('0' + n / 10 % 10);
    table[4 * n + 2] = static_cast<char>('0' + n % 10);
  }
  return table;
}();

// Writes the last `count` of the three digits.
char* put_triple(char* at, std::uint64_t triple, std::size_t count = 3) {
  std::memcpy(at, &kTriples[4 * triple + 3 - count], 4);
  return at + count;
}

std::uint64_t magnitude(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value < 0 ? 0 - bits : bits;
}

bool is_signed_number(std::string_view text) {
  if (text.size() < 2 || (text[0] != '-' && text[0] != '+')) return false;
  if (text[1] != '.' && (text[1] < '0' || text[1] > '9')) return false;
  const char* const end = text.data() + text.size();
  double value = 0;
  return std::from_chars(&text[1], end, value).ptr == end;
}

bool looks_like_formula(std::string_view text) {
  if (text.empty()) return false;
  const char c = text.front();
  return (c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r') &&
         !is_signed_number(text);
}

}  // namespace

CsvWriter::CsvWriter(Sink sink) : sink_(std::move(sink)), buffer_(kChunk) {}

void CsvWriter::put_text(std::string_view text) {
  char* const start = open_cell(2 * text.size() + 3);
  char* at = start;
  bool quoted = false;
  // Nearly all text stands as it is, so copy it while checking.
  for (const char c : text) {
    quoted |= kNeedsQuotes[static_cast<unsigned char>(c)];
    *at++ = c;
  }
  const bool formula = looks_like_formula(text);
  if (!quoted && !formula) return close_cell(at);

  at = start;
  if (quoted) *at++ = '"';
  if (formula) *at++ = '\'';
  for (const char c : text) {
    if (c == '"') *at++ = '"';
    *at++ = c;
  }
  if (quoted) *at++ = '"';
  close_cell(at);
}

void CsvWriter::cell(double value) {
  if (!std::isfinite(value)) return cell(std::nullopt);
  if (value == 0) return cell(0);
  // Left to choose, to_chars writes 100000 as 1e+05.
  const bool plain = std::abs(value) >= 1e-6 && std::abs(value) < 1e15;
  const auto style = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char* const at = open_cell();
  close_cell(std::to_chars(at, at + kLongestNumber, value, style).ptr);
}

void CsvWriter::put_fraction(Thousandths value) {
  char* at = open_cell();
  if (value.count < 0) *at++ = '-';
  const std::uint64_t size = magnitude(value.count);
  at = put_unsigned(at, size / 1000);
  *at++ = '.';
  const std::uint64_t rest = size % 1000;
  close_cell(put_triple(at, rest) - (rest % 10 == 0 ? 1 : 0) - (rest % 100 == 0 ? 1 : 0));
}

char* CsvWriter::put_signed(char* at, std::int64_t value) {
  if (value < 0) *at++ = '-';
  return put_unsigned(at, magnitude(value));
}

char* CsvWriter::put_unsigned(char* at, std::uint64_t value) {
  if (value >= 1000) return put_triple(put_unsigned(at, value / 1000), value % 1000);
  return put_triple(at, value, 1U + (value >= 10 ? 1 : 0) + (value >= 100 ? 1 : 0));
}

void CsvWriter::end_row() {
  if (used_ == buffer_.size()) make_room(1);
  buffer_[used_++] = '\n';
  in_row_ = false;
}

void CsvWriter::finish() {
  if (used_ != 0) sink_({buffer_.data(), std::exchange(used_, 0)});
}

void CsvWriter::make_room(std::size_t length) {
  finish();
  if (length > buffer_.size()) buffer_.resize(length);
}

}  // namespace berth::report
