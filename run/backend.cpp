#include "run/backend.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cuda/backend.hpp"

namespace berth {

Backend backend_named(std::string_view name) {
  if (name == "auto") return Backend::automatic;
  if (name == "scalar") return Backend::scalar;
  if (name == "simd") return Backend::simd;
  if (name == "cuda") {
    if (const auto reason = cuda::why_unusable()) throw InputError("--backend cuda: " + *reason);
    return Backend::cuda;
  }
  throw InputError(fmt::format("--backend: found {}, expected auto, scalar, simd or cuda{}",
                               in_quotes(name), did_you_mean(name, kBackendNames)));
}

}  // namespace berth
