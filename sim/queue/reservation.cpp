#include "sim/queue/reservation.hpp"

#include <algorithm>
#include <iterator>

namespace berth {

Reservation::Reservation(const State& state, const std::vector<Time>& estimated_ends)
    : state_(state), future_(state.model().make_allocator(4)), estimated_ends_(estimated_ends) {}

void Reservation::job_started(JobId job) {
  const Time estimated_end = estimated_ends_[job];
  const auto entry = running_.emplace(estimated_end, job).first;
  if (estimated_end <= horizon_) return;
  occupy(job);
  if (std::next(entry) == first_held_) first_held_ = entry;
}

void Reservation::job_ended(JobId job) {
  const Time estimated_end = estimated_ends_[job];
  const auto entry = running_.find({estimated_end, job});
  if (estimated_end > horizon_) vacate(job);
  // An end that was expected before the reserved time was not enough then, and is not now.
  may_be_earlier_ |= estimated_end >= horizon_;
  if (entry == first_held_) ++first_held_;
  running_.erase(entry);
}

void Reservation::close_node(NodeId node, std::int32_t times) {
  future_->close_node(node, times);
  may_be_earlier_ = true;
}

Time Reservation::reserve(const JobClass& job) {
  const Time now = state_.now();
  // Any change, and not only a release, can let unlike tasks be packed.
  may_be_earlier_ |= reserved_ != &job || !job.is_simple();
  reserved_ = &job;
  if (std::exchange(may_be_earlier_, false)) retreat(now);
  advance_to(std::max(horizon_, now));
  while (!fits()) {
    if (first_held_ == running_.end()) return kForever;
    advance_to(first_held_->first);
  }
  return horizon_ == kForever ? kForever : horizon_ - now;
}

// Goes back to the last time at which there is surely no room, or to the present.
void Reservation::retreat(Time now) {
  const auto last_gone = [&] {
    return first_held_ == running_.begin() ? now : std::max(now, std::prev(first_held_)->first);
  };
  while (last_gone() > now && future_->may_fit(*reserved_)) occupy((--first_held_)->second);
  horizon_ = last_gone();
}

void Reservation::advance_to(Time time) {
  for (; first_held_ != running_.end() && first_held_->first <= time; ++first_held_)
    vacate(first_held_->second);
  horizon_ = time;
}

bool Reservation::survives(const JobClass& other, std::span<const Placement> placements) {
  future_->occupy(other, placements);
  const bool still_fits = fits();
  future_->vacate(other, placements);
  return still_fits;
}

std::span<const Placement> Reservation::placements() {
  const PlacementResult attempt = future_->place(*reserved_, state_.draw(), {});
  if (attempt.outcome == Outcome::placed) future_->vacate(*reserved_, attempt.placements);
  return attempt.placements;
}

void Reservation::occupy(JobId job) {
  future_->occupy(state_.classes().of(job), state_.placements(job));
}

void Reservation::vacate(JobId job) {
  future_->vacate(state_.classes().of(job), state_.placements(job));
}

}  // namespace berth
