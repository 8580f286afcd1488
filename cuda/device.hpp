// What scoring asks of a GPU. The tests put an emulation in its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>

#include "cuda/kernels.hpp"

namespace berth::cuda {

// The GPU or its driver has failed.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Memory : std::uint8_t { device, pinned };

using StreamId = std::size_t;
inline constexpr StreamId kStreams = 2;

// Work on a stream runs in order, at any time up to the next wait() for it. The two streams are not
// ordered with each other. Each object has its own, and serves one thread. Throws DeviceError.
class Device {
 public:
  virtual ~Device() = default;

  // Not 0 bytes, and not initialised. Device memory is aligned to 256 bytes.
  virtual void* allocate(Memory memory, std::size_t bytes) = 0;
  virtual void release(Memory memory, void* address) noexcept = 0;

  virtual void upload(StreamId stream, void* to, const void* pinned, std::size_t bytes) = 0;
  virtual void download(StreamId stream, void* pinned, const void* from, std::size_t bytes) = 0;
  virtual void clear(StreamId stream, void* address, std::size_t bytes) = 0;

  // The grid must not be empty. The formula's tables must be on the device.
  virtual void launch(StreamId stream, const NodeUpdate& update) = 0;
  virtual void launch(StreamId stream, const Formula& formula, const ScoreLaunch& launch) = 0;

  virtual void wait(StreamId stream) = 0;
};

using OpenDevice = std::function<std::unique_ptr<Device>()>;

}  // namespace berth::cuda
