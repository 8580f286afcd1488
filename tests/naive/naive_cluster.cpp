#include "tests/naive/naive_cluster.hpp"

#include <algorithm>
#include <climits>
#include <numeric>
#include <ranges>
#include <utility>

#include "sim/model/feasibility.hpp"

namespace berth::naive {
namespace {

Resources held(const Shape& shape, bool pooled = false) {
  Resources amounts = shape.request;
  if (!pooled && amounts.gpu > 1000) amounts.gpu = (amounts.gpu + 999) / 1000 * 1000;
  return amounts;
}

Demand narrow(const Resources& amounts) {
  return least_of(amounts, Resources{INT_MAX, INT_MAX, INT_MAX, INT_MAX, INT_MAX})
      .as<std::int32_t>();
}

// Of a node that is known to fit.
NodeState state_of(const Resources& capacity, const Resources& used) {
  NodeState state{.free = narrow(capacity - used), .gpu_room = INT_MAX, .rdma_room = INT_MAX};
  for (const Resource resource : kResources) {
    if (capacity[resource] != 0 && capacity[resource] != kUnlimited)
      state.per_unit[resource] = 1 / static_cast<float>(capacity[resource]);
  }
  return state;
}

// The device with least free among those with enough, or free.size().
std::size_t tightest(std::span<const Amount> free, Amount share,
                     std::span<const Amount> memory = {}, Amount memory_needed = 0) {
  std::size_t best = free.size();
  for (std::size_t device = 0; device < free.size(); ++device) {
    if (free[device] < share || (!memory.empty() && memory[device] < memory_needed)) continue;
    if (best == free.size() || free[device] < free[best]) best = device;
  }
  return best;
}

std::optional<DeviceSet> find_gpus(std::span<const Amount> free, std::span<const Amount> memory,
                                   const Shape& shape) {
  DeviceSet gpus;
  const Amount asked = held(shape).gpu;
  if (asked == 0) return gpus;
  if (asked < 1000) {
    const std::size_t gpu = tightest(free, asked, memory, shape.gpu_memory);
    return gpu < free.size() ? std::optional(gpus.set(gpu)) : std::nullopt;
  }
  Amount found = 0;
  for (std::size_t gpu = 0; gpu < free.size() && found < asked; ++gpu) {
    if (free[gpu] < 1000 || memory[gpu] < shape.gpu_memory) continue;
    gpus.set(gpu);
    found += 1000;
  }
  return found == asked ? std::optional(gpus) : std::nullopt;
}

std::optional<WaitCause> short_of(const Resources& free, const Resources& asked) {
  for (const Resource resource : kResources) {
    if (free[resource] < asked[resource]) return WaitCause{lack_of(resource), WaitKind::shortage};
  }
  return std::nullopt;
}

void add_row(std::vector<Placement>& rows, const Placement& added) {
  for (Placement& row : rows) {
    if (row.task == added.task && row.node == added.node && row.gpus == added.gpus &&
        row.rnic == added.rnic) {
      ++row.count;
      return;
    }
  }
  rows.push_back(added);
}

}  // namespace

Cluster::Cluster(const Simulation& simulation, const std::vector<Stage>& stages)
    : simulation_(&simulation), stages_(&stages), tie_order_(simulation.tie_order) {
  const Fleet& fleet = simulation.fleet;
  if (fleet.pooled) {
    nodes_.emplace_back().capacity = fleet.capacity();
    return;
  }
  const auto admissions = std::make_shared<Admissions>();
  for (const Shape& shape : simulation.workload->shapes()) {
    auto& row = admissions->emplace_back();
    for (const NodeType& type : fleet.types)
      row.push_back(refuses(type, shape, *simulation.workload));
  }
  admissions_ = admissions;
  for (const berth::Node& source : fleet.nodes) {
    const NodeType& type = fleet.types[source.type];
    nodes_.push_back({source.type,
                      source.location,
                      type.capacity(),
                      {},
                      std::vector<Amount>(type.gpus, 1000),
                      std::vector<Amount>(type.gpus, type.gpu_memory.value_or(kUnlimited)),
                      std::vector<Amount>(type.rnics, 100),
                      std::vector<Amount>(type.gpus),
                      {}});
  }
}

Cluster::Instance Cluster::instance_of(JobId job, std::uint32_t task) const {
  const Workload& workload = *simulation_->workload;
  const Task& details = workload.tasks(workload.jobs()[job])[task];
  return {workload.jobs()[job].app,
          details.shape,
          workload.shapes()[details.shape],
          details.max_per_node,
          (*stages_)[job],
          job,
          workload.jobs()[job].one_per_node,
          workload.jobs()[job].exclusive};
}

std::vector<std::uint32_t> Cluster::placing_order(JobId job) const {
  std::vector<std::uint32_t> order(simulation_->workload->jobs()[job].task_count);
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t task) {
    const Instance instance = instance_of(job, task);
    return std::pair(instance.shape.request.gpu,
                     instance.one_per_node ? instance.shape.request : Resources{});
  });
  return order;
}

