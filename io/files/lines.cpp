#include "io/files/lines.hpp"

#include <fmt/core.h>

#include "base/error.hpp"

namespace berth {

std::string Place::text() const {
  return line == 0 ? std::string(file) : fmt::format("{}:{}", file, line);
}

void Place::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", text(), message));
}

std::optional<std::string_view> LineReader::next_across_blocks() {
  joined_ = block_;
  block_ = text_->next();
  if (block_.empty() && joined_.empty()) return std::nullopt;
  ++place_.line;
  for (; !block_.empty(); block_ = text_->next()) {
    const std::size_t end = block_.find('\n');
    joined_ += block_.substr(0, end);
    if (joined_.size() > kMaxLineLength) {
      place_.fail(fmt::format("the line is longer than the limit of {} MiB", kMaxLineLength >> 20));
    }
    if (end != std::string_view::npos) {
      block_.remove_prefix(end + 1);
      break;
    }
  }
  return joined_;
}

}  // namespace berth
