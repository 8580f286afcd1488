// Numbers for people to read, in messages, terminal text and pages. No locale changes them, and a
// value that is not finite reads "n/a".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/units.hpp"

namespace berth {

// "23,871"
std::string format_count(std::int64_t count);

// "0.0123", "12.3", "12,346", "1.23e18": `digits` significant digits (1 to 17) without trailing
// zeros. Digits before the point are all kept, below 1e15.
std::string format_number(double value, int digits = 3);

// "65.2%" for 0.652. Only 0 and 1 read "0%" and "100%"; near them come "<0.1%" and ">99.9%".
std::string format_percent(double fraction);

// "0 s", "0.25 s", "59 s", "12.5 min", "3.2 h", "2.1 d"
std::string format_span(double seconds);

// "1 job", "2,047 jobs"
std::string counted(std::int64_t count, std::string_view noun);

// "CPU", "memory", "disk", "GPU", "RDMA"
std::string_view title_of(Resource resource);

// Cores, GiB, GPUs and percent of an RNIC: the units that people, scenarios and summaries use.
std::string_view usual_unit(Resource resource);

double in_usual_unit(Resource resource, auto amount) {
  constexpr PerResource<double> kPerUnit{kCore, kGiB, kGiB, kWholeGpu, 1};
  return static_cast<double>(amount) / kPerUnit[resource];
}

// "393,616 cores", "512 GiB of memory", "2.5 GPUs"
std::string format_amount(Resource resource, Amount amount);

}  // namespace berth
