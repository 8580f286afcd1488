// ICU has the rules of each zone. It is loaded only if a zone is named, and asked only once.
#include "io/values/time_zone.hpp"

#include <algorithm>
#include <memory>
#include <string>

#include <unicode/ucal.h>

#include "base/shared_library.hpp"

// ICU's names are macros that add its version, so they are expanded here before they are looked up.
#define BERTH_CALENDAR(function) BERTH_LOADED("libicui18n.so." U_ICU_VERSION_SHORT, function)

namespace berth {

std::optional<TimeZone> TimeZone::named(std::string_view name) {
  // ICU also knows abbreviations, and takes BST for Bangladesh.
  if (name != "UTC" && name.find('/') == std::string_view::npos) return std::nullopt;
  const std::u16string id(name.begin(), name.end());
  const auto length = static_cast<int>(id.size());
  UErrorCode status = U_ZERO_ERROR;
  std::array<UChar, 128> canonical{};
  BERTH_CALENDAR(ucal_getCanonicalTimeZoneID)(id.data(), length, canonical.data(), canonical.size(),
                                              nullptr, &status);
  const std::unique_ptr<UCalendar, void (*)(UCalendar*)> calendar(
      BERTH_CALENDAR(ucal_open)(id.data(), length, "", UCAL_GREGORIAN, &status),
      BERTH_CALENDAR(ucal_close));
  if (U_FAILURE(status)) return std::nullopt;

  TimeZone zone;
  for (UDate time = -2 * kDay;; zone.changes_.push_back(static_cast<Time>(time))) {
    BERTH_CALENDAR(ucal_setMillis)(calendar.get(), time, &status);
    const auto field = [&](UCalendarDateFields which) {
      return Time{BERTH_CALENDAR(ucal_get)(calendar.get(), which, &status)};
    };
    zone.offsets_.push_back(field(UCAL_ZONE_OFFSET) + field(UCAL_DST_OFFSET));
    const bool changes_again = BERTH_CALENDAR(ucal_getTimeZoneTransitionDate)(
                                   calendar.get(), UCAL_TZ_TRANSITION_NEXT, &time, &status) != 0;
    if (!changes_again || time > kMaxInputTime) return zone;
  }
}

Time TimeZone::offset_at(Time utc) const {
  return offsets_[std::ranges::upper_bound(changes_, utc) - changes_.begin()];
}

std::array<Time, 2> TimeZone::instants_of(Time local) const {
  const Time before = local - offset_at(local - kDay);
  const Time after = local - offset_at(local + kDay);
  const auto shows_it = [&](Time utc) { return utc + offset_at(utc) == local; };
  // A time that the clocks skipped counts as if they had not yet changed.
  if (before == after || !shows_it(after)) return {before, before};
  return {shows_it(before) ? before : after, after};
}

Time clock_after(Time local, Time span, const TimeZone* zone) {
  if (zone == nullptr) return local + span;
  const Time utc = zone->instants_of(local).front() + span;
  return utc + zone->offset_at(utc);
}

}  // namespace berth
