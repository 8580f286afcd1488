#include "sim/model/cut.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/model/feasibility.hpp"

namespace berth {
namespace {

// amount x part / whole, rounded down. The product can pass 64 bits.
Amount portion(Amount amount, Amount part, Amount whole) {
  __extension__ using Wide = __int128;
  return static_cast<Amount>(Wide{amount} * part / whole);
}

using Pieces = std::vector<std::pair<Shape, std::int32_t>>;

// The nodes that admit a job, by type.
struct Hosts {
  Resources capacity;
  std::int64_t count;
};

std::vector<Hosts> hosts_of(const Shape& whole, const Workload& workload, const Fleet& fleet,
                            std::span<const std::int64_t> counts) {
  std::vector<Hosts> all;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const NodeType& type = fleet.types[index];
    if (counts[index] > 0 && !refuses(type, whole, workload) &&
        whole.gpu_memory <= type.gpu_memory.value_or(kUnlimited))
      all.push_back({type.capacity(), counts[index]});
  }
  return all;
}

// Cuts one job. Its `measure` is GPUs if it has any, and otherwise cores.
class Cutter {
 public:
  Cutter(const Shape& whole, std::int32_t max_per_node, std::vector<Hosts> hosts,
         bool marks_remainder)
      : whole_(whole),
        measure_(whole.request.gpu > 0 ? Resource::gpu : Resource::cpu),
        total_(whole.request[measure_]),
        max_per_node_(max_per_node),
        hosts_(std::move(hosts)),
        marks_remainder_(marks_remainder && measure_ == Resource::gpu) {}

  // Single cores would each count against a cap, would split an RNIC's share, and would each take
  // an exclusive job a node.
  Pieces cut(bool is_exclusive) const {
    const bool may_spread = measure_ == Resource::cpu && max_per_node_ == kNoDensityCap &&
                            whole_.request.rdma == 0 && !is_exclusive;
    const std::set<Amount, std::greater<>> sizes =
        may_spread ? std::set<Amount, std::greater<>>{kCore} : largest_pieces();
    for (const Amount size : sizes) {
      if (Pieces pieces = evenly(size); fits(pieces)) return pieces;
    }
    if (Pieces pieces = node_by_node(); !pieces.empty()) return pieces;
    // It is refused in the form that is nearest to what it asked for.
    return evenly(sizes.empty() ? total_ : *sizes.begin());
  }

  // One piece for each of the largest nodes, as large as it can be: of exactly so many `nodes`, if
  // that is given. Gives none if they are too few.
  Pieces node_by_node(std::optional<std::int64_t> nodes = {}) const {
    std::vector<Hosts> hosts = hosts_;
    std::ranges::stable_sort(hosts, std::greater(), [&](const Hosts& some) {
      return std::tuple(some.capacity[measure_], some.capacity.cpu, some.capacity.memory);
    });
    std::vector<Resources> taken;
    Resources left = whole_.request;
    for (const auto& [capacity, count] : hosts) {
      for (std::int64_t node = 0;
           node < count && std::ssize(taken) < nodes.value_or(kMaxInstancesPerJob); ++node) {
        Resources piece = least_of(left, capacity);
        piece.rdma = std::min(piece.rdma, kWholeRnic);
        if ((piece == Resources{} && !nodes) || capacity[measure_] == 0) break;
        left -= taken.emplace_back(piece);
      }
    }
    if (left != Resources{} || std::ssize(taken) < nodes.value_or(0) ||
        !give_each_one(Resource::gpu, taken) || !give_each_one(Resource::cpu, taken))
      return {};
    Pieces pieces;
    for (const Resources& request : taken) {
      if (pieces.empty() || pieces.back().first.request != request) pieces.emplace_back(whole_, 0);
      pieces.back().first.request = request;
      ++pieces.back().second;
    }
    return pieces;
  }

 private:
  // For each type of node, the most whole GPUs or cores that it can take with their part of the
  // other requests.
  std::set<Amount, std::greater<>> largest_pieces() const {
    static_assert(kWholeGpu == kCore);
    std::set<Amount, std::greater<>> sizes;
    for (const auto& [capacity, count] : hosts_) {
      Amount piece = total_;
      for (const Resource resource : kResources) {
        if (capacity[resource] < whole_.request[resource])
          piece = std::min(piece, portion(total_, capacity[resource], whole_.request[resource]));
      }
      if (piece == total_ || piece >= kWholeGpu)
        sizes.insert(piece == total_ ? piece : piece / kWholeGpu * kWholeGpu);
    }
    return sizes;
  }

  Pieces evenly(Amount size) const {
    size = std::max(size, total_ / (kMaxInstancesPerJob - 1) + 1);
    if (total_ <= size) return {{whole_, 1}};
    Shape full = whole_;
    for (const Resource resource : kResources)
      full.request[resource] = portion(whole_.request[resource], size, total_);
    const auto count = static_cast<std::int32_t>(total_ / size);
    if (total_ % size == 0) return {{full, count}};
    Shape rest = whole_;
    rest.request -= full.request * count;
    rest.is_remainder = marks_remainder_;
    return {{full, count}, {rest, 1}};
  }

  std::int64_t room_for(Resources request, const Resources& capacity) const {
    request.gpu = gpu_held_for(request.gpu);
    std::int64_t room = max_per_node_;
    for (const Resource resource : kResources) {
      if (request[resource] > 0) room = std::min(room, capacity[resource] / request[resource]);
    }
    return room;
  }