bool Cluster::gets_second_draw(JobId job) const {
  return simulation_->placement->pick() == Pick::at_random &&
         simulation_->workload->jobs()[job].task_count > 1;
}

Resources Cluster::held_by(JobId job) const {
  const Workload& workload = *simulation_->workload;
  Resources total;
  for (const Task& task : workload.tasks(workload.jobs()[job])) {
    total += held(workload.shapes()[task.shape], simulation_->fleet.pooled) * task.count;
  }
  return total;
}

std::optional<Reason> Cluster::admission(const Node& node, const Instance& instance) const {
  if (const auto reason = (*admissions_)[instance.shape_id][node.type]) return reason;
  if (instance.stage == kImpatient) return std::nullopt;
  const Stage from = simulation_->placement->patience()->plan(instance.shape_id)[node.type];
  return instance.stage < from ? std::optional(Reason::gpu_model) : std::nullopt;
}

std::optional<Reason> Cluster::refusal(const Node& node, const Instance& instance) const {
  const Resources& request = instance.shape.request;
  if (const auto reason = admission(node, instance)) return reason;
  if (node.closures > 0 || is_held(node, instance.job) ||
      node.used.cpu + request.cpu > node.capacity.cpu)
    return Reason::cpu;
  if (node.used.memory + request.memory > node.capacity.memory) return Reason::memory;
  if (node.used.disk + request.disk > node.capacity.disk) return Reason::disk;
  if (!find_gpus(node.gpus, node.gpu_memory, instance.shape)) return Reason::gpu;
  if (request.rdma > 0 && tightest(node.rnics, request.rdma) == node.rnics.size())
    return Reason::rdma;
  if (too_dense(node, instance, 1)) return Reason::density;
  if (breaks_anti_affinity(node, instance.app, 1)) return Reason::anti_affinity;
  if (!instance.exclusive && !instance.one_per_node) return std::nullopt;
  const auto own = std::ranges::count(node.residents, instance.job, &Instance::job);
  if (instance.exclusive && own < std::ssize(node.residents)) return Reason::exclusive;
  if (instance.one_per_node && own > 0) return Reason::node_count;
  return std::nullopt;
}

bool Cluster::is_held(const Node& node, JobId but_by) {
  return node.exclusive_instances > 0 &&
         std::ranges::any_of(node.residents, [&](const Instance& resident) {
           return resident.exclusive && resident.job != but_by;
         });
}

// The cluster must be empty.
bool Cluster::could_use(const Node& node, JobId job) const {
  return simulation_->fleet.pooled ||
         std::ranges::any_of(placing_order(job), [&](std::uint32_t task) {
           return !refusal(node, instance_of(job, task));
         });
}

bool Cluster::could_share_a_node(JobId one, JobId other) const {
  return std::ranges::any_of(
      nodes_, [&](const Node& node) { return could_use(node, one) && could_use(node, other); });
}

std::optional<NodeId> Cluster::own_node_for(const Instance& instance,
                                            std::span<const Placement> rows) const {
  for (const Placement& row : std::views::reverse(rows)) {
    if (instance.exclusive && !refusal(nodes_[row.node], instance)) return row.node;
  }
  return std::nullopt;
}

