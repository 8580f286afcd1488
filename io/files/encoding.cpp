// Turns text as people save it into one encoding with one kind of line end. ICU is loaded only for
// a file that is not ASCII.
#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"
#include "io/files/stream.hpp"

// ICU's names are macros that add its version, so they are expanded here before they are looked up.
#define BERTH_ICU(part, function) BERTH_LOADED("libicu" #part ".so." U_ICU_VERSION_SHORT, function)

namespace berth {
namespace {

using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

constexpr std::string_view kUtf8 = "UTF-8";
constexpr std::string_view kCodePage = "windows-1252";

Converter converter_for(std::string_view encoding) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(BERTH_ICU(uc, ucnv_open)(std::string(encoding).c_str(), &status),
                      BERTH_ICU(uc, ucnv_close));
  if (!converter) throw std::runtime_error(fmt::format("ICU cannot convert {}", encoding));
  return converter;
}

// The form of Unicode that ICU finds in `sample`, or else the one code page that berth reads. ICU's
// guess among code pages rests on a few names, and a wrong one would change them silently.
std::string_view encoding_of(std::string_view sample) {
  constexpr int kTwoLatinCharacters = 30;  // any bytes at all are UTF-16 with a confidence of 10
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UCharsetDetector, void (*)(UCharsetDetector*)> detector(
      BERTH_ICU(i18n, ucsdet_open)(&status), BERTH_ICU(i18n, ucsdet_close));
  BERTH_ICU(i18n, ucsdet_setText)(detector.get(), sample.data(), static_cast<int>(sample.size()),
                                  &status);
  int count = 0;
  const UCharsetMatch** matches =
      BERTH_ICU(i18n, ucsdet_detectAll)(detector.get(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    const std::string_view name = BERTH_ICU(i18n, ucsdet_getName)(match, &status);
    const int confidence = BERTH_ICU(i18n, ucsdet_getConfidence)(match, &status);
    if (name == kUtf8 || (name.starts_with("UTF-") && confidence >= kTwoLatinCharacters))
      return name;
  }
  return kCodePage;
}

// Any bytes convert as Windows-1252, so this finds those that make no Western text: four accents
// in a row, an accent in UTF-8 (Ã©), or accents that are mostly GBK's common Han characters.
std::size_t find_foreign_word(std::string_view bytes) {
  const auto byte = [&](std::size_t at) { return at < bytes.size() ? bytes[at] & 0xff : 0; };
  std::size_t han = 0;
  int lead = 0;  // of Han words over others
  for (std::size_t at = 0, end = 0; at < bytes.size(); at = end + 1) {
    for (end = at; byte(end) > 0xa0;) ++end;
    if (end - at >= 4 || (end - at >= 2 && byte(at) == 0xc3 && byte(at + 1) < 0xc0)) return at;
    // Before a letter, two accented capitals are as in CONCEIÇÃO.
    const bool is_paired = byte(end) >= 'A' ? end > at + 1 && byte(at + 1) > 0xde : end == at + 2;
    const bool is_han = is_paired && byte(at) >= 0xb0 && byte(at) <= 0xd7;
    if (is_han) han = at;
    if (end > at) lead += is_han ? 1 : -1;
  }
  return lead > 0 ? han : std::string_view::npos;
}

// Has no early exit, so that it runs on vectors.
bool is_ascii(std::string_view block) {
  unsigned char bits = 0;
  for (const char byte : block) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

// Its blocks hold whole characters. ASCII is the same in UTF-8 and in code pages, so the encoding
// is settled by the first line that has anything else.
class Utf8Stream final : public ByteStream {
 public:
  Utf8Stream(StreamPtr bytes, std::string name)
      : bytes_(std::move(bytes)), name_(std::move(name)) {}

  std::string_view next() override {
    for (;;) {
      const std::string_view block = bytes_->next();
      if (!from_) {
        // In UTF-16 and UTF-32, an ASCII character has a zero byte.
        const bool is_wide =
            std::exchange(is_at_start_, false) && block.substr(0, 2).find('\0') != kNoPlace;
        if (!is_wide && is_ascii(block)) return block;
        open_converters(std::string(block));
        continue;
      }
      if (encoding_ == kUtf8 && !is_within_character_ && is_ascii(block)) return block;
      const std::string_view text = convert(block);
      if (!text.empty() || block.empty()) return text;
    }
  }

 private:
  static constexpr std::size_t kNoPlace = std::string_view::npos;

  // Puts `ahead` back, to be read again.
  void open_converters(std::string ahead) {
    constexpr std::size_t kLeastSample = 32;
    ahead += bytes_->next();  // which has the end of the line
    const std::size_t first =
        std::ranges::find_if(ahead, [](unsigned char byte) { return byte == 0 || byte >= 0x80; }) -
        ahead.begin();
    // ICU overlooks a character that is cut short by the end of its sample.
    encoding_ = encoding_of(ahead.substr(0, ahead.find('\n', first + kLeastSample)) + '\n');
    bytes_ = stream_of(std::move(ahead), std::move(bytes_));
    from_ = converter_for(encoding_);
    to_ = converter_for(kUtf8);
    UErrorCode status = U_ZERO_ERROR;
    BERTH_ICU(uc, ucnv_setToUCallBack)(from_.get(), BERTH_ICU(uc, UCNV_TO_U_CALLBACK_STOP), nullptr,
                                       nullptr, nullptr, &status);
  }

  std::string_view convert(std::string_view block) {
    if (const std::size_t at = encoding_ == kCodePage ? find_foreign_word(block) : kNoPlace;
        at != kNoPlace)
      refuse(block, at, "is neither Unicode nor Windows-1252, but perhaps GBK or a mixture");
    text_.resize(3 * (block.size() + U8_MAX_LENGTH));
    char* end = text_.data();
    const char* const begin = block.empty() ? "" : block.data();
    const char* unread = begin;
    std::array<UChar, 1024> pivot{};
    UChar* pivot_start = pivot.data();
    UChar* pivot_end = pivot.data();
    UErrorCode status = U_ZERO_ERROR;
    BERTH_ICU(uc, ucnv_convertEx)(to_.get(), from_.get(), &end, end + text_.size(), &unread,
                                  unread + block.size(), pivot.data(), &pivot_start, &pivot_end,
                                  pivot.data() + pivot.size(), 0, static_cast<UBool>(block.empty()),
                                  &status);
    is_within_character_ = BERTH_ICU(uc, ucnv_toUCountPending)(from_.get(), &status) > 0;
    if (status <= U_ZERO_ERROR) return {text_.data(), end};
    if (encoding_ == kUtf8 && !block.empty())
      refuse(block, unread - begin, "begins as UTF-8, but goes on in another encoding");
    throw InputError(
        fmt::format("{}: begins as {} text but is cut short or corrupt", name_, encoding_));
  }

  [[noreturn]] void refuse(std::string_view block, std::size_t at, std::string_view why) const {
    constexpr std::size_t kShownBefore = 60;
    const std::size_t line = block.substr(0, at).find_last_of("\r\n") + 1;
    block.remove_prefix(std::max(line, at - std::min(at, kShownBefore)));
    throw UnknownEncoding(fmt::format(
        "{}: {}, at {}; save it as UTF-8 (a spreadsheet's \"CSV UTF-8\"), or convert it with iconv",
        name_, why, in_quotes(block.substr(0, block.find_first_of("\r\n")))));
  }

  StreamPtr bytes_;
  std::string name_;
  std::string_view encoding_;
  Converter from_{nullptr, nullptr};
  Converter to_{nullptr, nullptr};
  bool is_at_start_ = true;
  bool is_within_character_ = false;
  std::string text_;
};

// Makes LF of CRLF and CR, and spaces of no-break spaces. Drops byte-order marks, zero-width spaces
// and the end-of-file mark of DOS.
class TidiedStream final : public ByteStream {
 public:
  explicit TidiedStream(StreamPtr text) : text_(std::move(text)) {}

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
  static constexpr auto kChanges =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"\r\n", "\n"},
                                                                    {"\r", "\n"},
                                                                    {"\ufeff", ""},
                                                                    {"\x1a", ""},
                                                                    {"\u00a0", " "},
                                                                    {"\u202f", " "},
                                                                    {"\u200b", ""}});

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
  return std::make_unique<TidiedStream>(
      std::make_unique<Utf8Stream>(std::move(bytes), std::move(name)));
}

}  // namespace berth
