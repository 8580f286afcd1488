// The orders in which waiting jobs are tried.
#include <algorithm>
#include <array>

#include "policies/registry.hpp"

namespace berth {
namespace {

QueueRank by_submit_time(const Workload& /*workload*/, const Job& job, Time /*estimate*/) {
  return {0, job.submit};
}

QueueRank by_estimate(const Workload& /*workload*/, const Job& /*job*/, Time estimate) {
  return {estimate};
}

QueueRank by_priority(const Workload& /*workload*/, const Job& job, Time /*estimate*/) {
  return {-std::int64_t{job.priority}, job.submit};
}

// GPUs in the upper half of the rank, and cores in the lower.
QueueRank by_size(const Workload& workload, const Job& job, Time /*estimate*/) {
  constexpr Amount kHalf = Amount{1} << 32;
  const Resources total = workload.total_request(job);
  return {std::min(total.gpu, kHalf / 2 - 1) * kHalf + std::min(total.cpu, kHalf - 1), job.submit};
}

template <auto Rank, bool IsFairShare>
class Order final : public QueueOrder {
 public:
  explicit Order(const Workload& workload) : workload_(workload) {}

  QueueRank rank(const Job& job, Time estimate) const override {
    return Rank(workload_, job, estimate);
  }
  bool is_fair_share() const override { return IsFairShare; }

 private:
  const Workload& workload_;
};

template <auto Rank, bool IsFairShare = false>
std::unique_ptr<QueueOrder> make(const Workload& workload) {
  return std::make_unique<Order<Rank, IsFairShare>>(workload);
}

}  // namespace

std::span<const QueueInfo> queue_orders() {
  static const std::array all{
      QueueInfo{"fifo", "earliest submission first", make<by_submit_time>},
      QueueInfo{"sjf", "shortest estimated duration first", make<by_estimate>},
      QueueInfo{"priority", "highest priority first", make<by_priority>},
      QueueInfo{"smallest-first", "fewest GPUs first, then fewest cores", make<by_size>},
      QueueInfo{"drf", "the user with the smallest dominant share first",
                make<by_submit_time, true>},
  };
  return all;
}

}  // namespace berth
