// Memory that a Device owns, and ways to fill it. The device must outlive all of them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>

#include "cuda/device.hpp"

namespace berth::cuda {

template <class Value>
class Buffer {
  static_assert(std::is_trivially_copyable_v<Value>);

 public:
  Buffer() = default;
  Buffer(Device& device, Memory memory, std::size_t size)
      : data_(size == 0 ? nullptr
                        : static_cast<Value*>(device.allocate(memory, size * sizeof(Value))),
              Release{&device, memory}),
        size_(size) {}

  Value* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  DeviceSpan<Value> span() const { return {data(), size_}; }

 private:
  struct Release {
    Device* device;
    Memory memory;

    void operator()(Value* address) const { device->release(memory, address); }
  };

  std::unique_ptr<Value, Release> data_;
  std::size_t size_ = 0;
};

// A pinned array and its twin on the device, for what travels with each batch.
template <class Value>
class Shuttle {
 public:
  Shuttle(Device& device, StreamId stream) : device_(device), stream_(stream) {}

  // Loses the content, which the stream must be done with. Allocates only to grow.
  void reset(std::size_t size) {
    if (size > pinned_.size()) {
      twin_ = {device_, Memory::device, std::bit_ceil(size)};
      pinned_ = {device_, Memory::pinned, std::bit_ceil(size)};
    }
    size_ = size;
  }

  std::span<Value> on_host() const { return {pinned_.data(), size_}; }
  DeviceSpan<Value> on_device() const { return {twin_.data(), size_}; }

  void upload(std::span<const Value> values) {
    reset(values.size());
    std::ranges::copy(values, pinned_.data());
    if (size_ > 0) device_.upload(stream_, twin_.data(), pinned_.data(), size_ * sizeof(Value));
  }
  void download() {
    if (size_ > 0) device_.download(stream_, pinned_.data(), twin_.data(), size_ * sizeof(Value));
  }
  void clear() {
    if (size_ > 0) device_.clear(stream_, twin_.data(), size_ * sizeof(Value));
  }

 private:
  Device& device_;
  StreamId stream_;
  Buffer<Value> pinned_;
  Buffer<Value> twin_;
  std::size_t size_ = 0;
};

// Copies what is to stay on the device, through a pinned buffer of bounded size.
class Uploader {
 public:
  Uploader(Device& device, std::size_t most_bytes) : device_(device), most_bytes_(most_bytes) {}

  // The copy is complete on return, so both streams may read it.
  template <class Value>
  Buffer<Value> copy(std::span<const Value> values) {
    Buffer<Value> copy(device_, Memory::device, values.size());
    const std::span<const std::byte> bytes = std::as_bytes(values);
    const std::size_t step = std::min(bytes.size(), most_bytes_);
    if (step > pinned_.size()) pinned_ = {device_, Memory::pinned, step};
    for (std::size_t done = 0; done < bytes.size(); done += step) {
      const std::size_t count = std::min(step, bytes.size() - done);
      std::memcpy(pinned_.data(), bytes.data() + done, count);
      device_.upload(0, reinterpret_cast<std::byte*>(copy.data()) + done, pinned_.data(), count);
      device_.wait(0);
    }
    return copy;
  }

 private:
  Device& device_;
  std::size_t most_bytes_;
  Buffer<std::byte> pinned_;
};

}  // namespace berth::cuda
