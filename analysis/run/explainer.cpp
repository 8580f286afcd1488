#include "analysis/run/explainer.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include "sim/cluster/cluster.hpp"
#include "sim/cluster/locality.hpp"

namespace berth {
namespace {

NearMiss miss_of(const Resources& have, const Resources& asked, Time now) {
  NearMiss miss{.time = now, .short_by = most_of(asked - have, Resources{})};
  for (const Resource resource : kResources) {
    if (miss.short_by[resource] == 0) continue;
    if (miss.distance == 0) miss.reason = lack_of(resource);
    miss.distance = std::max(miss.distance, static_cast<double>(miss.short_by[resource]) /
                                                static_cast<double>(asked[resource]));
  }
  return miss;
}

void keep_nearer(std::optional<NearMiss>& kept, const NearMiss& miss) {
  if (!kept || miss.distance < kept->distance) kept = miss;
}

// The nodes that required locality leaves to a job: those of its home, or of any rack or pod.
struct Confinement {
  const Locality* locality = nullptr;  // null for all nodes
  std::optional<std::uint32_t> home{};

  bool forbids(NodeId node) const {
    if (locality == nullptr) return false;
    const auto domain = locality->domain_at(node);
    return !domain || (home && domain != home);
  }
};

// What a node can take of a task; nothing if it is closed.
std::optional<Room> room_on(const Cluster& cluster, Slot slot, const TaskPlan& task,
                            const Confinement& confinement) {
  if (cluster.is_closed(slot)) return std::nullopt;
  if (const auto reason = cluster.layout().refusal(task.variant, slot)) return Room{0, *reason};
  return confinement.forbids(cluster.layout().node_at(slot)) ? Room{0, Reason::locality}
                                                             : cluster.room(slot, task);
}

double& count_in(Census& census, const std::optional<Room>& room) {
  if (!room) return census.closed;
  return room->instances > 0 ? census.fitting : census.refused[room->limit];
}

void rank_candidates(const Cluster& cluster, const PlacementPolicy& policy, const TaskPlan& task,
                     const Confinement& confinement, NodeId chosen, TaskExplanation& explanation) {
  Census& census = explanation.when_placed.emplace();
  std::vector<std::pair<Score, Slot>> scored;
  for (Slot slot = 0; slot < cluster.layout().size(); ++slot) {
    const std::optional<Room> room = room_on(cluster, slot, task, confinement);
    ++count_in(census, room);
    if (room && room->instances > 0)
      scored.emplace_back(policy.choose(task, cluster.view(slot)).score, slot);
  }
  std::ranges::stable_sort(scored, std::greater(), &std::pair<Score, Slot>::first);
  for (std::size_t rank = 0; rank < scored.size(); ++rank) {
    const auto [score, slot] = scored[rank];
    const NodeId node = cluster.layout().node_at(slot);
    if (rank >= Explainer::kMaxListed && node != chosen) continue;
    explanation.candidates.push_back({node, static_cast<std::int64_t>(rank + 1),
                                      policy.value_of(score), cluster.free_on(slot),
                                      node == chosen});
    if (node == chosen)
      explanation.tied_with_chosen =
          std::ranges::count(scored, score, &std::pair<Score, Slot>::first) - 1;
  }
}

}  // namespace

// Keeps one task's census up to date, looking only at the nodes that change.
class Explainer::Tracker {
 public:
  void look(const Moment& moment, const TaskPlan& task, const Confinement& confinement) {
    const Cluster& cluster = *moment.allocator.nodes();
    const Layout& layout = cluster.layout();
    // A rule on racks changes what a node can take while the node stays as it is.
    if (variant_ != task.variant || moment.job.is_coupled)
      seen_.assign(layout.zone_count(), std::nullopt);
    if (!variant_) {
      nodes_.resize(layout.size());
      now_.closed = static_cast<double>(layout.size());
    }
    variant_ = task.variant;
    for (Zone zone = 0; zone < layout.zone_count(); ++zone)
      cluster.for_each_changed(zone, seen_[zone], [&](Slot slot) {
        update(cluster, slot, task, confinement, moment.now);
      });
    if (!first_) first_ = now_;
    most_room_ = std::max(most_room_, room_);
  }

  void charge(Time span) {
    waited_ += static_cast<double>(span);
    sum_.fitting += now_.fitting * static_cast<double>(span);
    sum_.closed += now_.closed * static_cast<double>(span);
    for (const Reason reason : kReasons)
      sum_.refused[reason] += now_.refused[reason] * static_cast<double>(span);
  }

  void report(TaskExplanation& task) const {
    task.at_arrival = first_;
    task.most_room = most_room_;
    if (waited_ > 0) {
      Census& mean = task.on_average.emplace(
          Census{.fitting = sum_.fitting / waited_, .closed = sum_.closed / waited_});
      for (const Reason reason : kReasons) mean.refused[reason] = sum_.refused[reason] / waited_;
    }
    for (const Seen& node : nodes_) {
      if (node.nearest) task.nearest_misses.push_back(*node.nearest);
    }
    std::ranges::sort(task.nearest_misses, {}, [](const NearMiss& miss) {
      return std::tuple(miss.distance, miss.time, miss.node);
    });
    task.nearest_misses.resize(std::min(task.nearest_misses.size(), kMaxListed));
  }