bool Cluster::too_dense(const Node& node, const Instance& instance, std::int32_t added) const {
  if (instance.app == kNoName) return false;
  const bool by_role = simulation_->rules.density_scope == DensityScope::app_role;
  std::int32_t count = added;
  std::int32_t cap = instance.cap;
  for (const Instance& resident : node.residents) {
    if (resident.app != instance.app || (by_role && resident.shape.role != instance.shape.role))
      continue;
    ++count;
    cap = std::min(cap, resident.cap);
  }
  return count > cap;
}

Choice Cluster::look_inside(const Node& node, const Instance& instance) const {
  using Devices = std::vector<std::int32_t>;
  const Devices gpus(node.gpus.begin(), node.gpus.end());
  const Devices rnics(node.rnics.begin(), node.rnics.end());
  const Devices held_whole(node.held_whole.begin(), node.held_whole.end());
  Devices memory;
  if (simulation_->fleet.types[node.type].gpu_memory)
    memory.assign(node.gpu_memory.begin(), node.gpu_memory.end());
  NodeView view{state_of(node.capacity, node.used),
                narrow(node.capacity),
                node.type,
                gpus,
                rnics,
                memory,
                held_whole};
  view.gpu_room = static_cast<std::int32_t>(std::ranges::count(gpus, 1000) * 1000);
  view.rdma_room = 0;
  for (const std::int32_t free : gpus) view.gpu_room = std::max(view.gpu_room, free);
  for (const std::int32_t free : rnics) view.rdma_room = std::max(view.rdma_room, free);
  for (const Resource resource : kResources) {
    if (node.capacity[resource] == kUnlimited) view.capacity[resource] = 0;
  }
  return simulation_->placement->choose(
      {narrow(held(instance.shape)), instance.shape_id,
       static_cast<std::int32_t>(instance.shape.gpu_memory), instance.shape.is_remainder},
      view);
}

NodeId Cluster::best_scoring(std::span<const NodeId> fitting, const Instance& instance) const {
  if (simulation_->placement->scores_devices()) {
    return *std::ranges::max_element(
        fitting, {}, [&](NodeId node) { return look_inside(nodes_[node], instance).score; });
  }
  std::vector<NodeBlock> blocks(blocks_for(fitting.size()));
  for (std::size_t index = 0; index < fitting.size(); ++index) {
    const Node& node = nodes_[fitting[index]];
    blocks[index / kLanes].store(index % kLanes, state_of(node.capacity, node.used));
  }
  std::vector<ScoreBlock> scores(blocks.size());
  simulation_->placement->score(narrow(held(instance.shape)), blocks, scores);

  const auto score = [&](std::size_t index) {
    return scores[index / kLanes].lanes[index % kLanes];
  };
  std::size_t best = 0;
  for (std::size_t index = 1; index < fitting.size(); ++index) {
    if (score(index) > score(best)) best = index;
  }
  return fitting[best];
}

std::optional<NodeId> Cluster::choose(const Instance& instance, Random& random,
                                      std::span<const Placement> avoid, Home home) const {
  std::vector<NodeId> fitting;
  for (const NodeId node : tie_order_) {
    if (!refusal(nodes_[node], instance) && std::ranges::count(avoid, node, &Placement::node) == 0)
      fitting.push_back(node);
  }
  const std::vector<NodeId> near = within(fitting, home ? std::set{*home} : homes_of(instance.app));
  if ((home ? near : fitting).empty()) return std::nullopt;
  if (simulation_->placement->pick() != Pick::at_random)
    return best_scoring(near.empty() ? fitting : near, instance);
  if (!near.empty()) return near[random.below(near.size())];
  for (int guess = 0; guess < 16; ++guess) {
    const auto node = static_cast<NodeId>(random.below(nodes_.size()));
    if (std::ranges::binary_search(fitting, node)) return node;
  }
  return fitting[random.below(fitting.size())];
}

