// Whole jobs on real nodes: instance by instance, and undone if one finds no place.
#include <algorithm>
#include <ranges>
#include <vector>

#include "sim/cluster/allocator.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/cluster/locality.hpp"
#include "sim/cluster/placer.hpp"
#include "sim/cluster/stranding.hpp"

namespace berth {
namespace {

ZoneMask bit_of(Zone zone) { return ZoneMask{1} << (zone % 64); }

const TaskPlan& task_of(const JobClass& job, const Placement& placement) {
  return *std::ranges::find(job.tasks, placement.task, &TaskPlan::position);
}

class NodeAllocator final : public Allocator {
 public:
  NodeAllocator(const Layout& layout, const PlacementPolicy& policy, const SchedulerSettings& rules,
                std::size_t cache_bytes)
      : layout_(layout),
        seed_(rules.seed),
        is_random_(policy.pick() == Pick::at_random),
        must_be_local_(rules.locality_is_required),
        cluster_(layout, policy.scores_devices(), rules),
        locality_(rules.locality ? std::make_unique<Locality>(layout, *rules.locality) : nullptr),
        placer_(cluster_, policy, locality_.get(), cache_bytes) {}

  PlacementResult place(const JobClass& job, std::uint64_t draw,
                        std::span<const Placement> avoid) override {
    // A gang is checked first, which is far cheaper than placing most of it and undoing that.
    const bool is_plain = !job.is_gang() && avoid.empty();
    if (!is_plain && !may_fit(job)) return {Outcome::no_room};
    avoided_.clear();
    for (const Placement& placement : avoid) avoided_.push_back(layout_.slot_of(placement.node));
    std::ranges::sort(avoided_);
    if (place_instances(job, draw)) return placed(job);
    return {is_plain ? Outcome::no_room : Outcome::failed};
  }

  PlacementResult place_on(const JobClass& job, std::span<const NodeId> nodes,
                           std::uint64_t draw) override {
    Random random(seed_, Stream::placement, draw);
    placements_.clear();
    for (const TaskPlan& task : job.tasks) {
      std::size_t first = 0;
      for (const TaskPlan& other : job.tasks)
        first += other.position < task.position ? other.count : 0;
      const std::size_t first_row = placements_.size();
      for (std::int32_t instance = 0; instance < task.count; ++instance) {
        const NodeId node = nodes[nodes.size() == 1 ? 0 : first + instance];
        if (const auto refusal = refusal_on(node, job, task, nodes.front())) {
          remove(job, placements_);
          return {.refusal = *refusal};
        }
        add_instance(job, task, layout_.slot_of(node), first_row, random);
      }
    }
    return placed(job);
  }

  void occupy(const JobClass& job, std::span<const Placement> placements) override {
    for (const Placement& placement : placements) add(job, task_of(job, placement), placement);
    hold(job, placements, true);
  }

  void vacate(const JobClass& job, std::span<const Placement> placements) override {
    hold(job, placements, false);
    remove(job, placements);
  }

  bool occupy_if_free(const JobClass& job, std::span<const Placement> placements) override {
    for (const Placement& row : placements) {
      const Slot slot = layout_.slot_of(row.node);
      if (job.is_exclusive() ? cluster_.is_in_use(slot) : cluster_.is_held(slot)) return false;
    }
    occupy(job, placements);
    const auto overfills = [&](const Placement& row) {
      return cluster_.is_overfull(layout_.slot_of(row.node), task_of(job, row));
    };
    const bool is_split = must_be_local_ && locality_->favoured(job.app).size() > 1;
    if (!is_split && std::ranges::none_of(placements, overfills)) return true;
    vacate(job, placements);
    return false;
  }

  void close_node(NodeId node, std::int32_t times) override {
    cluster_.close(layout_.slot_of(node), times);
  }

  bool may_fit(const JobClass& job) override {
    return covers(free(), job.total) && std::ranges::none_of(job.tasks, [&](const TaskPlan& task) {
             return placer_.lacks_room(task, task.count).has_value();
           });
  }

  std::optional<WaitCause> why_not(const JobClass& job, std::uint64_t draw) override {
    for (const TaskPlan& task : job.tasks) {
      const Admission& admission = layout_.admission(task.variant);
      if (admission.zones.empty()) return WaitCause{admission.otherwise, WaitKind::shortage};
      if (auto cause =
              shortage(cluster_.free(admission.zones), task.demand.as<Amount>() * task.count))
        return cause;
    }
    if (auto cause = shortage(free(), job.total)) return cause;
    const auto reason = why_not_packed(job, draw);
    return reason ? std::optional(WaitCause{*reason, WaitKind::fragmentation}) : std::nullopt;
  }

  Need need(const JobClass& job) const override {
    // A release anywhere in a rack can lift a rule on all its nodes.
    if (job.is_coupled) return {.total = job.total, .needs_release = true};
    Need need{.total = job.total, .needs_release = true, .instance = kBoundless, .zones = 0};
    for (const TaskPlan& task : job.tasks) {
      need.instance = least_of(need.instance, task.demand.as<Amount>());
      for (const Zone zone : layout_.admission(task.variant).zones) need.zones |= bit_of(zone);
    }
    return need;
  }

