// The real GPU: the first that CUDA shows. Nothing touches the driver until one of these is called.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cuda/device.hpp"

namespace berth::cuda {

// What the build and the machine have. Versions are CUDA's: 1000 * major + 10 * minor.
struct GpuFacts {
  int toolkit = 0;      // 0 if berth was built without one
  int driver = 0;       // 0 if there is none
  std::string error{};  // why the driver could not be asked about devices
  int devices = 0;
  std::string name{};
  int capability = 0;  // 10 * major + minor

  // What keeps the kernels from running, if anything.
  std::optional<std::string> what_is_missing() const {
    constexpr int kOldestCapability = 75;
    const auto dotted = [](int major, int minor) {
      return std::to_string(major) + "." + std::to_string(minor);
    };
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
};

// Asks the driver once in a process, and creates no context.
const GpuFacts& gpu_facts();

// Both throw DeviceError.
std::unique_ptr<Device> open_gpu();
double peak_bytes_per_second();

}  // namespace berth::cuda
