#include "cli/backend.hpp"

#include <array>

#include <fmt/core.h>

#include "cuda/backend.hpp"
#include "sim/error.hpp"
#include "workloads/text.hpp"

namespace berth::cli {

Backend backend_named(std::string_view name) {
  if (name == "auto") return Backend::automatic;
  if (name == "scalar") return Backend::scalar;
  if (name == "simd") return Backend::simd;
  if (name == "cuda") {
    if (const auto reason = cuda::why_unusable()) throw InputError("--backend cuda: " + *reason);
    return Backend::cuda;
  }
  constexpr std::array<std::string_view, 4> kNames{"auto", "scalar", "simd", "cuda"};
  throw InputError(fmt::format("--backend: found {}, expected auto, scalar, simd or cuda{}",
                               in_quotes(name), did_you_mean(name, kNames)));
}

}  // namespace berth::cli
