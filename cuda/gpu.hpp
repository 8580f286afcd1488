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
  std::optional<std::string> what_is_missing() const;
};

// Asks the driver once in a process, and creates no context.
const GpuFacts& gpu_facts();

// Both throw DeviceError.
std::unique_ptr<Device> open_gpu();
double peak_bytes_per_second();

}  // namespace berth::cuda
