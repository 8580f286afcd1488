#pragma once

#include <algorithm>
#include <cstddef>

#include <sys/resource.h>

namespace berth {

// Room for a mere guess must not use up a cap on memory: the next line may be a fault to report.
inline std::size_t most_rows_worth_reserving() {
  constexpr std::size_t kBytesForARow = 4096;  // several times what any reader takes
  std::size_t rows = 4'000'000;
  for (const auto kind : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap{}; getrlimit(kind, &cap) == 0)
      rows = std::min(rows, cap.rlim_cur / kBytesForARow);
  }
  return rows;
}

}  // namespace berth
