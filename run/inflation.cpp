#include "run/inflation.hpp"

#include <utility>

#include "base/error.hpp"
#include "embedded/published.hpp"
#include "io/files/input.hpp"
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

Member published_table(std::string_view file, std::string shown_as) {
  const std::string_view text = embedded::published().at(file);
  return {.name = std::move(shown_as),
          .head = std::string(text.substr(0, kHeadSize)),
          .open = [text] { return stream_of(std::string(text)); }};
}

}  // namespace berth
