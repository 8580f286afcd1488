// Turns text as people save it into one encoding with one kind of line end.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <iconv.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/files/stream.hpp"

namespace berth {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kLongestCharacter = 4;

// The name of the encoding if it is UTF-16 or UTF-32, or else null.
const char* wide_encoding(std::string_view start) {
  if (start.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (start.starts_with("\xff\xfe")) return "UTF-16LE";
  if (start.starts_with("\xfe\xff")) return "UTF-16BE";
  if (start.size() < kLongestCharacter) return nullptr;
  const auto ascii = [&](std::size_t low, std::size_t high) {
    return start[high] == 0 && start[low] >= '\t' && start[low] <= '~';
  };
  if (ascii(0, 1) && ascii(2, 3)) return "UTF-16LE";
  return ascii(1, 0) && ascii(3, 2) ? "UTF-16BE" : nullptr;
}

class WideStream final : public ByteStream {
 public:
  WideStream(StreamPtr bytes, const char* encoding, std::string name)
      : bytes_(std::move(bytes)),
        encoding_(encoding),
        name_(std::move(name)),
        converter_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw std::system_error(errno, std::generic_category(), encoding);
    }
  }
  ~WideStream() override { iconv_close(converter_); }

  std::string_view next() override {
    for (std::string_view block = bytes_->next(); !block.empty(); block = bytes_->next()) {
      waiting_ += block;
      utf8_.resize(2 * waiting_.size());
      char* from = waiting_.data();
      char* to = utf8_.data();
      std::size_t unread = waiting_.size();
      std::size_t room = utf8_.size();
      iconv(converter_, &from, &unread, &to, &room);
      if (unread >= kLongestCharacter) fail();
      waiting_.erase(0, waiting_.size() - unread);
      if (room < utf8_.size()) return {utf8_.data(), utf8_.size() - room};
    }
    if (!waiting_.empty()) fail();
    return {};
  }

 private:
  [[noreturn]] void fail() const {
    throw InputError(
        fmt::format("{}: begins as {} text but is cut short or corrupt", name_, encoding_));
  }

  StreamPtr bytes_;
  std::string_view encoding_;
  std::string name_;
  iconv_t converter_;
  std::string waiting_;
  std::string utf8_;
};

constexpr char kDosEndOfFile = '\x1a';

bool needs_care(char byte) {
  return static_cast<signed char>(byte) < 0 || byte == '\r' || byte == kDosEndOfFile;
}

// Has no early exit, so that it runs on vectors.
bool is_clean(std::string_view block) {
  unsigned char found = 0;
  for (const char byte : block) found |= static_cast<unsigned char>(needs_care(byte));
  return found == 0;
}

std::string from_windows_1252(unsigned char byte) {
  constexpr std::u16string_view kFirstRows = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
  const unsigned code = byte < 0xa0 ? kFirstRows[byte - 0x80] : byte;
  const auto tail = [&](unsigned shift) {
    return static_cast<char>(0x80 | (code >> shift & 0x3f));
  };
  if (code < 0x800) return {static_cast<char>(0xc0 | code >> 6), tail(0)};
  return {static_cast<char>(0xe0 | code >> 12), tail(6), tail(0)};
}

class CleanStream final : public ByteStream {
 public:
  explicit CleanStream(StreamPtr bytes) : bytes_(std::move(bytes)) {}

  std::string_view next() override {
    for (clean_.clear(); clean_.empty();) {
      const std::string_view block = bytes_->next();
      if (waiting_.empty() && is_clean(block)) return block;
      waiting_ += block;
      // A character or a CRLF may go on in the next block.
      const std::size_t held_back = block.empty() ? 0 : kLongestCharacter - 1;
      std::string_view rest = waiting_;
      while (!rest.empty() && (rest.size() > held_back || !needs_care(rest.front()))) {
        rest.remove_prefix(clean_some(rest));
      }
      waiting_.erase(0, waiting_.size() - rest.size());
    }
    return clean_;
  }

 private:
  // Returns how many bytes it took.
  std::size_t clean_some(std::string_view text) {
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    if (text.starts_with("\r\n") || text.front() == kDosEndOfFile) return 1;
    if (text.starts_with(kByteOrderMark)) return kByteOrderMark.size();
    if (text.front() == '\r') {
      clean_ += '\n';
      return 1;
    }
    const auto special = std::ranges::find_if(text, [](char byte) { return needs_care(byte); });
    const std::size_t length =
        special == text.begin() ? printable_length(text) : special - text.begin();
    if (length == 0) clean_ += from_windows_1252(text.front());
    clean_ += text.substr(0, length);
    return std::max<std::size_t>(length, 1);
  }

  StreamPtr bytes_;
  std::string waiting_;
  std::string clean_;
};

}  // namespace

StreamPtr as_text(StreamPtr bytes, std::string name) {
  std::string start = read_at_least(*bytes, kLongestCharacter);
  const char* encoding = wide_encoding(start);
  bytes = stream_of(std::move(start), std::move(bytes));
  if (encoding != nullptr) {
    bytes = std::make_unique<WideStream>(std::move(bytes), encoding, std::move(name));
  }
  return std::make_unique<CleanStream>(std::move(bytes));
}

}  // namespace berth
