#include "io/values/date.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace berth {
namespace {

constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

// Abbreviations with several meanings, such as CST and IST, are left out.
constexpr std::array<std::pair<std::string_view, int>, 13> kZoneHours{{{"z", 0},
                                                                       {"utc", 0},
                                                                       {"gmt", 0},
                                                                       {"pst", -8},
                                                                       {"pdt", -7},
                                                                       {"mst", -7},
                                                                       {"mdt", -6},
                                                                       {"est", -5},
                                                                       {"edt", -4},
                                                                       {"cet", 1},
                                                                       {"cest", 2},
                                                                       {"jst", 9},
                                                                       {"hkt", 8}}};

// The position, from 1, of the name that `word` spells or abbreviates; 0 if there is none.
int position_of(std::string_view word, std::span<const std::string_view> names) {
  const auto found = std::ranges::find_if(names, [&](std::string_view name) {
    return word.size() >= 3 && equal_ignoring_case(word, name.substr(0, word.size()));
  });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

// Of at most nine digits.
int value_of(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

class DateParser {
 public:
  explicit DateParser(std::string_view text) : rest_(text) {}

  std::variant<Time, DateFault> parse() {
    take_iso_day();
    while (!rest_.empty()) {
      const bool fine = is_digit(rest_.front())    ? read_number()
                        : is_letter(rest_.front()) ? read_word()
                                                   : read_separator();
      if (!fine) return DateFault::malformed;
    }
    if (field_count_ != (month_name_ == 0 ? 3U : 2U)) return DateFault::malformed;
    const auto [first, second, third] = fields_;
    if (month_name_ != 0) {
      if (first.size() == 4) return instant(first, month_name_, value_of(second));
      return second.size() == 4 ? instant(second, month_name_, value_of(first))
                                : DateFault::ambiguous;
    }
    if (first.size() == 4) return instant(first, value_of(second), value_of(third));
    if (third.size() != 4) return DateFault::ambiguous;
    const int one = value_of(first);
    const int other = value_of(second);
    if (dotted_ || one > 12 || one == other) return instant(third, other, one);
    return other > 12 ? instant(third, one, other) : DateFault::ambiguous;
  }

 private:
  std::string_view take_while(bool (*wanted)(char)) {
    std::size_t length = 0;
    while (length < rest_.size() && wanted(rest_[length])) ++length;
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  bool take(std::string_view text) {
    const bool there = !rest_.empty() && rest_.front() == text.front() && rest_.starts_with(text);
    if (there) rest_.remove_prefix(text.size());
    return there;
  }

  // A short cut for the commonest beginning, "2024-01-31 " or "2024-01-31T".
  void take_iso_day() {
    constexpr std::size_t kLength = 11;
    if (rest_.size() <= kLength || rest_[4] != '-' || rest_[7] != '-') return;
    if (rest_[10] != ' ' && rest_[10] != 'T') return;
    for (const std::size_t at : {0, 1, 2, 3, 5, 6, 8, 9}) {
      if (!is_digit(rest_[at])) return;
    }
    fields_ = {rest_.substr(0, 4), rest_.substr(5, 2), rest_.substr(8, 2)};
    field_count_ = fields_.size();
    rest_.remove_prefix(kLength);
  }

  bool read_number() {
    const std::string_view digits = take_while(is_digit);
    if (take(":")) {
      const std::string_view minutes = take_while(is_digit);
      return read_clock(digits, minutes, take(":") ? take_while(is_digit) : "00");
    }
    if (field_count_ == 0 && (digits.size() == 8 || digits.size() == 14)) {
      fields_ = {digits.substr(0, 4), digits.substr(4, 2), digits.substr(6, 2)};
      field_count_ = fields_.size();
      return digits.size() == 8 || read_compact_clock(digits.substr(8));
    }
    if (field_count_ == fields_.size()) return digits.size() == 6 && read_compact_clock(digits);
    fields_[field_count_++] = digits;
    if (field_count_ == 1) dotted_ = rest_.starts_with('.');
    return digits.size() <= 4;
  }

  bool read_compact_clock(std::string_view digits) {
    return read_clock(digits.substr(0, 2), digits.substr(2, 2), digits.substr(4));
  }

  bool read_clock(std::string_view hours, std::string_view minutes, std::string_view seconds) {
    if (clock_ || hours.size() > 2 || minutes.size() != 2 || seconds.size() != 2) return false;
    if (value_of(minutes) > 59 || value_of(seconds) > 60) return false;
    Time clock =
        value_of(hours) * kHour + value_of(minutes) * kMinute + value_of(seconds) * kSecond;
    if (rest_.size() > 1 && is_digit(rest_[1]) && (take(".") || take(","))) {
      const std::string_view fraction = take_while(is_digit).substr(0, 4);
      int tenths_of_milliseconds = value_of(fraction);
      for (std::size_t size = fraction.size(); size < 4; ++size) tenths_of_milliseconds *= 10;
      clock += (tenths_of_milliseconds + 5) / 10;
    }
    clock_ = clock;
    return clock <= kDay + kSecond;
  }

  bool read_word() {
    const std::string_view word = take_while(is_letter);
    const auto is = [&](std::string_view name) { return equal_ignoring_case(word, name); };
    if (is("t")) return !clock_ && !rest_.empty();
    if (is("am") || is("pm")) {
      if (!clock_ || *clock_ >= 13 * kHour) return false;
      clock_ = *clock_ % (12 * kHour) + (is("pm") ? 12 * kHour : 0);
      return true;
    }
    for (const auto& [zone, hours] : kZoneHours) {
      if (!is(zone)) continue;
      if (!has_offset_) offset_ = hours * kHour;
      return true;
    }
    if (const int month = position_of(word, kMonths)) return std::exchange(month_name_, month) == 0;
    return position_of(word, kWeekdays) != 0 || is("st") || is("nd") || is("rd") || is("th") ||
           is("at");
  }

  bool read_separator() {
    const char sign = rest_.front();
    if (clock_ && field_count_ > 0 && (take("+") || take("-")))
      return read_offset(sign == '-' ? -1 : 1);
    return take("-") || take(" ") || take("/") || take(".") || take(",") || take("\u00a0") ||
           take("\u202f") || take("年") || take("月") || take("日");
  }

  bool read_offset(int sign) {
    std::string_view hours = take_while(is_digit);
    std::string_view minutes = take(":") ? take_while(is_digit) : "00";
    if (hours.size() == 4) {
      minutes = hours.substr(2);
      hours.remove_suffix(2);
    }
    if (hours.empty() || hours.size() > 2 || minutes.size() != 2) return false;
    offset_ = sign * (value_of(hours) * kHour + value_of(minutes) * kMinute);
    return !std::exchange(has_offset_, true) && value_of(hours) <= 14 && value_of(minutes) <= 59;
  }

  std::variant<Time, DateFault> instant(std::string_view year, int month, int day) const {
    if (month > 12 || day > 31) return DateFault::malformed;
    const std::chrono::year_month_day date = std::chrono::year(value_of(year)) / month / day;
    if (!date.ok()) return DateFault::malformed;
    return std::chrono::sys_days(date).time_since_epoch().count() * kDay + clock_.value_or(0) -
           offset_;
  }

  std::string_view rest_;
  std::array<std::string_view, 3> fields_{};  // the date's numbers, in the order written
  std::size_t field_count_ = 0;
  bool dotted_ = false;  // 01.02.2024 has the day first wherever it is used
  int month_name_ = 0;
  std::optional<Time> clock_;
  Time offset_ = 0;
  bool has_offset_ = false;
};

}  // namespace

std::variant<Time, DateFault> parse_date(std::string_view text) { return DateParser(text).parse(); }

}  // namespace berth
