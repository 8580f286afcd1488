// The waiting jobs. A pass sees them in queue order, less those that are sure to be refused.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>

#include "sim/engine/state.hpp"
#include "sim/queue/class_queue.hpp"
#include "sim/queue/need_index.hpp"
#include "sim/queue/node_sets.hpp"

namespace berth {

// Each class of job has its own queue. A class that is refused joins the blocked set, an index from
// which it is taken only by freed capacity that might admit it.
class WaitQueue {
 public:
  // Keeps references to both. `node_sets` may be null.
  WaitQueue(const State& state, NodeSets* node_sets);

  std::int64_t size() const { return size_; }
  bool has_blocked() const { return !blocked_.empty(); }

  // Between passes. `estimate` is what skip_long() and FreedCapacity::window are compared with.
  void add(JobId job, QueueRank rank, Time estimate);
  void remove(JobId job);

  // Sets the major rank of all the user's jobs. During a pass it may only rise.
  void set_share(NameId user, std::int64_t share);

  // The classes that a pass with this freed capacity may come to.
  std::vector<const JobClass*> candidates(const FreedCapacity& freed) const;

  // A pass calls next() and then one of the five below for the job that it returns, again and
  // again, and at last end_pass(). Each call must offer no more than the one before.
  // It returns null when no job is left to try.
  const WaitingJob* next(const FreedCapacity& freed);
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

  enum class Status : std::uint8_t {
    empty,
    ready,    // has a job to try in this pass, or in the coming one
    aside,    // is done for this pass, unless it stalled and another job starts
    blocked,  // is in the index
    held,     // by a quota
  };

  struct ClassEntry : boost::intrusive::set_base_hook<Unchecked>,
                      boost::intrusive::list_base_hook<Unchecked> {
    ClassQueue jobs;
    ClassId id = 0;
    Status status = Status::empty;
    bool found_no_room = false;
    bool awaits_quota = false;              // and so is listed in held_
    const WaitingJob* candidate = nullptr;  // while ready
    QueueKey key;                           // the candidate's, with the user's share
    std::optional<QueueKey> stalled_at;     // the job at which it failed for a passing reason

    bool operator<(const ClassEntry& other) const { return key < other.key; }
  };

  QueueKey key_of(const ClassEntry& entry, const WaitingJob& job) const;
  void leave(ClassEntry& entry);
  void make_ready(ClassEntry& entry, const WaitingJob* candidate);
  void block(ClassEntry& entry);
  void refile(ClassEntry& entry);
  void stall(ClassEntry& entry, const WaitingJob* candidate);
  void erase(ClassEntry& entry, const WaitingJob& job);

  const JobClasses& classes_;
  const Capacity& allocator_;
  NodeSets* node_sets_;
  std::int64_t size_ = 0;

  std::deque<WaitingJob> job_store_;
  std::vector<WaitingJob*> unused_;
  std::vector<WaitingJob*> by_job_;

  std::vector<ClassEntry> entries_;
  boost::intrusive::multiset<ClassEntry> ready_;
  std::vector<ClassEntry*> aside_;
  std::vector<ClassEntry*> stalled_;
  NeedIndex blocked_;
  std::unordered_map<NameId, std::vector<ClassEntry*>> held_;  // by holder; some may have moved on

  std::vector<std::int64_t> shares_;                         // by user
  std::vector<boost::intrusive::list<ClassEntry>> by_user_;  // by user: those that are not empty
};

}  // namespace berth
