// A Device without a GPU, and as unforgiving as one may be. Memory starts as garbage; a stream does
// nothing until it is waited for, or the other one is; every address must lie in live memory of the
// right kind. A breach throws std::logic_error.
#pragma once

#include <cstdint>
#include <memory>

#include "cuda/device.hpp"

namespace berth::cuda {

struct Emulation {
  std::uint64_t seed = 1;
  std::size_t failing_call = SIZE_MAX;  // it and all later ones throw DeviceError

  // Over all its devices.
  std::size_t calls = 0;
  std::size_t launches = 0;  // of the score kernel
  std::size_t launches_of_many = 0;
  std::size_t deltas = 0;
  std::size_t uploaded_bytes = 0;
  std::size_t held_bytes = 0;

  // The device keeps a reference to this.
  std::unique_ptr<Device> open();
};

}  // namespace berth::cuda
