// Writes CSV of any length, quickly.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace berth::report {

// Milliseconds or milli-units, written as a decimal without trailing zeros: 1500 is "1.5".
struct Thousandths {
  std::int64_t count = 0;
};

// Rows end in "\n". Call finish() after the last one: the destructor hands nothing over, since a
// sink may throw.
class CsvWriter {
 public:
  // Takes the output in order, in chunks that are valid only during the call.
  using Sink = std::function<void(std::string_view)>;

  explicit CsvWriter(Sink sink);

  // Quoted when needed. Text that a spreadsheet would take for a formula gets a leading apostrophe.
  void cell(std::string_view text) { text.empty() ? cell(std::nullopt) : put_text(text); }
  // The shortest digits that read back as `value`; empty if it is not finite.
  void cell(double value);
  void cell(Thousandths value) {
    value.count % 1000 == 0 ? cell(value.count / 1000) : put_fraction(value);
  }
  void cell(std::nullopt_t /*empty*/) { close_cell(open_cell()); }

  // A bool is written as 0 or 1.
  template <std::integral Integer>
  void cell(Integer value) {
    if (static_cast<std::uint64_t>(value) < 10) {
      char* const at = open_cell();
      *at = static_cast<char>('0' + value);
      close_cell(at + 1);
    } else if constexpr (std::signed_integral<Integer>) {
      close_cell(put_signed(open_cell(), value));
    } else {
      close_cell(put_unsigned(open_cell(), value));
    }
  }

  template <typename Value>
  void cell(const std::optional<Value>& value) {
    value ? cell(*value) : cell(std::nullopt);
  }

  void end_row();

  // Adds the cells to the row and ends it.
  void row(const auto&... values) {
    cells(values...);
    end_row();
  }

  void cells(const auto&... values) { (cell(values), ...); }

  void finish();

 private:
  static constexpr std::size_t kLongestNumber = 32;

  // Where to write a cell of up to `length` bytes.
  char* open_cell(std::size_t length = kLongestNumber) {
    if (used_ + length + 1 > buffer_.size()) make_room(length + 1);
    char* const at = buffer_.data() + used_;
    *at = ',';
    return at + (in_row_ ? 1 : 0);
  }

  void close_cell(const char* end) {
    used_ = static_cast<std::size_t>(end - buffer_.data());
    in_row_ = true;
  }

  // These return the end of the number, and may spoil three bytes beyond it.
  static char* put_signed(char* at, std::int64_t value);
  static char* put_unsigned(char* at, std::uint64_t value);

  void put_text(std::string_view text);
  void put_fraction(Thousandths value);
  void make_room(std::size_t length);

  Sink sink_;
  std::vector<char> buffer_;
  std::size_t used_ = 0;
  bool in_row_ = false;
};

}  // namespace berth::report
