#include "workloads/synth/synth.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "workloads/synth/dlrm.hpp"
#include "workloads/synth/pai.hpp"

namespace berth {
namespace {

const SynthKind& checked_kind(const SynthSpec& spec) {
  std::vector<std::string_view> names;
  for (const SynthKind& kind : synth_kinds()) {
    names.push_back(kind.name);
    if (kind.name != spec.kind) continue;
    if (spec.scale >= kMinSynthScale && spec.scale <= kind.max_scale) return kind;  // not NaN
    throw InputError(
        fmt::format("the scale of a synthetic trace is {}: expected a number from {} to {}",
                    spec.scale, kMinSynthScale, kind.max_scale));
  }
  throw InputError(fmt::format("unknown kind of synthetic trace {}: expected one of: {}{}",
                               in_quotes(spec.kind), fmt::join(names, ", "),
                               did_you_mean(spec.kind, names)));
}

}  // namespace

const std::vector<SynthKind>& synth_kinds() {
  static const std::vector<SynthKind> kinds{
      {"dlrm", "31 days of inference services, like Alibaba's DLRM v2025 trace", false,
       synth::synthesize_dlrm, synth::write_dlrm},
      {"pai", "62 days of training and inference jobs, like Alibaba's PAI v2020 trace", true,
       synth::synthesize_pai, synth::write_pai, 10}};
  return kinds;
}

Trace synthesize(const SynthSpec& spec) {
  Trace trace = checked_kind(spec).synthesize(spec);
  trace.format = spec.kind;
  trace.synthetic = true;
  return trace;
}

void write_synthetic(const SynthSpec& spec, const SynthSink& sink) {
  checked_kind(spec).write(spec, sink);
}

}  // namespace berth
