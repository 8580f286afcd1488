// The clocks of a place, for dates that name no zone.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "base/units.hpp"

namespace berth {

class TimeZone {
 public:
  static constexpr std::string_view kExpected =
      "a zone of the IANA database, such as Europe/Berlin or America/New_York, or UTC";

  // Nothing if there is no such zone.
  static std::optional<TimeZone> named(std::string_view name);

  // How far the clocks are ahead of UTC.
  Time offset_at(Time utc) const;

  // When the clocks first and last show `local`. The two differ only in an hour that is repeated.
  std::array<Time, 2> instants_of(Time local) const;

 private:
  std::vector<Time> changes_;  // in UTC, in order
  std::vector<Time> offsets_;  // before each change, and after the last
};

// What the clocks show `span` after they first show `local`. Without a zone, they never change.
Time clock_after(Time local, Time span, const TimeZone* zone);

}  // namespace berth