  FreedCapacity freed_on(std::span<const NodeId> released) const override {
    FreedCapacity freed{.room = {free(), {}}, .zones = 0};
    for (const NodeId node : released) {
      const Slot slot = layout_.slot_of(node);
      freed.room.instance = most_of(freed.room.instance, largest_request(cluster_.state(slot)));
      freed.zones |= bit_of(layout_.zone_at(slot));
    }
    return freed;
  }

  const Resources& free() const override { return cluster_.free(); }
  Resources allocated() const override { return cluster_.allocated(); }

  std::size_t least_to_prepare() const override { return placer_.cache().least_to_prepare(); }

  void prepare(std::span<const JobClass* const> jobs) override {
    std::vector<const TaskPlan*> tasks;
    for (const JobClass* job : jobs) {
      for (const TaskPlan& task : job->tasks) tasks.push_back(&task);
    }
    placer_.cache().prepare(tasks);
  }

  const Cluster* nodes() const override { return &cluster_; }
  const Locality* locality() const override { return locality_.get(); }

  StrandedGpus stranded() override {
    if (!stranding_) stranding_.emplace(cluster_);
    return stranding_->totals();
  }

 private:
  void add(const JobClass& job, const TaskPlan& task, const Placement& placement) {
    cluster_.add(task, placement);
    if (locality_) locality_->count(job.app, placement.node, placement.count);
  }

  void remove(const JobClass& job, std::span<const Placement> placements) {
    for (const Placement& placement : placements) {
      cluster_.remove(task_of(job, placement), placement);
      if (locality_) locality_->count(job.app, placement.node, -placement.count);
    }
  }

  // An exclusive job holds its nodes only once it is whole, since its own instances may share them.
  void hold(const JobClass& job, std::span<const Placement> placements, bool is_held) {
    if (!job.is_exclusive()) return;
    for (const Placement& row : placements) cluster_.hold(layout_.slot_of(row.node), is_held);
  }

  PlacementResult placed(const JobClass& job) {
    hold(job, placements_, true);
    return {Outcome::placed, placements_};
  }

  // All or none. Whether a job fits the empty cluster is judged with draw 0, so a gang that other
  // draws fail gets that one too.
  bool place_instances(const JobClass& job, std::uint64_t draw) {
    return place_locally(job, draw) || (gets_second_draw(job) && place_locally(job, 0));
  }
  bool gets_second_draw(const JobClass& job) const { return is_random_ && job.tasks.size() > 1; }

  // An app that only prefers its domains is biased instance by instance, in the placer.
  bool place_locally(const JobClass& job, std::uint64_t draw) {
    const auto fits = [&](std::optional<std::uint32_t> home) {
      if (place_with(job, draw, home) == nullptr) return true;
      remove(job, placements_);
      return false;
    };
    if (locality_ && (job.app == kNoName ? job.is_gang() : must_be_local_)) {
      if (std::ranges::any_of(locality_->homes_for(job, cluster_), fits)) return true;
      if (must_be_local_) return false;
    }
    return fits(std::nullopt);
  }

  // Returns the task that found no node, leaving what was placed before it; or null.
  const TaskPlan* place_with(const JobClass& job, std::uint64_t draw,
                             std::optional<std::uint32_t> home) {
    Random random(seed_, Stream::placement, draw);
    placements_.clear();
    const bool takes_one_each = job.tasks.front().one_per_node && job.is_gang();
    if (takes_one_each) taken_ = avoided_;
    for (const TaskPlan& task : job.tasks) {
      const std::size_t first_row = placements_.size();
      for (std::int32_t instance = 0; instance < task.count; ++instance) {
        auto slot = task.exclusive && !task.one_per_node ? own_node_for(task) : std::nullopt;
        if (!slot)
          slot = placer_.choose(task, job.app, random, takes_one_each ? taken_ : avoided_, home);
        if (!slot) return &task;
        if (takes_one_each) taken_.insert(std::ranges::upper_bound(taken_, *slot), *slot);
        add_instance(job, task, *slot, first_row, random);
      }
    }
    return nullptr;
  }

  // The room on a node that the job has already, where only its own instances are.
  Room room_beside_own(Slot slot, TaskPlan task) const {
    task.exclusive = false;
    const Room room = cluster_.room(slot, task);
    return task.one_per_node && room.instances > 0 ? Room{0, Reason::node_count} : room;
  }

  // An exclusive job fills the nodes that it has before it takes another.
  std::optional<Slot> own_node_for(const TaskPlan& task) const {
    for (const Placement& row : std::views::reverse(placements_)) {
      const Slot slot = layout_.slot_of(row.node);
      if (!layout_.refusal(task.variant, slot) && room_beside_own(slot, task).instances > 0)
        return slot;
    }
    return std::nullopt;
  }

