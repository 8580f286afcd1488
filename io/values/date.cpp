// The date library reads days and zones. It reads from a stream, which takes microseconds, so the
// time of day is cut out first, and what is left is read once and remembered.
#include "io/values/date.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

// Names are English in any locale, whatever the library was packaged with.
#undef ONLY_C_LOCALE
#define ONLY_C_LOCALE 1
#include <date/date.h>
#include <fmt/core.h>

#include "base/name_table.hpp"
#include "base/text.hpp"

namespace berth {
namespace {

using Reading = std::variant<Time, DateFault>;

// Abbreviations with several meanings, such as CST and IST, are left out.
constexpr std::array<std::string_view, 13> kZones{"z",   "utc", "gmt", "pst",  "pdt", "mst", "mdt",
                                                  "est", "edt", "cet", "cest", "jst", "hkt"};
constexpr std::array kZoneHours{0, 0, 0, -8, -7, -7, -6, -5, -4, 1, 2, 9, 8};
constexpr std::array<std::string_view, 19> kFillers{
    "-",  " ",  "/",  ".",  ",",  "\u00a0", "\u202f", "年",   "月",   "日",
    "st", "nd", "rd", "th", "at", "t",      "tues",   "thur", "thurs"};
// Stands where the time of day was, if anything follows it.
constexpr char kClockMark = ':';

std::string_view take_while(std::string_view& text, auto wanted) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, wanted));
  text.remove_prefix(taken.size());
  return taken;
}

struct Parsed {
  date::fields<std::chrono::seconds> fields{};
  std::chrono::minutes offset{};
};

std::optional<Parsed> parsed_as(const char* format, const std::string& text) {
  thread_local std::istringstream stream;
  stream.clear();
  stream.str(text);
  Parsed parsed;
  date::from_stream(stream, format, parsed.fields, static_cast<std::string*>(nullptr),
                    &parsed.offset);
  return stream && stream.rdbuf()->in_avail() <= 0 ? std::optional(parsed) : std::nullopt;
}

// A date without its time of day.
class Day {
 public:
  explicit Day(std::string_view text) {
    while (!text.empty()) {
      if (!take_part(text)) return;
    }
    read_day();
  }

  ParsedDate at(Time clock, DateOrders allowed) const {
    if (clock > (half_ ? 13 * kHour - 1 : kDay + kSecond)) return {DateFault::malformed};
    ParsedDate parsed{midnight_};
    if (orders_.any()) parsed = {midnight_in(allowed), orders_, true};
    if (Time* time = std::get_if<Time>(&parsed.time))
      *time += half_ ? clock % (12 * kHour) + *half_ : clock;
    return parsed;
  }

 private:
  bool take_part(std::string_view& text) {
    const char first = text.front();
    if (is_letter(first)) return read_word(lowered(take_while(text, is_letter)));
    if (is_digit(first)) {
      const std::string_view digits = take_while(text, is_digit);
      if (numbers_.empty()) is_dotted_ = text.starts_with('.');
      numbers_ +=
          numbers_.empty() && digits.size() == 8
              ? fmt::format("/{}/{}/{}", digits.substr(0, 4), digits.substr(4, 2), digits.substr(6))
              : fmt::format("/{}", digits);
      return true;
    }
    if (has_clock_ && !numbers_.empty() && (first == '+' || first == '-')) {
      text.remove_prefix(1);
      return read_offset(first + std::string(take_while(text, [](char byte) {
                           return is_digit(byte) || byte == ':';
                         })));
    }
    if (first == kClockMark) {
      text.remove_prefix(1);
      return !std::exchange(has_clock_, true);
    }
    const auto* filler =
        std::ranges::find_if(kFillers, [&](std::string_view one) { return text.starts_with(one); });
    if (filler != kFillers.end()) text.remove_prefix(filler->size());
    return filler != kFillers.end();
  }