 private:
  struct Seen {
    std::optional<Room> room{};
    std::optional<NearMiss> nearest{};
  };

  void update(const Cluster& cluster, Slot slot, const TaskPlan& task,
              const Confinement& confinement, Time now) {
    Seen& node = nodes_[slot];
    --count_in(now_, node.room);
    const auto instances = [&] {
      return node.room ? std::min(node.room->instances, kMaxInstancesPerJob) : 0;
    };
    room_ -= instances();
    node.room = room_on(cluster, slot, task, confinement);
    ++count_in(now_, node.room);
    room_ += instances();
    if (!node.room || node.room->instances > 0 || node.room->limit < Reason::cpu ||
        node.room->limit == Reason::locality)
      return;

    NearMiss miss = miss_of(largest_request(cluster.state(slot)), task.demand.as<Amount>(), now);
    miss.node = cluster.layout().node_at(slot);
    miss.reason = node.room->limit;
    keep_nearer(node.nearest, miss);
  }

  std::optional<std::uint32_t> variant_;
  std::vector<std::optional<ChangeLog::Position>> seen_;  // by zone
  std::vector<Seen> nodes_;                               // by slot
  Census now_;
  std::optional<Census> first_;
  Census sum_;  // over time
  double waited_ = 0;
  std::int64_t room_ = 0;
  std::int64_t most_room_ = 0;
};

Explainer::Explainer(JobId job) : Observer(job) {}
Explainer::~Explainer() = default;

void Explainer::look(const Moment& moment) {
  if (!explanation_.quota) explanation_.quota = moment.quota;
  if (moment.allocator.nodes() == nullptr) {
    const NearMiss miss = miss_of(moment.allocator.free(), moment.job.total, moment.now);
    if (miss.distance > 0) keep_nearer(explanation_.nearest_pool, miss);
    return;
  }
  Confinement confinement;
  if (moment.job.must_be_local) {
    confinement.locality = moment.allocator.locality();
    if (const auto homes = confinement.locality->favoured(moment.job.app); !homes.empty())
      explanation_.home = confinement.home = homes.front().domain;
  }
  trackers_.resize(moment.job.tasks.size());
  explanation_.tasks.resize(moment.job.tasks.size());
  for (std::size_t index = 0; const TaskPlan& task : moment.job.tasks) {
    explanation_.tasks[index].shape = task.shape;
    explanation_.tasks[index].instances = task.count;
    trackers_[index++].look(moment, task, confinement);
  }
}

void Explainer::charge_until(Time now) {
  const Time span = now - std::exchange(since_, now);
  if (!cause_) return;
  explanation_.total_wait += span;
  explanation_.waited[cause_->reason][cause_->kind] += span;
  if (behind_) explanation_.behind[*behind_] += span;
  for (Tracker& tracker : trackers_) tracker.charge(span);
}

void Explainer::on_wait(const Moment& moment, const WaitReport& report) {
  charge_until(moment.now);
  cause_ = report.cause;
  behind_ = report.behind;
  if (!explanation_.first_wait) explanation_.first_wait = moment.now;
  look(moment);
}

void Explainer::on_preemption(Time now, JobId preemptor, JobId victim) {
  explanation_.preemptions.push_back({now, preemptor, victim});
}

void Explainer::on_start(const Moment& moment, std::span<const Placement> placements) {
  charge_until(moment.now);
  cause_.reset();
  if (!explanation_.quota) explanation_.quota = moment.quota;
  if (moment.allocator.nodes() == nullptr) return;
  explanation_.is_scored = moment.policy.pick() == Pick::best_score;
  explanation_.tasks.resize(moment.job.tasks.size());
  const auto rows_of = [&](const TaskPlan& task) {
    return placements |
           std::views::filter([&](const Placement& row) { return row.task == task.position; });
  };
  Confinement confinement;
  if (moment.job.must_be_local) {
    confinement.locality = moment.allocator.locality();
    explanation_.home = confinement.home = confinement.locality->domain_at(placements.front().node);
  }
  // Each task's first instance saw the tasks before it, and none of those after.
  Cluster before = *moment.allocator.nodes();
  for (const Placement& row : placements) before.hold(before.layout().slot_of(row.node), false);
  for (std::size_t index = moment.job.tasks.size(); index-- > 0;) {
    const TaskPlan& task = moment.job.tasks[index];
    for (const Placement& row : rows_of(task)) before.remove(task, row);
    explanation_.tasks[index] = {task.shape, task.count};
    rank_candidates(before, moment.policy, task, confinement, rows_of(task).front().node,
                    explanation_.tasks[index]);
  }
}

Explanation Explainer::finish(Time end) {
  charge_until(end);
  for (std::size_t index = 0; index < trackers_.size(); ++index)
    trackers_[index].report(explanation_.tasks[index]);
  return std::move(explanation_);
}

}  // namespace berth
