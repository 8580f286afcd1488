#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/files/member.hpp"

namespace berth {

inline constexpr std::size_t kMaxLineLength = std::size_t{16} << 20;

// Where in the input something stands.
struct Place {
  std::string_view file{};  // a member's name
  std::int64_t line = 0;    // from 1; 0 for the file as a whole

  // "file:line"
  std::string text() const;

  // Throws an InputError that says "file:line: message".
  [[noreturn]] void fail(std::string_view message) const;
};

class LineReader {
 public:
  explicit LineReader(const Member& member) : LineReader(member.open(), member.name) {}
  LineReader(StreamPtr text, std::string_view name) : text_(std::move(text)), place_{name} {}

  // The next line without its end, valid until the next call. Blank lines come too.
  std::optional<std::string_view> next() {
    const std::size_t end = block_.find('\n');
    if (end == std::string_view::npos) return next_across_blocks();
    ++place_.line;
    const std::string_view line = block_.substr(0, end);
    block_.remove_prefix(end + 1);
    return line;
  }

  // Of the line last returned.
  const Place& place() const { return place_; }

 private:
  std::optional<std::string_view> next_across_blocks();

  StreamPtr text_;
  Place place_;
  std::string_view block_;
  std::string joined_;
};

}  // namespace berth