  bool read_word(const std::string& word) {
    if (word == "am" || word == "pm") {
      half_ = word == "pm" ? 12 * kHour : 0;
      return has_clock_;
    }
    if (const auto* zone = std::ranges::find(kZones, word); zone != kZones.end()) {
      zone_ = kZoneHours[zone - kZones.begin()] * kHour;
    } else if (std::ranges::count(kFillers, word) == 0 && !parsed_as("%a", word)) {
      return std::exchange(month_, word == "sept" ? "sep" : word).empty();
    }
    return true;
  }

  bool read_offset(const std::string& text) {
    const auto parsed = parsed_as(text.size() == 5 && is_digit(text[2]) ? "%z" : "%Ez", text);
    // The library takes any hours, and up to 99 minutes.
    if (!parsed || offset_ || abs(parsed->offset) >= std::chrono::hours(15) ||
        text[text.size() - 2] > '5')
      return false;
    offset_ = parsed->offset.count() * kMinute;
    return true;
  }

  std::optional<date::year_month_day> day_as(const char* format) const {
    const auto parsed = parsed_as(format, month_ + numbers_);
    return parsed && parsed->fields.ymd.ok() ? std::optional(parsed->fields.ymd) : std::nullopt;
  }

  Time midnight_of(date::year_month_day day) const {
    return date::sys_days(day).time_since_epoch().count() * kDay - offset_.value_or(zone_);
  }

  void read_day() {
    const auto formats = month_.empty() ? std::array{"/%Y/%m/%d", is_dotted_ ? "/%d/%m/%Y" : ""}
                                        : std::array{"%b/%d/%Y", "%b/%Y/%d"};
    for (const char* format : formats) {
      const auto day = day_as(format);
      if (!day) continue;
      midnight_ = DateFault::ambiguous;
      if (day->year() < date::year(1000)) continue;
      midnight_ = midnight_of(*day);
      return;
    }
    if (!month_.empty()) return;
    // 01.02.2024 has the day first wherever it is used.
    const bool has_short_year = numbers_.size() - numbers_.rfind('/') == 3;
    const auto by_order = has_short_year
                              ? std::array{"/%d/%m/%y", is_dotted_ ? "" : "/%m/%d/%y", "/%y/%m/%d"}
                              : std::array{"/%d/%m/%Y", is_dotted_ ? "" : "/%m/%d/%Y", ""};
    for (std::size_t order = 0; order < by_order.size(); ++order) {
      const auto day = day_as(by_order[order]);
      if (!day || day->year() < date::year(1000)) continue;
      // A year has two digits, so 3/1/24 does not begin with one.
      if (order == kYearFirst && numbers_.find('/', 1) != 3) continue;
      orders_.set(order);
      midnights_[order] = midnight_of(*day);
    }
  }

  Reading midnight_in(DateOrders allowed) const {
    std::optional<Time> found;
    for (std::size_t order = 0; order < midnights_.size(); ++order) {
      if (!allowed[order] || !orders_[order]) continue;
      if (found.value_or(midnights_[order]) != midnights_[order]) return DateFault::ambiguous;
      found = midnights_[order];
    }
    return found ? Reading(*found) : DateFault::malformed;
  }

  static constexpr std::size_t kYearFirst = 2;

  std::string month_;    // its name
  std::string numbers_;  // each after a slash, in the order written
  bool is_dotted_ = false;
  bool has_clock_ = false;
  std::optional<Time> half_;  // with AM or PM, when that half of the day begins
  std::optional<Time> offset_;
  Time zone_ = 0;                            // by its name
  Reading midnight_ = DateFault::malformed;  // unless it depends on the order
  DateOrders orders_;
  std::array<Time, kAnyDateOrder.size()> midnights_{};  // by order
};

