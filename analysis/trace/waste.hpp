// GPU compute and memory that instances held but did not use. docs/waste.md has the definitions.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/distribution.hpp"
#include "workloads/usage/usage.hpp"

namespace berth {

// Sums over some instances. Each figure is over those that have all of its inputs, and is absent
// if there are none. Utilisation and requests are in percent of a GPU, and memory is in GiB.
struct WasteSums {
  std::int64_t instances = 0;

  std::int64_t measured = 0;  // these have a utilisation, as have all that are counted below
  double util = 0;

  std::int64_t with_memory = 0;
  double memory = 0;
  double wasted_memory = 0;

  std::int64_t timed = 0;  // with memory and a duration
  double memory_hours = 0;
  double wasted_memory_hours = 0;

  std::int64_t with_request = 0;
  std::int64_t below_request = 0;
  double requested = 0;
  double used = 0;

  double gpu_hours = 0;  // requested
  double idle_gpu_hours = 0;

  WasteSums& operator+=(const WasteSums& more);

  std::optional<double> mean_util() const { return ratio_of(util, measured); }
  std::optional<double> mean_memory() const { return ratio_of(memory, with_memory); }
  std::optional<double> memory_wasted() const { return ratio_of(wasted_memory, memory); }
  std::optional<double> memory_time_wasted() const {
    return ratio_of(wasted_memory_hours, memory_hours);
  }
  std::optional<double> over_requested() const { return ratio_of(below_request, with_request); }
  std::optional<double> mean_requested() const { return ratio_of(requested, with_request); }
  std::optional<double> mean_used() const { return ratio_of(used, with_request); }
  std::optional<double> mean_gap() const { return ratio_of(requested - used, with_request); }
  std::optional<double> idle_share() const { return ratio_of(idle_gpu_hours, gpu_hours); }
};

// The first holds exactly 0. Each other holds what is below the next, from its own edge on.
struct UtilBucket {
  std::string_view name;
  double from;
};

inline constexpr std::array<UtilBucket, 7> kUtilBuckets{
    {{"0", 0}, {"0-5", 0}, {"5-10", 5}, {"10-30", 10}, {"30-50", 30}, {"50-80", 50}, {"80+", 80}}};

struct NamedWaste {
  std::string name{};
  WasteSums sums{};
};

struct Waste {
  WasteSums all{};
  std::optional<double> median_util{};
  std::optional<double> median_gap{};  // of the request above the use
  std::array<WasteSums, kUtilBuckets.size()> buckets{};
  std::vector<NamedWaste> models{};  // most instances first; "unknown" for those without one

  // The most wasteful first: by idle GPU-hours, then by wasted memory.
  std::vector<NamedWaste> users{};
  std::vector<NamedWaste> groups{};

  // Of the measured instances, the share in the first so many buckets.
  std::optional<double> share_in_first(std::size_t count) const;
};

class WasteMeter {
 public:
  void add(const UsageRow& row);

  // `source` is where the rows came from.
  Waste finish(const UsageSource& source) &&;

 private:
  // For a median, which is the mean of the middle two of an even number.
  class Sample {
   public:
    void add(double value, std::int64_t count);
    std::optional<double> median();

   private:
    struct Run {
      double value;
      std::int64_t count;
    };

    double at_rank(std::int64_t rank);

    std::vector<Run> runs_;
    std::int64_t size_ = 0;
  };

  std::array<WasteSums, kUtilBuckets.size()> buckets_{};
  std::vector<WasteSums> by_model_;
  std::deque<WasteSums> by_owner_;
  Sample utils_;
  Sample gaps_;
};

}  // namespace berth
