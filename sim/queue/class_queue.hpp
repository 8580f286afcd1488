// The waiting jobs of one class, in queue order.
#pragma once

#include <limits>

#include <boost/intrusive/set.hpp>

#include "sim/scoring/policy.hpp"

namespace berth {

// The total order of waiting jobs.
struct QueueKey {
  QueueRank rank{};
  JobId job = 0;

  bool operator==(const QueueKey&) const = default;

  // Written out, since the compiler's own three-way comparison is too large for it to inline.
  bool operator<(const QueueKey& other) const {
    if (rank.major != other.rank.major) return rank.major < other.rank.major;
    return rank.minor != other.rank.minor ? rank.minor < other.rank.minor : job < other.job;
  }
  bool operator<=(const QueueKey& other) const { return !(other < *this); }
};

// Behind every job.
inline constexpr QueueKey kEndOfQueue{
    {std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::max()}, kNoJob};

struct WaitingJob
    : boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  QueueKey key;
  Time estimate = 0;
  Time shortest_below = 0;  // of this job and those under it in the tree
};

// Backfilling looks for the next short job in queues of any length, so the tree knows the shortest
// estimate under each of its nodes. The queue does not own its jobs.
class ClassQueue {
 public:
  bool empty() const { return jobs_.empty(); }
  const WaitingJob& front() const { return *jobs_.begin(); }
  Time shortest_estimate() const { return jobs_.root()->shortest_below; }

  void insert(WaitingJob& job);
  void erase(const WaitingJob& job);

  // Null after the last.
  const WaitingJob* after(const WaitingJob& job) const;

  // The first job behind `key` whose estimate is at most `longest`, or null.
  const WaitingJob* first_behind(const QueueKey& key, Time longest = kForever) const;

 private:
  struct ByKey {
    bool operator()(const WaitingJob& a, const WaitingJob& b) const { return a.key < b.key; }
  };
  using Tree = boost::intrusive::set<WaitingJob, boost::intrusive::compare<ByKey>>;

  void repair_from(Tree::iterator node);

  Tree jobs_;
  bool has_estimates_ = false;  // until it does, all are 0 and there is nothing to repair
};

}  // namespace berth