  // `neighbour` is a node that the job is to have too.
  std::optional<Refusal> refusal_on(NodeId node, const JobClass& job, const TaskPlan& task,
                                    NodeId neighbour) const {
    const Slot slot = layout_.slot_of(node);
    if (cluster_.is_closed(slot)) return Refusal{.node = node, .is_closed = true};
    if (const auto reason = layout_.refusal(task.variant, slot)) return Refusal{node, *reason};
    const bool is_own = (task.one_per_node || task.exclusive) &&
                        std::ranges::count(placements_, node, &Placement::node) > 0;
    const Room room = is_own ? room_beside_own(slot, task) : cluster_.room(slot, task);
    if (room.instances <= 0) return Refusal{node, room.limit};
    if (!job.must_be_local) return std::nullopt;
    const auto homes = locality_->favoured(job.app);
    const auto home = homes.empty() ? locality_->domain_at(neighbour) : homes.front().domain;
    if (home && home == locality_->domain_at(node)) return std::nullopt;
    return Refusal{node, Reason::locality};
  }

  void add_instance(const JobClass& job, const TaskPlan& task, Slot slot, std::size_t first_row,
                    Random& random) {
    const Placement placement = placer_.place_on(slot, task, random);
    add(job, task, placement);
    record(placement, slot, first_row);
  }

  // Adds the instance to a like row of its task, whose rows begin at `first_row`, or to a new one.
  void record(const Placement& placement, Slot slot, std::size_t first_row) {
    last_row_.resize(layout_.size());
    const auto is_ours = [&](std::size_t row) {
      return row >= first_row && row < placements_.size() &&
             placements_[row].node == placement.node;
    };
    // last_row_ is never cleared: what earlier tasks left there fails the test above.
    const std::size_t next_row = placements_.size();
    const std::size_t last = is_ours(last_row_[slot]) ? last_row_[slot] : next_row;
    for (std::size_t row = last; row < next_row; row = earlier_row_[row]) {
      if (placements_[row].gpus == placement.gpus && placements_[row].rnic == placement.rnic) {
        ++placements_[row].count;
        return;
      }
    }
    earlier_row_.resize(next_row);
    earlier_row_.push_back(last < next_row ? last : SIZE_MAX);
    last_row_[slot] = static_cast<std::uint32_t>(next_row);
    placements_.push_back(placement);
  }

  std::optional<Reason> why_not_packed(const JobClass& job, std::uint64_t draw) {
    // For a coupled gang, the rooms of the nodes do not add up.
    for (const TaskPlan& task : job.is_coupled&& job.is_gang() ? job.tasks.first(0) : job.tasks) {
      if (const auto reason = placer_.lacks_room(task, task.count)) return reason;
    }
    if (job.is_simple() || (!job.is_gang() && !must_be_local_)) return std::nullopt;
    avoided_.clear();
    std::optional<Reason> reason;
    if (!place_instances(job, draw)) {
      if (!job.is_gang()) return Reason::locality;
      const TaskPlan* stuck = place_with(job, gets_second_draw(job) ? 0 : draw, std::nullopt);
      reason = stuck != nullptr ? why_stuck(*stuck) : Reason::locality;
    }
    remove(job, placements_);
    return reason;
  }

  // For a task that found no node beside what has been placed of its job.
  std::optional<Reason> why_stuck(const TaskPlan& task) {
    if (!task.one_per_node && !task.exclusive) return placer_.lacks_room(task, 1);
    // The job's own nodes are judged by other rules, so they are closed while the rest are.
    Reason furthest = Reason::role;
    for (const Placement& row : placements_) {
      const Slot slot = layout_.slot_of(row.node);
      if (!layout_.refusal(task.variant, slot))
        furthest = std::max(furthest, room_beside_own(slot, task).limit);
    }
    for (const Placement& row : placements_) close_node(row.node, 1);
    furthest = std::max(furthest, placer_.lacks_room(task, 1).value_or(furthest));
    for (const Placement& row : placements_) close_node(row.node, -1);
    return furthest;
  }

  const Layout& layout_;
  std::uint64_t seed_;
  bool is_random_;
  bool must_be_local_;
  Cluster cluster_;
  std::unique_ptr<Locality> locality_;
  Placer placer_;
  std::optional<Stranding> stranding_;

  std::vector<Placement> placements_;
  std::vector<std::uint32_t> last_row_;   // by slot
  std::vector<std::size_t> earlier_row_;  // by row: the one before it on the same node
  std::vector<Slot> avoided_;
  std::vector<Slot> taken_;  // those, and the nodes of a job that takes one each
};

}  // namespace

std::unique_ptr<Allocator> make_node_allocator(const Layout& layout, const PlacementPolicy& policy,
                                               const SchedulerSettings& rules,
                                               std::size_t cache_bytes) {
  return std::make_unique<NodeAllocator>(layout, policy, rules, cache_bytes);
}

}  // namespace berth
