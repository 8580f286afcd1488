// The integer quantities that the whole simulator counts in.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace berth {

// Milliseconds, as an instant or as a span.
using Time = std::int64_t;

inline constexpr Time kSecond = 1000;
inline constexpr Time kMinute = 60 * kSecond;
inline constexpr Time kHour = 60 * kMinute;
inline constexpr Time kDay = 24 * kHour;

// No time in an input may pass this, which is about 300 years.
inline constexpr Time kMaxInputTime = 10'000'000'000 * kSecond;

// An estimate for a job that may never end. Adding it to any instant of a run cannot overflow, as
// every instant is before kLatestTime, which is about 36 million years.
inline constexpr Time kForever = Time{1} << 61;
inline constexpr Time kLatestTime = kForever / 2;

constexpr double to_seconds(Time time) { return static_cast<double>(time) / kSecond; }

// CPU in milli-cores, memory and disk in MiB, GPU in thousandths of a device, RDMA in percent of
// one RNIC.
using Amount = std::int64_t;

inline constexpr Amount kCore = 1000;
inline constexpr Amount kGiB = 1024;
inline constexpr Amount kWholeGpu = 1000;
inline constexpr Amount kWholeRnic = 100;

// The devices that a request for GPU spans, and what it takes of each.
constexpr Amount devices_for(Amount gpu) { return (gpu + kWholeGpu - 1) / kWholeGpu; }
template <class Number>
constexpr Number on_each_device(Number gpu) {
  return gpu < kWholeGpu ? gpu : static_cast<Number>(kWholeGpu);
}

// What it holds of a real node: a share, or whole devices.
constexpr Amount gpu_held_for(Amount gpu) { return devices_for(gpu) * on_each_device(gpu); }

// No amount in an input may pass this, so that sums over a job or a fleet cannot overflow.
inline constexpr Amount kMaxInputAmount = 100'000'000'000;

// The capacity of a resource that is not modelled: more than any job can ask for.
inline constexpr Amount kUnlimited = Amount{1} << 61;

enum class Resource : std::uint8_t { cpu, memory, disk, gpu, rdma };

inline constexpr std::array kResources{Resource::cpu, Resource::memory, Resource::disk,
                                       Resource::gpu, Resource::rdma};

constexpr std::string_view name_of(Resource resource) {
  constexpr std::array<std::string_view, kResources.size()> kNames{"cpu", "memory", "disk", "gpu",
                                                                   "rdma"};
  return kNames[static_cast<std::size_t>(resource)];
}

// One value for each resource.
template <class Value>
struct PerResource {
  Value cpu{};
  Value memory{};
  Value disk{};
  Value gpu{};
  Value rdma{};

  constexpr Value& operator[](Resource resource) { return select(*this, resource); }
  constexpr const Value& operator[](Resource resource) const { return select(*this, resource); }

  constexpr PerResource operator+(const PerResource& other) const {
    return {cpu + other.cpu, memory + other.memory, disk + other.disk, gpu + other.gpu,
            rdma + other.rdma};
  }
  constexpr PerResource operator-(const PerResource& other) const {
    return {cpu - other.cpu, memory - other.memory, disk - other.disk, gpu - other.gpu,
            rdma - other.rdma};
  }
  constexpr PerResource& operator+=(const PerResource& other) { return *this = *this + other; }
  constexpr PerResource& operator-=(const PerResource& other) { return *this = *this - other; }
  constexpr PerResource operator*(Value factor) const {
    return {cpu * factor, memory * factor, disk * factor, gpu * factor, rdma * factor};
  }

  template <class Other>
  constexpr PerResource<Other> as() const {
    return {static_cast<Other>(cpu), static_cast<Other>(memory), static_cast<Other>(disk),
            static_cast<Other>(gpu), static_cast<Other>(rdma)};
  }

  auto operator<=>(const PerResource&) const = default;

 private:
  static constexpr auto& select(auto& self, Resource resource) {
    switch (resource) {
      case Resource::cpu:
        return self.cpu;
      case Resource::memory:
        return self.memory;
      case Resource::disk:
        return self.disk;
      case Resource::gpu:
        return self.gpu;
      case Resource::rdma:
        break;
    }
    return self.rdma;
  }
};

using Resources = PerResource<Amount>;

template <class Value>
constexpr bool covers(const PerResource<Value>& have, const PerResource<Value>& need) {
  return have.cpu >= need.cpu && have.memory >= need.memory && have.disk >= need.disk &&
         have.gpu >= need.gpu && have.rdma >= need.rdma;
}

template <class Value>
constexpr PerResource<Value> least_of(const PerResource<Value>& a, const PerResource<Value>& b) {
  return {std::min(a.cpu, b.cpu), std::min(a.memory, b.memory), std::min(a.disk, b.disk),
          std::min(a.gpu, b.gpu), std::min(a.rdma, b.rdma)};
}

template <class Value>
constexpr PerResource<Value> most_of(const PerResource<Value>& a, const PerResource<Value>& b) {
  return {std::max(a.cpu, b.cpu), std::max(a.memory, b.memory), std::max(a.disk, b.disk),
          std::max(a.gpu, b.gpu), std::max(a.rdma, b.rdma)};
}

inline constexpr Resources kBoundless{kUnlimited, kUnlimited, kUnlimited, kUnlimited, kUnlimited};

// A sum of capacities, in which unlimited stays unlimited.
constexpr Resources capped_sum(const Resources& a, const Resources& b) {
  return least_of(a + b, kBoundless);
}

}  // namespace berth
