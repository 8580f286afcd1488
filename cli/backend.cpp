#include "cli/backend.hpp"

#include <array>

#include <fmt/core.h>

#include "sim/error.hpp"
#include "workloads/text.hpp"

namespace berth::cli {

Backend backend_named(std::string_view name) {
  if (name == "scalar") return Backend::scalar;
  if (name == "simd" || name == "auto") return Backend::simd;
  constexpr std::array<std::string_view, 3> kNames{"auto", "scalar", "simd"};
  throw InputError(fmt::format(
      "--backend: found {}, expected auto, scalar or simd{}", in_quotes(name),
      name == "cuda" ? "; this build has no CUDA back end" : did_you_mean(name, kNames)));
}

}  // namespace berth::cli
