// The waiting jobs. A pass sees them in queue order, less those that are sure to be refused.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>

#include "sim/cluster/allocator.hpp"
#include "sim/queue/class_queue.hpp"
#include "sim/queue/need_index.hpp"

namespace berth {

// Each class of job stands in its own line. A line that is refused goes to sleep in an index, and
// is woken only by an opening that might admit it.
class WaitQueue {
 public:
  WaitQueue(const Workload& workload, const JobClasses& classes, const Allocator& allocator);

  std::int64_t size() const { return size_; }
  bool has_sleepers() const { return !sleepers_.empty(); }

  // Between passes. `estimate` is what skip_long() and FreedCapacity::window are compared with.
  void add(JobId job, QueueRank rank, Time estimate);
  void remove(JobId job);
  const WaitingJob& operator[](JobId job) const { return *by_job_[job]; }

  // Sets the major rank of all the user's jobs. During a pass it may only rise.
  void set_share(NameId user, std::int64_t share);

  // The classes that a pass with this opening may come to.
  std::vector<const JobClass*> candidates(const FreedCapacity& opening) const;

  // A pass calls next() and then one of the five below for the job that it returns, again and
  // again, and at last end_pass(). Each opening must offer no more than the one before.
  std::optional<JobId> next(const FreedCapacity& opening);
  void started();
  void dropped();
  void refused(Outcome outcome);
  // The job would delay the reservation, as would any like it that runs longer than `window`.
  void skip_long(Time window);
  // No job of its class can start until the holder of its quota has released something.
  void over_quota();
  void end_pass();

  // Before refused(): its class cannot preempt until then either.
  void await_quota();

  // Between passes.
  void quota_released(NameId holder);

 private:
  using Unchecked = boost::intrusive::link_mode<boost::intrusive::normal_link>;

  enum class State : std::uint8_t {
    empty,
    awake,   // has a job to try in this pass, or in the coming one
    aside,   // is done for this pass, unless it stalled and another job starts
    asleep,  // is in the index
    held,    // by a quota
  };

  struct Line : boost::intrusive::set_base_hook<Unchecked>,
                boost::intrusive::list_base_hook<Unchecked> {
    ClassQueue jobs;
    ClassId id = 0;
    State state = State::empty;
    bool found_no_room = false;
    bool awaits_quota = false;              // and so is listed in held_
    const WaitingJob* candidate = nullptr;  // while awake
    QueueKey key;                           // the candidate's, with the user's share
    std::optional<QueueKey> stalled_at;     // the job at which it failed for a passing reason

    bool operator<(const Line& other) const { return key < other.key; }
  };

  QueueKey key_of(const Line& line, const WaitingJob& job) const;
  void leave(Line& line);
  void wake(Line& line, const WaitingJob* candidate);
  void sleep(Line& line);
  void refile(Line& line);
  void stall(Line& line, const WaitingJob* candidate);
  void erase(Line& line, const WaitingJob& job);

  const JobClasses& classes_;
  const Allocator& allocator_;
  std::int64_t size_ = 0;

  std::deque<WaitingJob> job_store_;
  std::vector<WaitingJob*> unused_;
  std::vector<WaitingJob*> by_job_;

  std::vector<Line> lines_;
  boost::intrusive::multiset<Line> awake_;
  std::vector<Line*> aside_;
  std::vector<Line*> stalled_;
  NeedIndex sleepers_;
  std::unordered_map<NameId, std::vector<Line*>> held_;  // by holder; some may have moved on

  std::vector<std::int64_t> shares_;                      // by user
  std::vector<boost::intrusive::list<Line>> user_lines_;  // by user: those that are not empty
};

}  // namespace berth
