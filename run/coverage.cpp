#include "run/coverage.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include "analysis/trace/complete_period.hpp"
#include "base/format.hpp"

namespace berth {
namespace {

// Without a zone, the trace's calendar is taken for UTC.
Time to_utc(Time local, const Trace& trace) {
  return trace.zone ? trace.zone->instants_of(local).front() : local;
}

Time time_in_trace(const PeriodEnd& end, const Trace& trace) {
  if (end.kind == PeriodEnd::Kind::time) return end.value;
  Problems problems;
  if (!trace.origin) {
    problems.add(end.at,
                 expected(end.at, "a time such as 10d, since this workload has no calendar"));
  }
  problems.throw_if_any();
  const Time utc = end.kind == PeriodEnd::Kind::utc_date ? end.value : to_utc(end.value, trace);
  return std::max<Time>(utc - to_utc(trace.origin.value_or(0), trace), 0);
}

}  // namespace

Coverage coverage_of(const PeriodSpec& period, const Trace& trace,
                     std::vector<std::string>& warnings) {
  const Period complete = complete_period(trace);
  Coverage coverage{.means = complete};
  auto& [means, totals] = coverage;
  const auto& [from, to] = period;
  if (from) means.from = totals.from = time_in_trace(*from, trace);
  if (to) means.to = totals.to = time_in_trace(*to, trace);
  if (!from && !to) return coverage;

  const std::string extent =
      fmt::format("the trace is complete from {} to {}", describe_instant(complete.from, trace),
                  describe_instant(complete.to, trace));
  Problems problems;
  if (to && means.length() <= 0) {
    problems.add(to->at, expected(to->at, "an end after the period's start; " + extent));
  } else if (from && means.length() <= 0 && means != complete) {
    problems.add(from->at, expected(from->at, "an earlier start, or a `to`; " + extent));
  }
  problems.throw_if_any();
  if (means.from < complete.from || means.to > complete.to)
    warnings.push_back("period: it takes in time for which jobs may be missing; " + extent);
  return coverage;
}

std::string describe_instant(Time time, const Trace& trace) {
  if (!trace.origin) return format_span(to_seconds(time));
  const Time utc = to_utc(*trace.origin, trace) + time;
  const std::time_t seconds = (utc + (trace.zone ? trace.zone->offset_at(utc) : 0)) / kSecond;
  std::tm date{};
  gmtime_r(&seconds, &date);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}", date.tm_year + 1900, date.tm_mon + 1,
                     date.tm_mday, date.tm_hour, date.tm_min);
}

}  // namespace berth