const Day& remembered_day(std::string_view text) {
  constexpr std::size_t kMaxRemembered = 10'000;
  thread_local struct {
    NameTable texts;
    std::vector<Day> days{Day("")};
  } known;
  if (known.days.size() > kMaxRemembered) known = {};
  const NameId id = known.texts.intern(text);
  return id < known.days.size() ? known.days[id] : known.days.emplace_back(text);
}

// Takes 9:05, 09:05:00 or 090500, with any fraction of a second, from the front of `text`.
std::optional<Time> take_clock(std::string_view& text) {
  const auto digit_at = [&](std::size_t at) { return at < text.size() && is_digit(text[at]); };
  const auto pair_at = [&](std::size_t at) { return (text[at] - '0') * 10 + (text[at + 1] - '0'); };
  const Time hours = digit_at(1) ? pair_at(0) : text[0] - '0';
  text.remove_prefix(digit_at(1) ? 2 : 1);
  const std::size_t gap = text.starts_with(':') ? 1 : 0;
  Time seconds = hours * 3600;
  for (const Time unit : {60, 1}) {
    const bool is_there = digit_at(gap) && digit_at(gap + 1) && (gap == 0 || text[0] == ':');
    if (!is_there && unit == 1) break;
    if (!is_there || pair_at(gap) > (unit == 1 ? 60 : 59)) return std::nullopt;
    seconds += pair_at(gap) * unit;
    text.remove_prefix(gap + 2);
  }
  if (digit_at(0)) return std::nullopt;
  Time microseconds = 500;  // so that the division rounds
  if (digit_at(1) && (text[0] == '.' || text[0] == ',')) {
    text.remove_prefix(1);
    Time unit = 1'000'000;
    for (const char digit : take_while(text, is_digit))
      microseconds += (digit - '0') * (unit /= 10);
  }
  return seconds * kSecond + microseconds / 1000;
}

// The first digits that a colon follows, or that end a compact 20230715090500 or 20230715T090500.
std::size_t start_of_clock(std::string_view text) {
  if (text.size() > 13 && text[13] == ':' && text[7] == '-' && !is_digit(text[10]))
    return 11;  // ISO 8601
  for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
    const char byte = at < text.size() ? text[at] : ' ';
    if (is_digit(byte)) continue;
    if (byte == ':') return start;
    if (at - start == 6 || at - start == 14) return at - 6;
    start = at + 1;
  }
  return std::string_view::npos;
}

}  // namespace

ParsedDate parse_date_in(DateOrders allowed, std::string_view text) {
  constexpr std::size_t kLongest = 80;
  if (text.size() > kLongest) return {DateFault::malformed};
  const std::size_t start = start_of_clock(text);
  if (start == std::string_view::npos) {
    const bool is_cut_short =
        text.size() > 1 && text.back() == 'T' && is_digit(text[text.size() - 2]);
    return is_cut_short ? ParsedDate{DateFault::malformed} : remembered_day(text).at(0, allowed);
  }
  std::string_view after = text.substr(start);
  const std::optional<Time> clock = is_digit(after.front()) ? take_clock(after) : std::nullopt;
  if (!clock) return {DateFault::malformed};
  if (after.empty()) return remembered_day(text.substr(0, start)).at(*clock, allowed);
  std::array<char, kLongest> day{};
  day[text.copy(day.data(), start)] = kClockMark;
  const std::size_t size = start + 1 + after.copy(day.data() + start + 1, after.size());
  return remembered_day({day.data(), size}).at(*clock, allowed);
}

bool names_zone(std::string_view text) {
  text.remove_prefix(std::min(start_of_clock(text), text.size()));
  if (text.empty() || !is_digit(text.front()) || !take_clock(text)) return false;
  while (!text.empty()) {
    const std::string_view word = take_while(text, is_letter);
    if (std::ranges::count(kZones, lowered(word)) > 0) return true;
    if (!word.empty()) continue;
    if (text.front() == '+' || text.front() == '-') return true;
    text.remove_prefix(1);
  }
  return false;
}

}  // namespace berth
