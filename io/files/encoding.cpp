// Turns text as people save it into one encoding with one kind of line end. ICU is loaded only for
// a file that is not ASCII.
#include <array>
#include <span>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "io/files/stream.hpp"

// ICU's names are macros that add its version, so they are expanded here before they are looked up.
#define BERTH_ICU(part, function) BERTH_LOADED("libicu" #part ".so." U_ICU_VERSION_SHORT, function)

namespace berth {
namespace {

using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

constexpr std::string_view kUtf8 = "UTF-8";
constexpr std::size_t kSniffed = 32;

Converter converter_for(std::string_view encoding) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(BERTH_ICU(uc, ucnv_open)(std::string(encoding).c_str(), &status),
                      BERTH_ICU(uc, ucnv_close));
  if (!converter) throw std::runtime_error(fmt::format("ICU cannot convert {}", encoding));
  return converter;
}

// ICU only chooses among the forms of Unicode. Its guess at a code page would rest on a few names,
// and a wrong one would change them silently.
std::string_view encoding_of(std::string_view start) {
  constexpr int kTwoLatinCharacters = 30;  // any bytes at all get a confidence of 10
  // UTF-16 and UTF-32 have one of these in a byte-order mark, and in each ASCII character.
  if (start.find_first_of(std::string_view("\0\xff", 2)) == std::string_view::npos) return kUtf8;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UCharsetDetector, void (*)(UCharsetDetector*)> detector(
      BERTH_ICU(i18n, ucsdet_open)(&status), BERTH_ICU(i18n, ucsdet_close));
  BERTH_ICU(i18n, ucsdet_setText)(detector.get(), start.data(), static_cast<int>(start.size()),
                                  &status);
  int count = 0;
  const UCharsetMatch** matches =
      BERTH_ICU(i18n, ucsdet_detectAll)(detector.get(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    if (BERTH_ICU(i18n, ucsdet_getConfidence)(match, &status) < kTwoLatinCharacters) break;
    const std::string_view name = BERTH_ICU(i18n, ucsdet_getName)(match, &status);
    if (name.starts_with("UTF-") && name != kUtf8) return name;
  }
  return kUtf8;
}

// ICU calls this with the bytes that are not UTF-8.
void read_as_windows_1252(const void* /*context*/, UConverterToUnicodeArgs* output,
                          const char* bytes, int size, UConverterCallbackReason reason,
                          UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  thread_local const Converter windows = converter_for("windows-1252");
  std::array<UChar, 8> text{};
  *status = U_ZERO_ERROR;
  const int length =
      BERTH_ICU(uc, ucnv_toUChars)(windows.get(), text.data(), text.size(), bytes, size, status);
  BERTH_ICU(uc, ucnv_cbToUWriteUChars)(output, text.data(), length, 0, status);
}

// Has no early exit, so that it runs on vectors.
bool is_ascii(std::string_view block) {
  unsigned char bits = 0;
  for (const char byte : block) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

// Its blocks hold whole characters.
class Utf8Stream final : public ByteStream {
 public:
  Utf8Stream(StreamPtr bytes, std::string_view encoding, std::string name)
      : bytes_(std::move(bytes)), encoding_(encoding), name_(std::move(name)) {}

  std::string_view next() override {
    for (;;) {
      const std::string_view block = bytes_->next();
      if (encoding_ == kUtf8 && !is_within_character_ && is_ascii(block)) return block;
      const std::string_view text = convert(block);
      if (!text.empty() || block.empty()) return text;
    }
  }

 private:
  std::string_view convert(std::string_view block) {
    UErrorCode status = U_ZERO_ERROR;
    if (!from_) {
      from_ = converter_for(encoding_);
      to_ = converter_for(kUtf8);
      const auto on_bad_bytes =
          encoding_ == kUtf8 ? read_as_windows_1252 : BERTH_ICU(uc, UCNV_TO_U_CALLBACK_STOP);
      BERTH_ICU(uc, ucnv_setToUCallBack)(from_.get(), on_bad_bytes, nullptr, nullptr, nullptr,
                                         &status);
    }
    text_.resize(3 * (block.size() + U8_MAX_LENGTH));
    char* end = text_.data();
    const char* unread = block.empty() ? "" : block.data();
    std::array<UChar, 1024> pivot{};
    UChar* pivot_start = pivot.data();
    UChar* pivot_end = pivot.data();
    BERTH_ICU(uc, ucnv_convertEx)(to_.get(), from_.get(), &end, end + text_.size(), &unread,
                                  unread + block.size(), pivot.data(), &pivot_start, &pivot_end,
                                  pivot.data() + pivot.size(), 0, static_cast<UBool>(block.empty()),
                                  &status);
    is_within_character_ = BERTH_ICU(uc, ucnv_toUCountPending)(from_.get(), &status) > 0;
    if (status <= U_ZERO_ERROR) return {text_.data(), end};
    throw InputError(
        fmt::format("{}: begins as {} text but is cut short or corrupt", name_, encoding_));
  }

  StreamPtr bytes_;
  std::string_view encoding_;
  std::string name_;
  Converter from_{nullptr, nullptr};
  Converter to_{nullptr, nullptr};
  bool is_within_character_ = false;
  std::string text_;
};

// Makes LF of CRLF and CR, and drops byte-order marks and the end-of-file mark of DOS.
class LineEndStream final : public ByteStream {
 public:
  explicit LineEndStream(StreamPtr text) : text_(std::move(text)) {}

  std::string_view next() override {
    for (;;) {
      std::string_view block = text_->next();
      if (block.empty()) return block;
      if (std::exchange(ended_in_cr_, block.ends_with('\r')) && block.starts_with('\n'))
        block.remove_prefix(1);
      for (const auto& [from, to] : kChanges) block = replaced(block, from, to);
      if (!block.empty()) return block;
    }
  }

 private:
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kChanges{
      {{"\r\n", "\n"}, {"\r", "\n"}, {"\xef\xbb\xbf", ""}, {"\x1a", ""}}};

  std::string_view replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::size_t at = text.find(from);
    if (at == std::string_view::npos) return text;
    spare_.clear();
    for (; at != std::string_view::npos; at = text.find(from)) {
      spare_.append(text.substr(0, at)).append(to);
      text.remove_prefix(at + from.size());
    }
    spare_.append(text).swap(clean_);
    return clean_;
  }

  StreamPtr text_;
  bool ended_in_cr_ = false;
  std::string clean_;
  std::string spare_;
};

}  // namespace

StreamPtr as_text(StreamPtr bytes, std::string name) {
  std::string start = read_at_least(*bytes, kSniffed);
  const std::string_view encoding = encoding_of(std::string_view(start).substr(0, kSniffed));
  return std::make_unique<LineEndStream>(std::make_unique<Utf8Stream>(
      stream_of(std::move(start), std::move(bytes)), encoding, std::move(name)));
}

}  // namespace berth