Placement Cluster::take_devices(NodeId chosen, const Instance& instance, Random& random) const {
  const Node& node = nodes_[chosen];
  const Resources& request = instance.shape.request;
  Choice choice = simulation_->placement->scores_devices() ? look_inside(node, instance) : Choice{};
  if (simulation_->placement->pick() == Pick::at_random && request.gpu > 0 && request.gpu < 1000) {
    std::vector<std::int32_t> able;
    for (std::int32_t gpu = 0; gpu < std::ssize(node.gpus); ++gpu) {
      if (node.gpus[gpu] >= request.gpu && node.gpu_memory[gpu] >= instance.shape.gpu_memory)
        able.push_back(gpu);
    }
    choice.gpu = able[random.below(able.size())];
  }
  Placement placement{.node = chosen,
                      .gpus = find_gpus(node.gpus, node.gpu_memory, instance.shape).value_or(0)};
  if (choice.gpu != kUsualDevice) placement.gpus.reset().set(choice.gpu);
  if (request.rdma > 0) {
    placement.rnic = static_cast<std::uint8_t>(
        choice.rnic != kUsualDevice ? choice.rnic : tightest(node.rnics, request.rdma));
  }
  return placement;
}

std::optional<Reason> Cluster::place_tasks(JobId job, std::span<const std::uint32_t> tasks,
                                           std::uint64_t draw, std::span<const Placement> avoid,
                                           std::vector<Placement>* rows, Home home) {
  const Workload& workload = *simulation_->workload;
  Random random(simulation_->rules.seed, Stream::placement, draw);
  std::vector<Placement> unkept;
  if (rows == nullptr) rows = &unkept;
  for (const std::uint32_t task : tasks) {
    const Instance instance = instance_of(job, task);
    for (std::int32_t left = workload.tasks(workload.jobs()[job])[task].count; left > 0; --left) {
      auto chosen = own_node_for(instance, *rows);
      if (!chosen) chosen = choose(instance, random, avoid, home);
      if (!chosen) {
        Reason furthest = Reason::role;
        for (const Node& node : nodes_)
          furthest = std::max(furthest, refusal(node, instance).value_or(furthest));
        return furthest;
      }
      Placement placement = take_devices(*chosen, instance, random);
      placement.task = task;
      occupy(job, {&placement, 1});
      add_row(*rows, placement);
    }
  }
  return std::nullopt;
}

std::optional<std::vector<Placement>> Cluster::place(JobId job, std::uint64_t draw,
                                                     std::span<const Placement> avoid) {
  std::vector<Placement> rows;
  if (simulation_->fleet.pooled) {
    if (why_not(job, draw) || !avoid.empty()) return std::nullopt;
    const auto tasks = simulation_->workload->tasks(simulation_->workload->jobs()[job]);
    for (const std::uint32_t task : placing_order(job))
      rows.push_back({.task = task, .count = tasks[task].count});
    occupy(job, rows);
    return rows;
  }
  for (const Home home : homes_to_try(job)) {
    if (!place_tasks(job, placing_order(job), draw, avoid, &rows, home)) return rows;
    vacate(job, std::exchange(rows, {}));
  }
  return draw != 0 && gets_second_draw(job) ? place(job, 0, avoid) : std::nullopt;
}

void Cluster::change(JobId job, std::span<const Placement> placements, int sign) {
  for (const Placement& placement : placements) {
    Node& node = nodes_[placement.node];
    const Instance instance = instance_of(job, placement.task);
    const Amount count = Amount{sign} * placement.count;
    node.used += held(instance.shape, simulation_->fleet.pooled) * count;
    for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu) {
      if (!placement.gpus[gpu]) continue;
      node.gpus[gpu] -= std::min<Amount>(instance.shape.request.gpu, 1000) * count;
      node.gpu_memory[gpu] -= instance.shape.gpu_memory * count;
      node.held_whole[gpu] += held(instance.shape).gpu / 1000 * count;
    }
    if (placement.rnic) node.rnics[*placement.rnic] -= instance.shape.request.rdma * count;
    node.exclusive_instances += instance.exclusive ? count : 0;
    if (sign > 0) node.residents.insert(node.residents.end(), placement.count, instance);
    for (Amount left = -count; left > 0; --left) {
      node.residents.erase(std::ranges::find_if(node.residents, [&](const Instance& resident) {
        return resident.job == job && resident.shape == instance.shape &&
               resident.cap == instance.cap;
      }));
    }
  }
}

