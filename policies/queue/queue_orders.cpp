// The orders in which waiting jobs are tried.
#include <algorithm>
#include <array>

#include "policies/registry.hpp"

namespace berth {
namespace {

QueueRank by_arrival(const JobView& job, Time /*estimate*/) { return {0, job.eligible()}; }

QueueRank by_estimate(const JobView& /*job*/, Time estimate) { return {estimate}; }

QueueRank by_priority(const JobView& job, Time /*estimate*/) {
  return {-std::int64_t{job.priority()}, job.eligible()};
}

// GPUs in the upper half of the rank, and cores in the lower.
QueueRank by_size(const JobView& job, Time /*estimate*/) {
  constexpr Amount kHalf = Amount{1} << 32;
  const Resources total = job.total_request();
  return {std::min(total.gpu, kHalf / 2 - 1) * kHalf + std::min(total.cpu, kHalf - 1),
          job.eligible()};
}

}  // namespace

std::span<const QueueInfo> queue_orders() {
  static const std::array all{
      QueueInfo{"fifo", "the job that became eligible first", {by_arrival}},
      QueueInfo{"sjf", "shortest estimated duration first", {by_estimate}},
      QueueInfo{"priority", "highest priority first", {by_priority}},
      QueueInfo{"smallest-first", "fewest GPUs first, then fewest cores", {by_size}},
      QueueInfo{"drf", "the user with the smallest dominant share first", {by_arrival, true}},
  };
  return all;
}

}  // namespace berth
