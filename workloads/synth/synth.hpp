// Seeded synthetic traces with the statistics of real ones. See docs/synthetic.md.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/trace.hpp"

namespace berth {

inline constexpr double kMinSynthScale = 0.001;
inline constexpr double kMaxSynthScale = 1000;  // a kind may have a lower limit

struct SynthSpec {
  std::string kind{};
  double scale = 1;  // 1 is the size of the real trace
  std::uint64_t seed = 1;
};

// Appends `bytes` to the file of that name.
using SynthSink = std::function<void(std::string_view file_name, std::string_view bytes)>;

struct SynthKind {
  std::string_view name;     // of the trace format that it imitates
  std::string_view summary;  // one line
  bool is_folder;            // is written as several files
  Trace (*synthesize)(const SynthSpec&);
  void (*write)(const SynthSpec&, const SynthSink&);
  double max_scale = kMaxSynthScale;
};

const std::vector<SynthKind>& synth_kinds();

// Throws InputError for an unknown kind or a scale out of range.
Trace synthesize(const SynthSpec& spec);

// Writes the same trace in the real trace's own format. Throws as synthesize does, before the first
// call of `sink`.
void write_synthetic(const SynthSpec& spec, const SynthSink& sink);

}  // namespace berth
