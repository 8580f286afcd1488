// {from, to, step}, in exact decimals.
#pragma once

#include <optional>
#include <string>

#include "scenario/tree/setting.hpp"

namespace berth::sweep {

// In units of 1e-12.
__extension__ using Decimal = __int128;

struct Range {
  Decimal from = 0;
  Decimal step = 0;
  Decimal count = 0;
  std::string unit{};  // the smallest of those written

  // "0.3", "1536GiB"
  std::string operator[](std::size_t position) const;
};

// Whether a map is meant as a range, rightly written or not.
bool looks_like_range(const Setting& map);

// Nothing, and problems under `path`, if it is not one.
std::optional<Range> read_range(const Setting& map, const std::string& path, Problems& problems);

}  // namespace berth::sweep
