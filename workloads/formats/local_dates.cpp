#include "workloads/formats/local_dates.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <tuple>

namespace berth {
namespace {

// The submission, the eligibility, the start and the end.
using Instants = std::array<std::optional<Time>, 4>;

// The lowest is the likeliest.
std::tuple<int, Time, Time> misfit_of(const Instants& instants, std::optional<Time> span) {
  int out_of_order = 0;
  Time last = instants.front().value_or(0);
  for (const std::optional<Time>& instant : instants) {
    out_of_order += instant.value_or(last) < last ? 1 : 0;
    last = instant.value_or(last);
  }
  const auto& [submit, eligible, start, end] = instants;
  const Time error = start && end && span ? std::abs(*end - *start - *span) : 0;
  return {out_of_order, error, last - eligible.value_or(0) + last - submit.value_or(0)};
}

}  // namespace

void move_to_utc(Job& job, const TimeZone& zone, Time suspended) {
  const Instants local{job.submit, job.eligible(), job.recorded.start, job.recorded.end};
  Instants first;
  Instants last;
  for (std::size_t at = 0; at < local.size(); ++at) {
    if (const std::optional<Time> time = local[at]) {
      const auto [early, late] = zone.instants_of(*time);
      first[at] = early;
      last[at] = late;
    }
  }
  const auto span = job.duration ? std::optional(*job.duration + suspended) : std::nullopt;
  Instants best = first;
  for (unsigned late = 1; first != last && late < 1U << local.size(); ++late) {
    Instants tried;
    for (std::size_t at = 0; at < local.size(); ++at)
      tried[at] = (late >> at & 1U) != 0 ? last[at] : first[at];
    if (misfit_of(tried, span) < misfit_of(best, span)) best = tried;
  }
  if (!job.preexisting) {
    job.submit = best[0].value_or(0);
    job.held = best[1].value_or(0) - job.submit;
  }
  job.recorded.start = best[2];
  job.recorded.end = best[3];
  if (job.deletion) job.deletion = std::max(zone.instants_of(*job.deletion).front(), job.submit);
}

bool shows_clock_change(const Job& job, Time suspended, Time offset) {
  constexpr Time kEndOfNight = 4 * kHour;
  const auto& [start, end] = std::tie(job.recorded.start, job.recorded.end);
  if (!start || !end || !job.duration) return false;
  const Time error = std::abs(*end - *start - *job.duration - suspended);
  return std::abs(error - kHour) <= kSecond && ((*start + offset) % kDay <= kEndOfNight ||
                                                (*start + offset) / kDay != (*end + offset) / kDay);
}

}  // namespace berth
