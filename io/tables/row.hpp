// Cuts delimited text into cells. Readers use Table, which is built on this.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "io/files/lines.hpp"

namespace berth {

struct Dialect {
  char delimiter = ',';
  bool quoting = true;
};

// Reused from row to row, so that it stops allocating.
class Row {
 public:
  // `line` must outlive the cells. A quoted cell that is still open at its end goes on in the lines
  // of `more`; without `more`, it ends there.
  void split(std::string_view line, Dialect dialect, LineReader* more = nullptr);

  std::size_t size() const { return size_; }

  // Without its quotes and the spaces around it.
  [[gnu::always_inline]] std::string_view operator[](std::size_t cell) const {
    const std::string_view text(text_ + starts_[cell], starts_[cell + 1] - starts_[cell] - 1);
    return may_have_spaces_ ? trimmed(text) : text;
  }

  // Whether the cells from `first` on are all empty.
  bool empty_from(std::size_t first) const {
    while (first < size_ && (*this)[first].empty()) ++first;
    return first >= size_;
  }

 private:
  void split_quoted(std::string_view line, char delimiter, LineReader* more);
  std::string_view take_quoted(std::string_view rest, LineReader* more);

  const char* text_ = nullptr;
  std::vector<std::uint32_t> starts_;  // one more than there are cells; the rest is spare room
  std::size_t size_ = 0;
  bool may_have_spaces_ = false;
  std::string unquoted_;
};

}  // namespace berth
