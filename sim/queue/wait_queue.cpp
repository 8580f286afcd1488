#include "sim/queue/wait_queue.hpp"

#include <algorithm>
#include <utility>

namespace berth {

WaitQueue::WaitQueue(const State& state, NodeSets* node_sets)
    : classes_(state.classes()),
      allocator_(state.capacity()),
      node_sets_(node_sets),
      by_job_(state.job_count()),
      entries_(classes_.size()),
      blocked_(classes_),
      shares_(state.user_count()),
      by_user_(state.user_count()) {
  for (ClassId id = 0; id < entries_.size(); ++id) entries_[id].id = id;
}

void WaitQueue::add(JobId job, QueueRank rank, Time estimate) {
  if (unused_.empty()) unused_.push_back(&job_store_.emplace_back());
  WaitingJob& waiting = *(by_job_[job] = unused_.back());
  unused_.pop_back();
  waiting.key = {rank, job};
  waiting.estimate = estimate;
  ++size_;

  ClassEntry& entry = entries_[classes_.id_of(job)];
  if (entry.jobs.empty()) by_user_[classes_[entry.id].user].push_back(entry);
  const bool changes_nothing = !entry.jobs.empty() && entry.jobs.front().key < waiting.key &&
                               entry.jobs.shortest_estimate() <= estimate;
  entry.jobs.insert(waiting);
  if (!changes_nothing) refile(entry);
}

void WaitQueue::remove(JobId job) {
  ClassEntry& entry = entries_[classes_.id_of(job)];
  erase(entry, *by_job_[job]);
  if (!entry.jobs.empty()) refile(entry);
}

void WaitQueue::set_share(NameId user, std::int64_t share) {
  shares_[user] = share;
  for (ClassEntry& entry : by_user_[user]) {
    if (entry.status == Status::ready) make_ready(entry, entry.candidate);
    if (entry.status == Status::blocked) block(entry);
  }
}

std::vector<const JobClass*> WaitQueue::candidates(const FreedCapacity& freed) const {
  std::vector<const JobClass*> found;
  for (const ClassEntry& entry : ready_) found.push_back(&classes_[entry.id]);
  blocked_.collect(freed, found);
  return found;
}

const WaitingJob* WaitQueue::next(const FreedCapacity& freed) {
  if (has_blocked()) {
    const QueueKey limit = ready_.empty() ? kEndOfQueue : ready_.begin()->key;
    if (const auto id = blocked_.first(freed, limit))
      make_ready(entries_[*id], &entries_[*id].jobs.front());
  }
  return ready_.empty() ? nullptr : ready_.begin()->candidate;
}

void WaitQueue::started() {
  const QueueKey reached = ready_.begin()->key;
  dropped();
  // The cluster has changed, so stalled classes get another try, from where the pass now stands.
  for (ClassEntry* entry : stalled_) {
    const std::optional<QueueKey> stalled_at = std::exchange(entry->stalled_at, std::nullopt);
    if (!stalled_at || entry->jobs.empty() || entry->found_no_room) continue;
    QueueKey position = reached;
    position.rank.major -= shares_[classes_[entry->id].user];
    make_ready(*entry, entry->jobs.first_behind(std::max(position, *stalled_at)));
  }
  stalled_.clear();
}

void WaitQueue::dropped() {
  ClassEntry& entry = *ready_.begin();
  const WaitingJob* following = entry.jobs.after(*entry.candidate);
  erase(entry, *entry.candidate);
  if (!entry.jobs.empty()) make_ready(entry, following);
}

void WaitQueue::refused(Outcome outcome) {
  ClassEntry& entry = *ready_.begin();
  if (outcome == Outcome::failed) {
    stall(entry, nullptr);
    return;
  }
  make_ready(entry, nullptr);
  entry.found_no_room = true;
}

void WaitQueue::skip_long(Time window) {
  ClassEntry& entry = *ready_.begin();
  stall(entry, entry.jobs.first_behind(entry.candidate->key, window));
}

void WaitQueue::over_quota() {
  await_quota();
  ClassEntry& entry = *ready_.begin();
  leave(entry);
  entry.status = Status::held;
  entry.stalled_at.reset();
}

void WaitQueue::await_quota() {
  ClassEntry& entry = *ready_.begin();
  if (!std::exchange(entry.awaits_quota, true)) held_[classes_[entry.id].holder].push_back(&entry);
}

void WaitQueue::quota_released(NameId holder) {
  for (ClassEntry* entry : std::exchange(held_[holder], {})) {
    entry->awaits_quota = false;
    if (!entry->jobs.empty()) make_ready(*entry, &entry->jobs.front());
  }
}

void WaitQueue::end_pass() {
  for (ClassEntry* entry : stalled_) entry->stalled_at.reset();
  stalled_.clear();
  for (ClassEntry* entry : aside_) {
    if (entry->status == Status::aside) block(*entry);
  }
  aside_.clear();
  while (!ready_.empty()) block(*ready_.begin());
}

QueueKey WaitQueue::key_of(const ClassEntry& entry, const WaitingJob& job) const {
  QueueKey key = job.key;
  key.rank.major += shares_[classes_[entry.id].user];
  return key;
}

void WaitQueue::leave(ClassEntry& entry) {
  if (entry.status == Status::ready) ready_.erase(ready_.iterator_to(entry));
  if (entry.status == Status::blocked) blocked_.remove(entry.id);
  entry.status = Status::empty;
}

// With no candidate, the class steps aside.
void WaitQueue::make_ready(ClassEntry& entry, const WaitingJob* candidate) {
  leave(entry);
  entry.candidate = candidate;
  entry.found_no_room = false;
  if (candidate == nullptr) {
    entry.status = Status::aside;
    aside_.push_back(&entry);
  } else {
    entry.status = Status::ready;
    entry.key = key_of(entry, *candidate);
    ready_.insert(entry);
  }
}

void WaitQueue::block(ClassEntry& entry) {
  if (entry.status != Status::blocked) leave(entry);
  entry.status = Status::blocked;
  const JobClass& job_class = classes_[entry.id];
  Need need = entry.found_no_room ? allocator_.need(job_class) : Need{.total = job_class.total};
  need.may_preempt = job_class.may_preempt && !entry.awaits_quota;
  if (node_sets_ != nullptr) need.node_sets = node_sets_->mask_of(entry.id);
  // A release is offered only once, so a class that waits for one must not miss it by being long.
  if (!need.needs_release) need.estimate = entry.jobs.shortest_estimate();
  blocked_.file(entry.id, key_of(entry, entry.jobs.front()), need);
}

// After a job has joined or left between passes.
void WaitQueue::refile(ClassEntry& entry) {
  if (entry.status == Status::blocked) {
    block(entry);
  } else if (entry.status != Status::held) {
    make_ready(entry, &entry.jobs.front());
  }
}

void WaitQueue::stall(ClassEntry& entry, const WaitingJob* candidate) {
  if (!entry.stalled_at) stalled_.push_back(&entry);
  entry.stalled_at = entry.candidate->key;
  make_ready(entry, candidate);
}

void WaitQueue::erase(ClassEntry& entry, const WaitingJob& job) {
  entry.jobs.erase(job);
  unused_.push_back(by_job_[job.key.job]);
  --size_;
  if (!entry.jobs.empty()) return;
  leave(entry);
  auto& siblings = by_user_[classes_[entry.id].user];
  siblings.erase(siblings.iterator_to(entry));
}

}  // namespace berth
