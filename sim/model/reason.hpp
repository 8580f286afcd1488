// Why a job cannot start.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/units.hpp"

namespace berth {

// The rules that an instance must pass on a node, in the order in which they are applied.
enum class Reason : std::uint8_t {
  role,
  label,
  gpu_model,
  cpu,
  memory,
  disk,
  gpu,
  rdma,
  density,
  anti_affinity,
  exclusive,
  node_count,  // these three are rules on the whole job
  locality,
  quota,
  unavailable,  // only nodes that are closed could take the job
  scheduler     // the job fits, and the scheduler keeps it waiting
};

inline constexpr std::array kReasons{
    Reason::role,     Reason::label,         Reason::gpu_model,   Reason::cpu,
    Reason::memory,   Reason::disk,          Reason::gpu,         Reason::rdma,
    Reason::density,  Reason::anti_affinity, Reason::exclusive,   Reason::node_count,
    Reason::locality, Reason::quota,         Reason::unavailable, Reason::scheduler};

// The rules that depend on a request's shape alone, and so can leave a GPU of no use to any.
inline constexpr auto kStrandingCauses =
    std::span(kReasons).first<static_cast<std::size_t>(Reason::density)>();

constexpr std::string_view name_of(Reason reason) {
  constexpr std::array<std::string_view, kReasons.size()> kNames{
      "role",     "label", "gpu_model",   "cpu",           "memory",    "disk",
      "gpu",      "rdma",  "density",     "anti_affinity", "exclusive", "node_count",
      "locality", "quota", "unavailable", "scheduler"};
  return kNames[static_cast<std::size_t>(reason)];
}

constexpr Reason lack_of(Resource resource) {
  return PerResource<Reason>{Reason::cpu, Reason::memory, Reason::disk, Reason::gpu,
                             Reason::rdma}[resource];
}

enum class WaitKind : std::uint8_t {
  shortage,       // too little is free in total, on the nodes that would take the job
  fragmentation,  // enough is free in total, but not where and how the job needs it
  queue_order,    // held behind a blocked job, whose reason it shares, or by the scheduler
  quota,
  unavailable,
};

inline constexpr std::array kWaitKinds{WaitKind::shortage, WaitKind::fragmentation,
                                       WaitKind::queue_order, WaitKind::quota,
                                       WaitKind::unavailable};

constexpr std::string_view name_of(WaitKind kind) {
  constexpr std::array<std::string_view, kWaitKinds.size()> kNames{
      "shortage", "fragmentation", "queue_order", "quota", "unavailable"};
  return kNames[static_cast<std::size_t>(kind)];
}

struct WaitCause {
  Reason reason = Reason::role;
  WaitKind kind = WaitKind::shortage;

  bool operator==(const WaitCause&) const = default;
};

inline constexpr WaitCause kHeldByScheduler{Reason::scheduler, WaitKind::queue_order};
inline constexpr WaitCause kOverQuota{Reason::quota, WaitKind::quota};
inline constexpr WaitCause kUnavailable{Reason::unavailable, WaitKind::unavailable};

// An array that is indexed by an enumeration.
template <class Enum, class Value, std::size_t Size>
struct EnumArray {
  std::array<Value, Size> values{};

  Value& operator[](Enum key) { return values[static_cast<std::size_t>(key)]; }
  const Value& operator[](Enum key) const { return values[static_cast<std::size_t>(key)]; }
  bool operator==(const EnumArray&) const = default;
};

template <class Value>
using PerReason = EnumArray<Reason, Value, kReasons.size()>;

using StrandedGpus = EnumArray<Reason, Amount, kStrandingCauses.size()>;

template <class Value>
using PerWaitKind = EnumArray<WaitKind, Value, kWaitKinds.size()>;

}  // namespace berth