  // Whether the empty nodes hold the full pieces, and beside them the rest.
  bool fits(const Pieces& pieces) const {
    const auto& [full, count] = pieces.front();
    std::int64_t room = 0;
    bool rest_fits = pieces.size() == 1;
    for (const auto& [capacity, nodes] : hosts_) {
      const std::int64_t each = room_for(full.request, capacity);
      room += each * nodes;
      rest_fits =
          rest_fits || (each < max_per_node_ &&
                        room_for(pieces.back().first.request, capacity - full.request * each) > 0);
    }
    return room >= count + (rest_fits ? 0 : 1);
  }

  // A piece is at least one process, which needs a core and, in a GPU job, a GPU.
  bool give_each_one(Resource resource, std::span<Resources> pieces) const {
    auto donor = pieces.begin();
    for (Resources& piece : pieces) {
      if (piece[resource] > 0 || whole_.request[resource] == 0) continue;
      donor = std::find_if(donor, pieces.end(),
                           [&](const Resources& other) { return other[resource] > kCore; });
      if (donor == pieces.end()) return false;
      (*donor)[resource] -= piece[resource] = kCore;
    }
    return true;
  }

  const Shape& whole_;
  Resource measure_;
  Amount total_;
  std::int32_t max_per_node_;
  std::vector<Hosts> hosts_;
  bool marks_remainder_;
};

// For a job whose even split over its nodes fits no such nodes: an uneven one that does, if any.
Pieces split_anew(const Job& job, const Workload& workload, const Fleet& fleet,
                  std::span<const std::int64_t> counts) {
  const std::span<const Task> tasks = workload.tasks(job);
  Shape whole = workload.shapes()[tasks.front().shape];
  const std::vector<Hosts> hosts = hosts_of(whole, workload, fleet, counts);
  // The larger instances come first.
  std::int64_t needed = 0;
  const bool fits = std::ranges::all_of(tasks, [&](const Task& task) {
    std::int64_t able = 0;
    for (const auto& [capacity, count] : hosts)
      able += covers(capacity, workload.shapes()[task.shape].request) ? count : 0;
    return able >= (needed += task.count);
  });
  if (fits) return {};
  whole.request = workload.total_request(job);
  return Cutter(whole, kNoDensityCap, hosts, false).node_by_node(workload.instance_count(job));
}

// By job, for those that need it.
std::map<JobId, Pieces> uneven_splits(const Workload& workload, const Fleet& fleet,
                                      std::span<const std::int64_t> counts) {
  std::map<JobId, Pieces> splits;
  // On like nodes, an even split fits if any does.
  if (counts.size() < 2) return splits;
  std::map<std::tuple<ShapeId, Resources, std::int64_t>, Pieces> known;
  for (JobId id = 0; id < workload.jobs().size(); ++id) {
    const Job& job = workload.jobs()[id];
    if (!job.split_is_assumed) continue;
    const auto [entry, is_new] =
        known.try_emplace({workload.tasks(job).front().shape, workload.total_request(job),
                           workload.instance_count(job)});
    if (is_new) entry->second = split_anew(job, workload, fleet, counts);
    if (!entry->second.empty()) splits[id] = entry->second;
  }
  return splits;
}

std::vector<Task> tasks_of(const Pieces& pieces, std::int32_t max_per_node, Workload& workload) {
  std::vector<Task> tasks;
  tasks.reserve(pieces.size());
  for (const auto& [piece, count] : pieces)
    tasks.push_back({workload.intern(piece), count, max_per_node});
  return tasks;
}

}  // namespace

std::optional<Workload> cut_to_nodes(const Workload& workload, const Fleet& fleet,
                                     bool marks_remainders) {
  if (fleet.pooled) return std::nullopt;
  const std::vector<std::int64_t> counts = fleet.count_by_type();
  const std::map<JobId, Pieces> splits = uneven_splits(workload, fleet, counts);
  if (splits.empty() && std::ranges::none_of(workload.jobs(), &Job::totals_only))
    return std::nullopt;
  Workload result = workload.with_names_only();
  result.reserve(workload.jobs().size());
  std::map<std::tuple<ShapeId, std::int32_t, bool>, std::vector<Task>> pieces_of;
  std::vector<Task> tasks;
  for (Job job : workload.jobs()) {
    tasks.clear();
    for (const Task& task : workload.tasks(job)) {
      const Shape& shape = workload.shapes()[task.shape];
      if (!job.totals_only) {
        tasks.push_back({result.intern(shape), task.count, task.max_per_node});
        continue;
      }
      // A cap has no effect without an app.
      const std::int32_t cap = job.app == kNoName ? kNoDensityCap : task.max_per_node;
      std::vector<Task>& pieces = pieces_of[{task.shape, cap, job.exclusive}];
      if (pieces.empty()) {
        const Cutter cutter(shape, cap, hosts_of(shape, workload, fleet, counts), marks_remainders);
        pieces = tasks_of(cutter.cut(job.exclusive), kNoDensityCap, result);
      }
      for (const Task& piece : pieces)
        tasks.push_back({piece.shape, piece.count, task.max_per_node});
    }
    if (const auto split = splits.find(static_cast<JobId>(result.jobs().size()));
        split != splits.end())
      tasks = tasks_of(split->second, tasks.front().max_per_node, result);
    job.totals_only = job.split_is_assumed = false;
    result.add_job(std::move(job), tasks);
  }
  return result;
}

}  // namespace berth
