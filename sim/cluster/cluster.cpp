#include "sim/cluster/cluster.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "sim/scoring/cpu_scorer.hpp"

namespace berth {
namespace {

constexpr std::int64_t kAnyNumber = std::numeric_limits<std::int64_t>::max();

bool is_modelled(const NodeState& node, Resource resource) {
  return node.free[resource] <= kMaxNodeAmount;
}

NodeState empty_state(const NodeType& type) {
  const Resources capacity = type.capacity();
  NodeState state;
  for (const Resource resource : kResources) {
    const Amount amount = capacity[resource];
    state.free[resource] = static_cast<std::int32_t>(std::min(amount, kMaxNodeAmount + 1));
    if (amount > 0 && amount != kUnlimited)
      state.per_unit[resource] = 1 / static_cast<float>(amount);
  }
  state.gpu_room = state.free.gpu;
  state.rdma_room = std::min(state.free.rdma, static_cast<std::int32_t>(kWholeRnic));
  return state;
}

// The device that a policy wants, or else the fullest that `holds` accepts, the lowest of equals.
std::size_t pick_device(std::int32_t wanted, std::span<const std::int32_t> free,
                        const auto& holds) {
  if (wanted != kUsualDevice) {
    if (wanted < 0 || wanted >= std::ssize(free) || !holds(wanted))
      throw std::logic_error("the placement policy chose a device that cannot take the share");
    return wanted;
  }
  std::size_t chosen = 0;
  std::int32_t least = std::numeric_limits<std::int32_t>::max();
  for (std::size_t device = 0; device < free.size(); ++device) {
    if (free[device] < least && holds(device)) {
      chosen = device;
      least = free[device];
    }
  }
  return chosen;
}

}  // namespace

Cluster::Cluster(const Layout& layout, bool with_fingerprints, const SchedulerSettings& rules)
    : layout_(layout),
      nodes_(layout.size()),
      blocks_(blocks_for(layout.size())),
      zone_free_(layout.zone_count()),
      capacity_(layout.fleet().capacity()),
      free_(capacity_),
      affinity_(rules, layout.fleet(), layout.workload().apps.size()) {
  for (Zone zone = 0; zone < layout.zone_count(); ++zone)
    changes_.emplace_back(layout.members(zone).size());
  for (Slot slot = 0; slot < layout.size(); ++slot) {
    const NodeType& type = layout.fleet().type_of(layout.node_at(slot));
    NodeRecord& node = nodes_[slot];
    node.state = empty_state(type);
    node.zone = layout.zone_at(slot);
    node.build = {{devices_.size(), type.gpus, type.rnics, type.gpu_memory.has_value()},
                  node.state.free,
                  layout.fleet().nodes[layout.node_at(slot)].type};
    for (const Resource resource : kResources) {
      if (!is_modelled(node.state, resource)) node.build.capacity[resource] = 0;
    }
    devices_.insert(devices_.end(), type.gpus, kWholeDevice);
    devices_.insert(devices_.end(), type.rnics, kWholeRnic);
    devices_.insert(devices_.end(), type.gpus, 0);
    if (type.gpu_memory)
      devices_.insert(devices_.end(), type.gpus, static_cast<std::int32_t>(*type.gpu_memory));
    blocks_[slot / kLanes].store(slot % kLanes, node.state);
    if (with_fingerprints) fingerprints_.push_back(fingerprint_of(view(slot)));
    zone_free_[node.zone] = capped_sum(zone_free_[node.zone], type.capacity());
  }
}

Resources Cluster::free(std::span<const Zone> zones) const {
  Resources total;
  for (const Zone zone : zones) total = capped_sum(total, zone_free_[zone]);
  return total;
}

std::span<const std::int32_t> Cluster::rnics(Slot slot) const {
  const DeviceRange& range = nodes_[slot].build.devices;
  return std::span(devices_).subspan(range.first_rnic(), range.rnics);
}

std::int64_t Cluster::shares_on_gpu(Slot slot, std::size_t gpu, const TaskPlan& task) const {
  const DeviceRange& range = nodes_[slot].build.devices;
  const std::int32_t free = devices_[range.first + gpu];
  if (free < on_each_device(task.demand.gpu)) return 0;
  const std::int64_t shares = free / on_each_device(task.demand.gpu);
  if (task.gpu_memory == 0 || !range.has_gpu_memory) return shares;
  return std::min<std::int64_t>(shares, devices_[range.first_memory() + gpu] / task.gpu_memory);
}

std::int64_t Cluster::gpu_room(Slot slot, const TaskPlan& task) const {
  if (task.demand.gpu == 0) return kAnyNumber;
  if (task.demand.gpu >= kWholeDevice && task.gpu_memory == 0)
    return state(slot).gpu_room / task.demand.gpu;
  std::int64_t shares = 0;
  for (std::int32_t gpu = 0; gpu < nodes_[slot].build.devices.gpus; ++gpu)
    shares += shares_on_gpu(slot, gpu, task);
  return shares / gpu_count(task.demand);
}

std::int64_t Cluster::density_room(Slot slot, const TaskPlan& task) const {
  if (task.density_group == kUncounted) return kAnyNumber;
  std::int64_t cap = task.max_per_node;
  std::int64_t count = 0;
  for (const Residents& residents : nodes_[slot].residents) {
    if (residents.group != task.density_group) continue;
    cap = std::min<std::int64_t>(cap, residents.cap);
    count += residents.count;
  }
  return cap - count;
}

Room Cluster::room(Slot slot, const TaskPlan& task) const {
  if (is_hidden(slot)) return {0, Reason::cpu};
  Room room{kAnyNumber};
  const auto limit_to = [&](std::int64_t instances, Reason reason) {
    if (instances < room.instances) room = {instances, reason};
  };
  const NodeState& node = state(slot);
  for (const Resource resource : {Resource::cpu, Resource::memory, Resource::disk}) {
    if (task.demand[resource] > 0 && is_modelled(node, resource)) {
      limit_to(node.free[resource] / task.demand[resource], lack_of(resource));
    }
  }
  limit_to(gpu_room(slot, task), Reason::gpu);
  if (task.demand.rdma > 0) {
    std::int64_t shares = 0;
    for (const std::int32_t free : rnics(slot)) shares += free / task.demand.rdma;
    limit_to(shares, Reason::rdma);
  }
  limit_to(std::max<std::int64_t>(density_room(slot, task), 0), Reason::density);
  if (task.ruled_app != kNoName)
    limit_to(affinity_.room(task.ruled_app, layout_.node_at(slot)), Reason::anti_affinity);
  if (task.exclusive && is_in_use(slot)) limit_to(0, Reason::exclusive);
  if (task.one_per_node) limit_to(1, Reason::node_count);
  return room;
}

bool Cluster::is_overfull(Slot slot, const TaskPlan& task) const {
  const DeviceRange& range = nodes_[slot].build.devices;
  const NodeState& node = is_hidden(slot) ? hidden_.at(slot) : state(slot);
  return !covers(node.free.as<Amount>(), {}) ||
         std::ranges::any_of(std::span(devices_).subspan(range.first, range.end() - range.first),
                             [](std::int32_t free) { return free < 0; }) ||
         density_room(slot, task) < 0 ||
         (task.ruled_app != kNoName && affinity_.room(task.ruled_app, layout_.node_at(slot)) < 0);
}

Resources Cluster::free_on(Slot slot) const {
  if (is_hidden(slot)) return {};
  Resources free = state(slot).free.as<Amount>();
  for (const Resource resource : kResources) {
    if (!is_modelled(state(slot), resource)) free[resource] = kUnlimited;
  }
  return free;
}

void Cluster::set_aside(Slot slot, std::int32_t closures, bool is_held) {
  NodeRecord& node = nodes_[slot];
  const bool was_hidden = is_hidden(slot);
  if (was_hidden) node.state = hidden_.extract(slot).mapped();
  const auto count_free = [&](Amount sign) {
    const Resources free = least_of(node.state.free, node.build.capacity).as<Amount>() * sign;
    if (node.is_held) return;
    (node.closures > 0 ? free_but_closed_ : free_) += free;
    if (node.closures == 0) zone_free_[node.zone] += free;
  };
  count_free(-1);
  node.closures += closures;
  node.is_held = is_held;
  count_free(1);
  if (is_hidden(slot))
    hidden_[slot] = std::exchange(node.state, {{.cpu = -1}, node.state.per_unit});
  if (was_hidden != is_hidden(slot)) publish(slot);
}

Placement Cluster::choose_devices(Slot slot, const TaskPlan& task, const Choice& choice) const {
  Placement placement{.node = layout_.node_at(slot), .task = task.position};
  if (task.demand.gpu >= kWholeDevice) {
    const auto free = gpus(slot);
    for (std::int32_t gpu = 0, wanted = gpu_count(task.demand); wanted > 0; ++gpu) {
      if (free[gpu] < kWholeDevice) continue;
      placement.gpus[gpu] = true;
      --wanted;
    }
  } else if (task.demand.gpu > 0) {
    const auto holds = [&](std::size_t gpu) { return shares_on_gpu(slot, gpu, task) > 0; };
    placement.gpus[pick_device(choice.gpu, gpus(slot), holds)] = true;
  }
  if (task.demand.rdma > 0) {
    const auto free = rnics(slot);
    const auto holds = [&](std::size_t rnic) { return free[rnic] >= task.demand.rdma; };
    placement.rnic = static_cast<std::uint8_t>(pick_device(choice.rnic, free, holds));
  }
  return placement;
}

void Cluster::change(const TaskPlan& task, const Placement& placement, std::int32_t instances) {
  const Slot slot = layout_.slot_of(placement.node);
  NodeRecord& node = nodes_[slot];
  NodeState& state = node.closures > 0 ? hidden_.at(slot) : node.state;
  const auto if_modelled = [&](Resource resource) {
    return is_modelled(state, resource) ? task.demand[resource] : 0;
  };
  const Demand taken = Demand{if_modelled(Resource::cpu), if_modelled(Resource::memory),
                              if_modelled(Resource::disk), task.demand.gpu, task.demand.rdma} *
                       instances;
  instances_ += instances;
  node.instances += instances;
  state.free -= taken;
  if (node.closures > 0) {
    free_but_closed_ -= taken.as<Amount>();
  } else {
    zone_free_[node.zone] -= taken.as<Amount>();
    free_ -= taken.as<Amount>();
  }
  if (task.ruled_app != kNoName) affinity_.count(task.ruled_app, placement.node, instances);
  if (task.demand.gpu > 0) change_gpus(node.build.devices, state, task, placement.gpus, instances);
  if (placement.rnic) {
    devices_[node.build.devices.first_rnic() + *placement.rnic] -= task.demand.rdma * instances;
    state.rdma_room = std::ranges::max(rnics(slot));
  }
  if (task.density_group != kUncounted) {
    auto& all = node.residents;
    auto like = std::find_if(all.begin(), all.end(), [&](const Residents& residents) {
      return residents.group == task.density_group && residents.cap == task.max_per_node;
    });
    if (like == all.end()) like = all.insert(like, {task.density_group, task.max_per_node, 0});
    like->count += instances;
    if (like->count == 0) all.erase(like);
  }
  publish(slot);
}

void Cluster::publish(Slot slot) {
  NodeRecord& node = nodes_[slot];
  blocks_[slot / kLanes].store_free(slot % kLanes, node.state);
  const Fingerprint fingerprint =
      fingerprints_.empty() ? 0 : fingerprints_[slot] = fingerprint_of(view(slot));
  node.last_change = changes_[node.zone].append(slot, node.state, fingerprint, node.last_change);
}

void Cluster::change_gpus(const DeviceRange& range, NodeState& state, const TaskPlan& task,
                          const DeviceSet& gpus, std::int32_t instances) {
  std::int32_t largest_share = 0;
  std::int32_t untouched = 0;
  for (std::int32_t gpu = 0; gpu < range.gpus; ++gpu) {
    const std::int32_t here = gpus[gpu] ? instances : 0;
    const std::int32_t free = devices_[range.first + gpu] -= on_each_device(task.demand.gpu) * here;
    devices_[range.first_holder() + gpu] += task.whole_gpus() * here;
    if (range.has_gpu_memory) devices_[range.first_memory() + gpu] -= task.gpu_memory * here;
    largest_share = std::max(largest_share, free);
    untouched += free == kWholeDevice ? 1 : 0;
  }
  state.gpu_room = std::max(largest_share, untouched * kWholeDevice);
}

}  // namespace berth
