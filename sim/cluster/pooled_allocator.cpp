// A fleet merged into one ideal node: totals alone, with no devices, roles or caps.
#include <vector>

#include "sim/cluster/allocator.hpp"

namespace berth {
namespace {

class PooledAllocator final : public Allocator {
 public:
  explicit PooledAllocator(const Fleet& fleet)
      : capacity_(fleet.capacity()), free_(capacity_), counted_(capacity_) {
    for (const Resource resource : kResources) {
      if (capacity_[resource] == kUnlimited) counted_[resource] = 0;
    }
  }

  PlacementResult place(const JobClass& job, std::uint64_t /*draw*/,
                        std::span<const Placement> avoid) override {
    if (!may_fit(job)) return {Outcome::no_room};
    if (!avoid.empty()) return {Outcome::failed};
    placements_.clear();
    for (const TaskPlan& task : job.tasks)
      placements_.push_back({.task = task.position, .count = task.count});
    occupy(job, placements_);
    return {Outcome::placed, placements_};
  }

  PlacementResult place_on(const JobClass& job, std::span<const NodeId> /*nodes*/,
                           std::uint64_t draw) override {
    const auto cause = shortage(free_, job.total);
    return cause ? PlacementResult{.refusal = {0, cause->reason}} : place(job, draw, {});
  }

  void occupy(const JobClass& job, std::span<const Placement> /*placements*/) override {
    free_ -= modelled(job);
  }
  void vacate(const JobClass& job, std::span<const Placement> /*placements*/) override {
    free_ += modelled(job);
  }

  bool occupy_if_free(const JobClass& job, std::span<const Placement> placements) override {
    if (!may_fit(job)) return false;
    occupy(job, placements);
    return true;
  }

  bool may_fit(const JobClass& job) override { return covers(free_, job.total); }
  std::optional<WaitCause> why_not(const JobClass& job, std::uint64_t /*draw*/) override {
    return shortage(free_, job.total);
  }

  Need need(const JobClass& job) const override { return {.total = job.total}; }
  FreedCapacity freed_on(std::span<const NodeId> /*released*/) const override {
    return {.room = {free_}};
  }

  const Resources& free() const override { return free_; }
  Resources allocated() const override { return capacity_ - free_; }
  StrandedGpus stranded() override { return {}; }

 private:
  Resources modelled(const JobClass& job) const { return least_of(job.total, counted_); }

  Resources capacity_;
  Resources free_;
  Resources counted_;  // the capacity, but 0 for what is not modelled
  std::vector<Placement> placements_;
};

}  // namespace

std::unique_ptr<Allocator> make_pooled_allocator(const Fleet& fleet) {
  return std::make_unique<PooledAllocator>(fleet);
}

}  // namespace berth
