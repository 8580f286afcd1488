#include "workloads/synth/synth.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "workloads/synth/dlrm.hpp"
#include "workloads/synth/pai.hpp"

namespace berth {
namespace {

struct Generator {
  SynthKind kind;  // named after the trace format that it imitates
  Trace (*synthesize)(const SynthSpec&);
  void (*write)(const SynthSpec&, const SynthSink&);
  double max_scale = kMaxSynthScale;
};

constexpr std::array kGenerators{
    Generator{{"dlrm", "31 days of inference services, like Alibaba's DLRM v2025 trace", false},
              synth::synthesize_dlrm,
              synth::write_dlrm},
    Generator{
        {"pai", "62 days of training and inference jobs, like Alibaba's PAI v2020 trace", true},
        synth::synthesize_pai,
        synth::write_pai,
        10},
};

const Generator& generator_for(const SynthSpec& spec) {
  std::array<std::string_view, kGenerators.size()> names;
  std::ranges::transform(kGenerators, names.begin(),
                         [](const Generator& generator) { return generator.kind.name; });
  const auto index = static_cast<std::size_t>(std::ranges::find(names, spec.kind) - names.begin());
  if (index == names.size()) {
    throw InputError(fmt::format("unknown kind of synthetic trace {}: expected one of: {}{}",
                                 in_quotes(spec.kind), fmt::join(names, ", "),
                                 did_you_mean(spec.kind, names)));
  }
  const double max_scale = kGenerators[index].max_scale;
  const bool in_range = spec.scale >= kMinSynthScale && spec.scale <= max_scale;  // not NaN
  if (!in_range) {
    throw InputError(
        fmt::format("the scale of a synthetic trace is {}: expected a number from {} to {}",
                    spec.scale, kMinSynthScale, max_scale));
  }
  return kGenerators[index];
}

}  // namespace

std::vector<SynthKind> synth_kinds() {
  std::vector<SynthKind> kinds(kGenerators.size());
  std::ranges::transform(kGenerators, kinds.begin(), &Generator::kind);
  return kinds;
}

Trace synthesize(const SynthSpec& spec) {
  Trace trace = generator_for(spec).synthesize(spec);
  trace.format = spec.kind;
  trace.synthetic = true;
  return trace;
}

void write_synthetic(const SynthSpec& spec, const SynthSink& sink) {
  generator_for(spec).write(spec, sink);
}

}  // namespace berth
