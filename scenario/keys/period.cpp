// The keys under `period`.
#include <cmath>

#include "io/values/date.hpp"
#include "scenario/keys/sections.hpp"
#include "scenario/quantity.hpp"

namespace berth::keys {
namespace {

void declare_period_end(Keys& keys, std::optional<PeriodEnd>& end, Name name, Help help) {
  using Kind = PeriodEnd::Kind;
  const Written written = keys.add(text(name, help));
  if (!written) return;
  const std::optional<double> span = quantity::milliseconds(written.text);
  const auto date = parse_date(written.text);
  if (span && *span >= 0 && *span <= kLatest) {
    end = {std::llround(*span), Kind::time, written};
  } else if (const Time* instant = std::get_if<Time>(&date)) {
    end = {*instant, names_zone(written.text) ? Kind::utc_date : Kind::local_date, written};
  } else {
    keys.expect(written,
                "a time from the trace's start, such as 10d, or a date such as 2025-03-31 or "
                "2025-03-31 08:00");
  }
}

}  // namespace

void declare_period(Keys& keys, Scenario& scenario) {
  auto& [from, to] = scenario.period;
  declare_period_end(keys, from, "from", "the first instant that counts: a time or a date");
  declare_period_end(keys, to, "to", "the first instant that does not count: a time or a date");
  if (from && to && from->kind == to->kind && to->value <= from->value)
    keys.expect(to->at, "an end after the period's start");
  if (scenario.workload.inflate) keys.refuse(keys.at(), kNothingLeaves);
}

}  // namespace berth::keys
