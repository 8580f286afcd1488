#include "sim/queue/wait_queue.hpp"

#include <algorithm>
#include <utility>

namespace berth {

WaitQueue::WaitQueue(const Workload& workload, const JobClasses& classes,
                     const Allocator& allocator)
    : classes_(classes),
      allocator_(allocator),
      by_job_(workload.jobs().size()),
      lines_(classes.size()),
      sleepers_(classes),
      shares_(workload.users.size()),
      user_lines_(workload.users.size()) {
  for (ClassId id = 0; id < lines_.size(); ++id) lines_[id].id = id;
}

void WaitQueue::add(JobId job, QueueRank rank, Time estimate) {
  if (unused_.empty()) unused_.push_back(&job_store_.emplace_back());
  WaitingJob& waiting = *(by_job_[job] = unused_.back());
  unused_.pop_back();
  waiting.key = {rank, job};
  waiting.estimate = estimate;
  ++size_;

  Line& line = lines_[classes_.id_of(job)];
  if (line.jobs.empty()) user_lines_[classes_[line.id].user].push_back(line);
  const bool changes_nothing = !line.jobs.empty() && line.jobs.front().key < waiting.key &&
                               line.jobs.shortest_estimate() <= estimate;
  line.jobs.insert(waiting);
  if (!changes_nothing) refile(line);
}

void WaitQueue::remove(JobId job) {
  Line& line = lines_[classes_.id_of(job)];
  erase(line, *by_job_[job]);
  if (!line.jobs.empty()) refile(line);
}

void WaitQueue::set_share(NameId user, std::int64_t share) {
  shares_[user] = share;
  for (Line& line : user_lines_[user]) {
    if (line.state == State::awake) wake(line, line.candidate);
    if (line.state == State::asleep) sleep(line);
  }
}

std::vector<const JobClass*> WaitQueue::candidates(const FreedCapacity& opening) const {
  std::vector<const JobClass*> found;
  for (const Line& line : awake_) found.push_back(&classes_[line.id]);
  sleepers_.collect(opening, found);
  return found;
}

std::optional<JobId> WaitQueue::next(const FreedCapacity& opening) {
  if (has_sleepers()) {
    const QueueKey limit = awake_.empty() ? kEndOfQueue : awake_.begin()->key;
    if (const auto id = sleepers_.first(opening, limit))
      wake(lines_[*id], &lines_[*id].jobs.front());
  }
  return awake_.empty() ? std::nullopt : std::optional(awake_.begin()->key.job);
}

void WaitQueue::started() {
  const QueueKey reached = awake_.begin()->key;
  dropped();
  // The cluster has changed, so stalled lines get another try, from where the pass now stands.
  for (Line* line : stalled_) {
    const std::optional<QueueKey> stalled_at = std::exchange(line->stalled_at, std::nullopt);
    if (!stalled_at || line->jobs.empty() || line->found_no_room) continue;
    QueueKey position = reached;
    position.rank.major -= shares_[classes_[line->id].user];
    wake(*line, line->jobs.first_behind(std::max(position, *stalled_at)));
  }
  stalled_.clear();
}

void WaitQueue::dropped() {
  Line& line = *awake_.begin();
  const WaitingJob* following = line.jobs.after(*line.candidate);
  erase(line, *line.candidate);
  if (!line.jobs.empty()) wake(line, following);
}

void WaitQueue::refused(Outcome outcome) {
  Line& line = *awake_.begin();
  if (outcome == Outcome::failed) {
    stall(line, nullptr);
    return;
  }
  wake(line, nullptr);
  line.found_no_room = true;
}

void WaitQueue::skip_long(Time window) {
  Line& line = *awake_.begin();
  stall(line, line.jobs.first_behind(line.candidate->key, window));
}

void WaitQueue::over_quota() {
  await_quota();
  Line& line = *awake_.begin();
  leave(line);
  line.state = State::held;
  line.stalled_at.reset();
}

void WaitQueue::await_quota() {
  Line& line = *awake_.begin();
  if (!std::exchange(line.awaits_quota, true)) held_[classes_[line.id].holder].push_back(&line);
}

void WaitQueue::quota_released(NameId holder) {
  for (Line* line : std::exchange(held_[holder], {})) {
    line->awaits_quota = false;
    if (!line->jobs.empty()) wake(*line, &line->jobs.front());
  }
}

void WaitQueue::end_pass() {
  for (Line* line : stalled_) line->stalled_at.reset();
  stalled_.clear();
  for (Line* line : aside_) {
    if (line->state == State::aside) sleep(*line);
  }
  aside_.clear();
  while (!awake_.empty()) sleep(*awake_.begin());
}

QueueKey WaitQueue::key_of(const Line& line, const WaitingJob& job) const {
  QueueKey key = job.key;
  key.rank.major += shares_[classes_[line.id].user];
  return key;
}

void WaitQueue::leave(Line& line) {
  if (line.state == State::awake) awake_.erase(awake_.iterator_to(line));
  if (line.state == State::asleep) sleepers_.remove(line.id);
  line.state = State::empty;
}

// With no candidate, the line steps aside.
void WaitQueue::wake(Line& line, const WaitingJob* candidate) {
  leave(line);
  line.candidate = candidate;
  line.found_no_room = false;
  if (candidate == nullptr) {
    line.state = State::aside;
    aside_.push_back(&line);
  } else {
    line.state = State::awake;
    line.key = key_of(line, *candidate);
    awake_.insert(line);
  }
}

void WaitQueue::sleep(Line& line) {
  if (line.state != State::asleep) leave(line);
  line.state = State::asleep;
  const JobClass& job_class = classes_[line.id];
  Need need = line.found_no_room ? allocator_.need(job_class) : Need{.total = job_class.total};
  need.may_preempt = job_class.may_preempt && !line.awaits_quota;
  // A release is offered only once, so a line that waits for one must not miss it by being long.
  if (!need.needs_release) need.estimate = line.jobs.shortest_estimate();
  sleepers_.file(line.id, key_of(line, line.jobs.front()), need);
}

// After a job has joined or left between passes.
void WaitQueue::refile(Line& line) {
  if (line.state == State::asleep) {
    sleep(line);
  } else if (line.state != State::held) {
    wake(line, &line.jobs.front());
  }
}

void WaitQueue::stall(Line& line, const WaitingJob* candidate) {
  if (!line.stalled_at) stalled_.push_back(&line);
  line.stalled_at = line.candidate->key;
  wake(line, candidate);
}

void WaitQueue::erase(Line& line, const WaitingJob& job) {
  line.jobs.erase(job);
  unused_.push_back(by_job_[job.key.job]);
  --size_;
  if (!line.jobs.empty()) return;
  leave(line);
  auto& siblings = user_lines_[classes_[line.id].user];
  siblings.erase(siblings.iterator_to(line));
}

}  // namespace berth
