#include "cuda/gpu.hpp"

namespace berth::cuda {
namespace {

constexpr int kOldestCapability = 75;

std::string dotted(int major, int minor) {
  return std::to_string(major) + "." + std::to_string(minor);
}

}  // namespace

std::optional<std::string> GpuFacts::what_is_missing() const {
  if (toolkit == 0)
    return "this berth was built without the CUDA toolkit; build it with nvcc 12 or later";
  if (driver == 0) return "found no NVIDIA driver (libcuda.so.1)";
  // A driver runs programs from any toolkit of its own major version.
  if (driver / 1000 < toolkit / 1000) {
    return "the NVIDIA driver is too old: it supports CUDA " +
           dotted(driver / 1000, driver % 1000 / 10) + ", and this berth needs " +
           dotted(toolkit / 1000, 0);
  }
  if (!error.empty()) return "the NVIDIA driver does not work: " + error;
  if (devices == 0) return "the NVIDIA driver shows no GPU; does CUDA_VISIBLE_DEVICES hide it?";
  if (capability < kOldestCapability) {
    return "the GPU is too old: " + name + " has compute capability " +
           dotted(capability / 10, capability % 10) + ", and berth needs " +
           dotted(kOldestCapability / 10, kOldestCapability % 10);
  }
  return std::nullopt;
}

}  // namespace berth::cuda
