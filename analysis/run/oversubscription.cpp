#include "analysis/run/oversubscription.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace berth {
namespace {

// Loads are whole numbers, so that what is taken off a device is exactly what was put on it.
constexpr double kFullLoad = 1e6;

// Instances of one job on one device. Loads are in millionths of the device.
struct Tenancy {
  std::uint64_t device = 0;
  Time start = 0;
  Time end = 0;
  std::int64_t compute = 0;
  std::int64_t memory = 0;
  JobId job = 0;
};

std::int64_t load_of(double devices) {
  constexpr double kFarBeyond = 1000;
  return std::llround(std::min(devices, kFarBeyond) * kFullLoad);
}

class Tenancies {
 public:
  Tenancies(const Trace& trace, const Workload& placed, const Fleet& fleet,
            std::optional<Amount> gpu_memory)
      : trace_(trace), placed_(placed), fleet_(fleet), gpu_memory_(gpu_memory) {}

  std::optional<Amount> memory_on(NodeId node) const {
    const std::optional<Amount> own = fleet_.type_of(node).gpu_memory;
    return own ? own : gpu_memory_;
  }

  void add(JobId job, const Placement& placement, Time start, Time end) {
    if (placement.gpus.none()) return;
    const Job& whole = trace_.workload.jobs()[job];
    const Shape& shape = placed_.shapes()[placed_.tasks(placed_.jobs()[job])[placement.task].shape];
    const Usage usage = trace_.usage.empty() ? Usage() : trace_.usage[job].of_task(placement.task);
    // A job that is known by its totals was measured as a whole, and may since have been cut.
    const Amount measured_gpu =
        whole.totals_only ? trace_.workload.total_request(whole).gpu : shape.request.gpu;
    const auto devices = static_cast<double>(devices_for(measured_gpu));
    const double compute = usage.gpu_percent
                               ? *usage.gpu_percent / 100.0 / devices
                               : static_cast<double>(on_each_device(shape.request.gpu)) / kWholeGpu;
    const std::optional<float> gib = usage.most_gpu_memory_gib();
    const double memory =
        gib ? double{*gib} * kGiB / devices : static_cast<double>(shape.gpu_memory);
    const auto size = static_cast<double>(memory_on(placement.node).value_or(0));
    has_memory |= gib && size > 0;

    const double sharing = shape.request.gpu < kWholeGpu ? placement.count : 1;
    for (std::int32_t gpu = 0; gpu < fleet_.type_of(placement.node).gpus; ++gpu) {
      if (!placement.gpus[gpu]) continue;
      all.push_back({std::uint64_t{placement.node} * kMaxDevicesPerNode + gpu, start, end,
                     load_of(compute * sharing), size > 0 ? load_of(memory * sharing / size) : 0,
                     job});
    }
  }

  std::vector<Tenancy> all;
  bool has_memory = false;

 private:
  const Trace& trace_;
  const Workload& placed_;
  const Fleet& fleet_;
  std::optional<Amount> gpu_memory_;
};

// Of one resource, over the devices that it is shown.
class ExcessMeter {
 public:
  ExcessMeter(std::int64_t Tenancy::* load, std::size_t jobs) : load_(load), is_hit_(jobs) {}

  void add_device(std::span<const Tenancy> tenancies) {
    changes_.clear();
    for (const Tenancy& tenancy : tenancies) {
      changes_.push_back({tenancy.start, tenancy.*load_, 1});
      changes_.push_back({tenancy.end, -(tenancy.*load_), -1});
    }
    std::ranges::sort(changes_, {}, &Change::time);
    spans_.clear();
    Change now;
    for (const Change& change : changes_) {
      if (change.time > now.time && now.tenants > 0) hold(now, change.time);
      now = {change.time, now.load + change.load, now.tenants + change.tenants};
    }
    episodes_ += std::ssize(spans_);
    for (const Tenancy& tenancy : tenancies) {
      const auto next = std::ranges::upper_bound(spans_, tenancy.start, {}, &Span::end);
      if (next != spans_.end() && next->start < tenancy.end) is_hit_[tenancy.job] = true;
    }
  }

  double hours_in_use() const { return in_use_ / kHour; }
  Excess excess() const {
    return {over_ / kHour, in_use_ > 0 ? over_ / in_use_ : 0, episodes_,
            std::ranges::count(is_hit_, true)};
  }

 private:
  struct Change {
    Time time = 0;
    std::int64_t load = 0;
    std::int64_t tenants = 0;
  };
  struct Span {
    Time start;
    Time end;
  };

  void hold(const Change& state, Time until) {
    const auto length = static_cast<double>(until - state.time);
    in_use_ += length;
    // Each tenant's load may have been rounded up.
    const auto least_load = state.load - state.tenants / 2;
    if (static_cast<double>(least_load) <= kFullLoad) return;
    over_ += length;
    if (spans_.empty() || spans_.back().end < state.time) spans_.push_back({state.time, until});
    spans_.back().end = until;
  }

  std::int64_t Tenancy::* load_;
  std::vector<bool> is_hit_;  // by job
  double in_use_ = 0;         // milliseconds
  double over_ = 0;
  std::int64_t episodes_ = 0;
  std::vector<Change> changes_;  // of the latest device
  std::vector<Span> spans_;      // likewise: when it was oversubscribed
};

}  // namespace

Oversubscription oversubscription_of(const Trace& trace, const Workload& placed, const Fleet& fleet,
                                     const RunResult& result, std::optional<Amount> gpu_memory) {
  Tenancies tenancies(trace, placed, fleet, gpu_memory);
  const Period period = result.totalled().with_length();
  for (const Attempt& attempt : result.attempts) {
    const Time start = std::max(attempt.start, period.from);
    const Time end = std::min(attempt.end.value_or(kForever), period.to);
    if (end <= start) continue;
    for (const Placement& placement : result.placements_of(attempt))
      tenancies.add(attempt.job, placement, start, end);
  }
  std::ranges::sort(tenancies.all, {}, &Tenancy::device);

  ExcessMeter compute(&Tenancy::compute, result.jobs.size());
  ExcessMeter memory(&Tenancy::memory, result.jobs.size());
  for (std::span<const Tenancy> rest = tenancies.all; !rest.empty();) {
    const std::uint64_t device = rest.front().device;
    const std::span here(rest.begin(),
                         std::ranges::upper_bound(rest, device, {}, &Tenancy::device));
    compute.add_device(here);
    if (tenancies.memory_on(static_cast<NodeId>(device / kMaxDevicesPerNode)))
      memory.add_device(here);
    rest = rest.subspan(here.size());
  }
  return {compute.hours_in_use(), compute.excess(),
          tenancies.has_memory ? std::optional(memory.excess()) : std::nullopt};
}

}  // namespace berth
