#include "tests/cuda/support/random_cluster.hpp"

#include <algorithm>
#include <numeric>

#include "sim/cluster/job_classes.hpp"

namespace berth::cuda {
namespace {

constexpr std::int32_t kGpuMemory = 16'000;

}  // namespace

RandomCluster::RandomCluster(std::size_t nodes, std::size_t shapes, Mix mix, std::uint64_t seed)
    : mix_(mix), random_(seed, Stream::synthesis), blocks_(blocks_for(nodes)) {
  Fleet& fleet = setup_.fleet;
  for (std::size_t index = 0; index < (mix == Mix::alike ? 1 : 6); ++index)
    fleet.types.push_back(any_type(index));
  builds_.reserve(nodes);
  for (Slot slot = 0; slot < nodes; ++slot) {
    const auto index = static_cast<std::uint32_t>(random_.below(fleet.types.size()));
    const NodeType& type = fleet.types[index];
    fleet.nodes.push_back({.type = index});
    Resources capacity = type.capacity();
    for (const Resource resource : kResources)
      capacity[resource] = capacity[resource] == kUnlimited ? 0 : capacity[resource];
    builds_.push_back({{devices_.size(), type.gpus, type.rnics, type.gpu_memory.has_value()},
                       capacity.as<std::int32_t>(),
                       index});
    devices_.resize(builds_.back().devices.end());
    draw_state(slot);
  }
  requests_.reserve(shapes);
  while (requests_.size() < shapes) {
    const Shape shape = any_shape();
    setup_.add({}, shape, any_of({1, 1, 5, 40}));
    requests_.push_back(request_of(setup_.workload, setup_.workload.intern(shape)));
  }
}

NodeType RandomCluster::any_type(std::size_t index) {
  NodeType type{.cpu = any_of({64, 96, 128}) * kCore,
                .memory = any_of({256, 768}) * kGiB,
                .disk = 1000 * kGiB,
                .gpus = std::array{8, 0, 2, 8, 4, 1}.at(index),
                .gpu_model = any_of({"A100", "T4"}),
                .rnics = any_of({1, 2, 4})};
  if (mix_ != Mix::odd) return type;
  if (index == 0) type.gpus = type.rnics = kMaxDevicesPerNode;
  if (index % 2 == 0) type.gpu_memory = kGpuMemory;
  if (index == 2) type.cpu.reset();
  if (index == 3) type.memory = type.disk = std::nullopt;
  if (index == 4) type.rnics = 0;
  if (index == 5) type.memory = kMaxNodeAmount;
  return type;
}

Shape RandomCluster::any_shape() {
  Shape shape{.request = {.cpu = static_cast<Amount>(1 + random_.below(48)) * kCore / 2,
                          .memory = any_of({0, 8, 30, 100}) * kGiB,
                          .disk = any_of({0, 0, 200}) * kGiB,
                          .gpu = any_of({0, 110, 250, 500, 810, 1000, 1000, 2000, 4000}),
                          .rdma = any_of({0, 0, 25, 100})}};
  if (mix_ != Mix::odd) return shape;
  if (random_.below(8) == 0) shape.request.gpu = 40 * kWholeGpu;
  if (shape.request.gpu > 0) shape.gpu_memory = any_of({0, 4000, 12'000, 20'000});
  shape.gpu_models = setup_.workload.selectors.intern(any_of({"", "", "T4"}));
  return shape;
}

std::int32_t RandomCluster::any_free(std::int32_t capacity) {
  if (mix_ == Mix::full) return 0;
  if (mix_ == Mix::alike || random_.below(2) == 0) return capacity;
  return static_cast<std::int32_t>(random_.below(static_cast<std::uint64_t>(capacity) + 1));
}

void RandomCluster::draw_state(Slot slot) {
  const NodeBuild& build = builds_[slot];
  const DeviceRange& range = build.devices;
  NodeState state;
  for (const Resource resource : {Resource::cpu, Resource::memory, Resource::disk}) {
    const std::int32_t capacity = build.capacity[resource];
    state.free[resource] = capacity > 0 ? any_free(capacity) : INT32_MAX;
  }
  for (const Resource resource : kResources) {
    if (build.capacity[resource] > 0)
      state.per_unit[resource] = 1 / static_cast<float>(build.capacity[resource]);
  }
  std::int32_t untouched = 0;
  for (std::int32_t gpu = 0; gpu < range.gpus; ++gpu) {
    const bool is_held_whole = mix_ != Mix::alike && random_.below(4) == 0;
    const std::int32_t free = is_held_whole ? 0 : any_free(kWholeDevice);
    devices_[range.first + gpu] = free;
    devices_[range.first_holder() + gpu] = is_held_whole ? any_of({1, 2, 4}) : 0;
    if (range.has_gpu_memory)
      devices_[range.first_memory() + gpu] =
          free < kWholeDevice ? any_free(kGpuMemory) : kGpuMemory;
    untouched += free == kWholeDevice ? 1 : 0;
    state.free.gpu += free;
    state.gpu_room = std::max({state.gpu_room, free, untouched * kWholeDevice});
  }
  for (std::int32_t rnic = 0; rnic < range.rnics; ++rnic) {
    const std::int32_t free = devices_[range.first_rnic() + rnic] = any_free(kWholeRnic);
    state.free.rdma += free;
    state.rdma_room = std::max(state.rdma_room, free);
  }
  blocks_[slot / kLanes].store(slot % kLanes, state);
}

NodeView RandomCluster::view(Slot slot) const {
  return view_of(blocks_[slot / kLanes].load(slot % kLanes), builds_[slot], devices_.data());
}

std::vector<Slot> RandomCluster::change(std::size_t count) {
  std::vector<Slot> slots(size());
  std::iota(slots.begin(), slots.end(), 0);
  random_.shuffle(std::span(slots));
  slots.resize(std::min(count, size()));
  for (const Slot slot : slots) draw_state(slot);
  return slots;
}

std::vector<ScoreBlock> RandomCluster::ceilings(std::size_t first_block, std::size_t blocks,
                                                double share) {
  std::vector<ScoreBlock> ceilings(blocks);
  for (std::size_t leaf = 0; leaf < blocks * kLanes; ++leaf) {
    const bool is_open = first_block * kLanes + leaf < size() && random_.unit() < share;
    ceilings[leaf / kLanes].lanes[leaf % kLanes] = is_open ? kMaxScore : kMinScore;
  }
  return ceilings;
}

std::unique_ptr<BuiltInPolicy> RandomCluster::make_policy(std::string_view name, Backend backend) {
  setup_.placement = name;
  setup_.backend = backend;
  setup_.parameters.clear();
  if (name == Weighted::kName) {
    for (const Parameter& term : Weighted::kParameters)
      setup_.parameters[term.name] = any_of({1.0, -2.0, 0.3});
  }
  return std::unique_ptr<BuiltInPolicy>(
      &dynamic_cast<BuiltInPolicy&>(*setup_.make_policy().release()));
}

void RandomCluster::show_arrivals(PlacementPolicy& policy, std::size_t first,
                                  std::size_t count) const {
  const std::span<const Job> jobs = setup_.workload.jobs();
  for (std::size_t index = first; index < first + count; ++index)
    policy.observe_arrival(setup_.workload.tasks(jobs[index % jobs.size()]));
}

}  // namespace berth::cuda
