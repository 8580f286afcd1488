// What is free on each node and device, and who is there.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "sim/cluster/affinity.hpp"
#include "sim/cluster/change_log.hpp"
#include "sim/cluster/job_classes.hpp"
#include "sim/cluster/layout.hpp"
#include "sim/model/result.hpp"

namespace berth {

// How many more instances of a task a node can take, and the first rule that the next would break.
struct Room {
  std::int64_t instances = 0;
  Reason limit = Reason::cpu;
};

class Cluster final : public NodeSource {
 public:
  // Starts empty. The layout must outlive the cluster.
  Cluster(const Layout& layout, bool with_fingerprints, const SchedulerSettings& rules = {});

  const Layout& layout() const { return layout_; }
  std::size_t size() const override { return nodes_.size(); }
  std::span<const Fingerprint> fingerprints() const override { return fingerprints_; }
  std::span<const NodeBlock> blocks() const override { return blocks_; }
  const NodeState& state(Slot slot) const { return nodes_[slot].state; }
  const ChangeLog& changes(Zone zone) const { return changes_[zone]; }

  // Calls visit(slot) for at least the zone's nodes that have changed since `seen`, or for all if
  // it is empty, and moves it on.
  void for_each_changed(Zone zone, std::optional<ChangeLog::Position>& seen,
                        const auto& visit) const {
    const ChangeLog& log = changes_[zone];
    const auto from = std::exchange(seen, log.end());
    if (!from || !log.reaches_back_to(*from)) {
      for (const Slot slot : layout_.members(zone)) visit(slot);
      return;
    }
    for (auto position = *from; position < log.end();) {
      const ChangeLog::Stretch stretch = log.read(position);
      for_each_bit(stretch.current, [&](std::size_t entry) { visit(stretch.slots[entry]); });
      position = stretch.end;
    }
  }

  // The free share of each of the node's GPUs.
  std::span<const std::int32_t> gpus(Slot slot) const {
    const DeviceRange& range = nodes_[slot].build.devices;
    return std::span(devices_).subspan(range.first, range.gpus);
  }

  NodeView view(Slot slot) const override {
    return view_of(nodes_[slot].state, nodes_[slot].build, devices_.data());
  }

  // A closed node takes nothing new. Its state shows less than no CPU, which refuses every request,
  // and it adds nothing to what is free in total. `times` is negative to open it.
  void close(Slot slot, std::int32_t times) { set_aside(slot, times, is_held(slot)); }
  bool is_closed(Slot slot) const { return nodes_[slot].closures > 0; }

  // An exclusive job holds all of a node, which then shows what a closed one does, and counts as
  // allocated. No instance may be added or removed meanwhile.
  void hold(Slot slot, bool is_held) { set_aside(slot, 0, is_held); }
  bool is_held(Slot slot) const { return nodes_[slot].is_held; }
  bool is_in_use(Slot slot) const { return nodes_[slot].instances > 0; }

  // With no instance, and no closed node.
  bool is_empty() const { return instances_ == 0 && hidden_.empty(); }

  // Totals. `free` is kUnlimited or near it for a resource that any of the nodes leaves out.
  const Resources& free() const { return free_; }
  Resources free(std::span<const Zone> zones) const;
  Resources free_on(Slot slot) const;
  Resources allocated() const { return capacity_ - free_ - free_but_closed_; }

  // The rules that a score cannot see: density caps, GPU memory, anti-affinity and exclusive use.
  bool passes_filter(Slot slot, const TaskPlan& task) const {
    return !(task.exclusive && is_in_use(slot)) &&
           (task.density_group == kUncounted || density_room(slot, task) > 0) &&
           (task.gpu_memory == 0 || view(slot).has_gpu_memory_for(task)) &&
           (task.ruled_app == kNoName || affinity_.room(task.ruled_app, layout_.node_at(slot)) > 0);
  }

  // Whether instances of the task have been added where they did not fit.
  bool is_overfull(Slot slot, const TaskPlan& task) const;

  // Leaves admission to the caller.
  Room room(Slot slot, const TaskPlan& task) const;

  // Gives one instance, which must fit, the devices of `choice` and the usual ones for the rest.
  Placement choose_devices(Slot slot, const TaskPlan& task, const Choice& choice) const;

  void add(const TaskPlan& task, const Placement& placement) {
    change(task, placement, placement.count);
  }
  void remove(const TaskPlan& task, const Placement& placement) {
    change(task, placement, -placement.count);
  }

 private:
  struct Residents {
    DensityGroup group;
    std::int32_t cap;
    std::int32_t count;
  };

  struct NodeRecord {
    NodeState state;
    Zone zone = 0;
    std::int32_t closures = 0;
    std::int32_t instances = 0;
    bool is_held = false;
    ChangeLog::Position last_change = 0;
    NodeBuild build;
    boost::container::small_vector<Residents, 4> residents;
  };

  bool is_hidden(Slot slot) const { return is_closed(slot) || is_held(slot); }
  void set_aside(Slot slot, std::int32_t closures, bool is_held);
  std::span<const std::int32_t> rnics(Slot slot) const;
  std::int64_t shares_on_gpu(Slot slot, std::size_t gpu, const TaskPlan& task) const;
  std::int64_t gpu_room(Slot slot, const TaskPlan& task) const;
  std::int64_t density_room(Slot slot, const TaskPlan& task) const;

  void change(const TaskPlan& task, const Placement& placement, std::int32_t instances);
  void publish(Slot slot);
  void change_gpus(const DeviceRange& range, NodeState& state, const TaskPlan& task,
                   const DeviceSet& gpus, std::int32_t instances);

  const Layout& layout_;
  std::vector<NodeRecord> nodes_;
  std::vector<NodeBlock> blocks_;  // the same states again, for scoring
  std::vector<std::int32_t> devices_;
  std::vector<Fingerprint> fingerprints_;
  std::vector<Resources> zone_free_;
  std::int64_t instances_ = 0;
  Resources capacity_;
  Resources free_;
  Resources free_but_closed_;
  std::unordered_map<Slot, NodeState> hidden_;  // the true states of closed and held nodes
  Affinity affinity_;
  std::vector<ChangeLog> changes_;  // by zone
};

}  // namespace berth
