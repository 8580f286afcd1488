#include "run/inflation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "io/files/input.hpp"
#include "run/published.hpp"
#include "workloads/transforms/inflate.hpp"

namespace berth {
namespace {

Draws draws_for(const InflateSpec& spec, std::uint64_t seed) {
  if (!spec.stream) return Draws(seed);
  if (*spec.stream != kPublishedStream) return {Input(*spec.stream).members().front(), seed};
  return {published_table("atc23_streams.csv", "the stream atc23"), seed};
}

}  // namespace

void inflate_trace(Run& run, const InflateSpec& spec) {
  Problems problems;
  try {
    Draws draws = draws_for(spec, run.scenario.workload.seed);
    run.source = run.trace;
    run.trace = std::make_shared<const Trace>(inflate(*run.source, run.fleet, spec.load, draws));
    if (spec.stream) run.shuffled_nodes = draw_tie_order(run.fleet, draws);
  } catch (const InputError& error) {
    problems.add(spec.at, error.what());
  }
  problems.throw_if_any();
}

void add_inflation(const Summary::Key& root, const InflationCurve& curve) {
  const std::size_t last = std::max(kLastLoad, curve.by_load.size() - 1);
  for (const LoadMeasure& measure : kLoadMeasures) {
    for (std::size_t load = kFirstLoad; load <= last; load += kLoadStep) {
      root[fmt::format("{}_{}", measure.key, load)].set(
          load < curve.by_load.size() ? std::optional(curve.by_load[load].*measure.value)
                                      : std::nullopt);
    }
  }
  root["first_failure"].set(curve.first_failure);
}

}  // namespace berth
