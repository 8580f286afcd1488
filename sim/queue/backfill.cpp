#include "sim/queue/backfill.hpp"

#include <algorithm>

namespace berth {

Backfill::Backfill(const State& state)
    : state_(state),
      node_sets_(state),
      estimated_ends_(state.job_count()),
      closures_(state.fleet().nodes.size()),
      reserved_(node_sets_.none()) {}

Time Backfill::estimate(JobId job) const {
  const Time whole = state_.estimate(job);
  return whole < kForever ? std::max<Time>(whole - state_.work_done(job), 0) : kForever;
}

void Backfill::job_started(JobId job) {
  estimated_ends_[job] = std::min(state_.now() + estimate(job), kForever);
  for (Reservation& reservation : reservations_) reservation.job_started(job);
}

void Backfill::job_ended(JobId job) {
  for (Reservation& reservation : reservations_) reservation.job_ended(job);
}

void Backfill::close_node(NodeId node, std::int32_t times) {
  closures_[node] += times;
  for (Reservation& reservation : reservations_) reservation.close_node(node, times);
}

void Backfill::begin_pass() {
  promises_.clear();
  reserved_.reset();
}

// One that a job on the same nodes has had is best, since its time will move least.
Reservation& Backfill::unused_reservation(const JobClass& job) {
  const auto nodes_of = [&](const JobClass& of) -> const NodeSets::Set& {
    return node_sets_.of(state_.classes().id_of(of));
  };
  if (promises_.empty() && reservations_.size() == 1) return reservations_.front();
  Reservation* unused = nullptr;
  for (Reservation& reservation : reservations_) {
    if (std::ranges::count(promises_, &reservation, &Promise::reservation) > 0) continue;
    if (unused == nullptr || nodes_of(*reservation.holder()).intersects(nodes_of(job)))
      unused = &reservation;
  }
  if (unused != nullptr) return *unused;
  Reservation& added = reservations_.emplace_back(state_, estimated_ends_);
  for (const JobId running : state_.running()) added.job_started(running);
  for (NodeId node = 0; node < closures_.size(); ++node) {
    if (closures_[node] != 0) added.close_node(node, closures_[node]);
  }
  return added;
}

void Backfill::reserve(JobId job) {
  const JobClass& job_class = state_.classes().of(job);
  Reservation& reservation = unused_reservation(job_class);
  promises_.push_back({job, &reservation, reservation.reserve(job_class)});
  reserved_ |= node_sets_.of(state_.classes().id_of(job));
  unreserved_ = node_sets_.mask_apart_from(reserved_);
}

// Any one reservation gives a condition that every job must meet.
void Backfill::limit(FreedCapacity& freed) const {
  freed.window = promises_.front().window;
  freed.spare = promises_.front().reservation->spare();
  freed.unreserved = unreserved_;
}

std::optional<Time> Backfill::window_passed_by(Time estimate) const {
  std::optional<Time> last;
  for (const Promise& promise : promises_) {
    if (estimate > promise.window) last = std::max(last.value_or(0), promise.window);
  }
  return last;
}

Outcome Backfill::try_start(JobId job, Time estimate, Actions& actions) {
  const JobClass& job_class = state_.classes().of(job);
  if (!state_.capacity().may_fit(job_class)) return Outcome::no_room;
  const auto all_passed = [&](const auto& holds) {
    return std::ranges::all_of(promises_, [&](const Promise& promise) {
      return estimate <= promise.window || holds(*promise.reservation);
    });
  };
  // A job that may reserve is tried all the same, to learn whether it is blocked.
  if (!may_reserve(job) &&
      !all_passed([&](const Reservation& one) { return covers(one.spare(), job_class.total); }))
    return Outcome::declined;
  const Actions::Accepts is_harmless = [&](std::span<const Placement> placements) {
    return all_passed([&](Reservation& one) { return one.survives(job_class, placements); });
  };
  const Outcome outcome = actions.try_start_if(job, is_harmless);
  if (outcome != Outcome::declined) return outcome;
  std::vector<Placement> promised;
  for (const Promise& promise : promises_)
    std::ranges::copy(promise.reservation->placements(), std::back_inserter(promised));
  return actions.try_start_if(job, is_harmless, promised) == Outcome::placed ? Outcome::placed
                                                                             : Outcome::declined;
}

JobId Backfill::in_the_way_of(ClassId id) const {
  const NodeSets::Set& nodes = node_sets_.of(id);
  for (const Promise& promise : promises_) {
    if (nodes.intersects(node_sets_.of(state_.classes().id_of(promise.job)))) return promise.job;
  }
  return promises_.front().job;
}

}  // namespace berth