// On the nodes that admit the instance, or on all.
Resources Cluster::free_for(const std::optional<Instance>& instance) const {
  Resources free;
  for (const Node& node : nodes_) {
    if (instance && admission(node, *instance)) continue;
    Resources left = node.capacity - node.used;
    for (const Resource resource : kResources) {
      if ((node.closures > 0 || (is_held(node) && !simulation_->fleet.pooled)) &&
          node.capacity[resource] != kUnlimited)
        left[resource] = 0;
    }
    free = capped_sum(free, left);
  }
  return free;
}

std::optional<WaitCause> Cluster::why_not(JobId job, std::uint64_t draw) const {
  if (simulation_->fleet.pooled) return short_of(free_for(std::nullopt), held_by(job));
  const std::vector<std::uint32_t> order = placing_order(job);
  const auto alone = [&](const std::uint32_t& task) {
    return Cluster(*this).place_tasks(job, {&task, 1}, draw, {}, nullptr);
  };
  for (const std::uint32_t task : order) {
    const Instance instance = instance_of(job, task);
    if (std::ranges::all_of(
            nodes_, [&](const Node& node) { return admission(node, instance).has_value(); })) {
      return WaitCause{alone(task).value_or(Reason::role), WaitKind::shortage};
    }
    const std::int32_t count =
        simulation_->workload->tasks(simulation_->workload->jobs()[job])[task].count;
    if (const auto cause = short_of(free_for(instance), held(instance.shape) * count)) return cause;
  }
  if (const auto cause = short_of(free_for(std::nullopt), held_by(job))) return cause;
  for (const std::uint32_t task : order) {
    if (const auto reason = is_coupled(job) ? std::nullopt : alone(task))
      return WaitCause{*reason, WaitKind::fragmentation};
  }
  if (Cluster(*this).place(job, draw)) return std::nullopt;
  const auto reason =
      Cluster(*this).place_tasks(job, order, gets_second_draw(job) ? 0 : draw, {}, nullptr);
  return WaitCause{reason.value_or(Reason::locality), WaitKind::fragmentation};
}

Resources Cluster::allocated() const {
  Resources total;
  for (const Node& node : nodes_) {
    for (const Resource resource : kResources) {
      if (node.capacity[resource] != kUnlimited)
        total[resource] +=
            (is_held(node) && !simulation_->fleet.pooled ? node.capacity : node.used)[resource];
    }
  }
  return total;
}

StrandedGpus Cluster::stranded() const {
  StrandedGpus totals;
  for (const Node& node : nodes_) {
    std::optional<Reason> furthest;
    std::vector<Shape> fitting;
    for (ShapeId id = 0; id < simulation_->workload->shapes().size(); ++id) {
      const Shape& shape = simulation_->workload->shapes()[id];
      if (shape.request.gpu == 0 || node.gpus.empty()) continue;
      const auto reason = refusal(node, {kNoName, id, shape, kNoDensityCap, kImpatient});
      furthest = std::max(furthest, reason);
      if (!reason) fitting.push_back(shape);
    }
    if (node.closures > 0 || is_held(node) || (fitting.empty() && !furthest)) continue;
    for (std::size_t gpu = 0; gpu < node.gpus.size(); ++gpu) {
      const auto can_use = [&](const Shape& shape) {
        return node.gpus[gpu] >= std::min<Amount>(shape.request.gpu, 1000) &&
               node.gpu_memory[gpu] >= shape.gpu_memory;
      };
      if (std::ranges::none_of(fitting, can_use))
        totals[fitting.empty() ? furthest.value_or(Reason::gpu) : Reason::gpu] += node.gpus[gpu];
    }
  }
  return totals;
}

}  // namespace berth::naive
