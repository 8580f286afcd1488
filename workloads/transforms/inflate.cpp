#include "workloads/transforms/inflate.hpp"

#include <algorithm>
#include <bitset>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "io/tables/table.hpp"
#include "sim/cluster/job_classes.hpp"

namespace berth {
namespace {

constexpr std::size_t kShortLag = 273;
constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

constexpr std::size_t kMaxOffers = 20'000'000;

// Deleting from the middle takes time that grows with the square of the list.
constexpr std::size_t kLongestListToThin = 100'000;

struct Offers {
  std::vector<JobId> jobs;
  std::size_t originals = 0;  // the rest are copies
};

void thin(std::vector<JobId>& jobs, std::span<const Amount> demands, Amount excess, Draws& draws) {
  while (excess > 0) {
    // The list is shuffled, so its last job is as random as any.
    const std::size_t position =
        jobs.size() > kLongestListToThin ? jobs.size() - 1 : draws.pick(jobs.size());
    excess -= demands[jobs[position]];
    jobs.erase(jobs.begin() + static_cast<std::ptrdiff_t>(position));
  }
}

Offers draw_offers(std::span<const Amount> demands, Amount target, Draws& draws) {
  std::vector<JobId> jobs(demands.size());
  std::iota(jobs.begin(), jobs.end(), JobId{0});
  for (std::size_t size = jobs.size(); size > 1; --size)
    std::swap(jobs[size - 1], jobs[draws.pick_fast(size)]);

  Amount asked = std::reduce(demands.begin(), demands.end());
  if (asked >= target) {
    thin(jobs, demands, asked - target, draws);
    return {jobs, jobs.size()};
  }
  for (;;) {
    const std::size_t job = draws.pick(demands.size());
    // The paper's simulator looks at one GPU of the job here, not at all of them.
    if (asked + on_each_device(demands[job]) > target) return {jobs, demands.size()};
    if (jobs.size() >= kMaxOffers) {
      throw InputError(fmt::format(
          "found a load that takes more than the limit of {} jobs; expected a lower one, or a "
          "smaller fleet",
          kMaxOffers));
    }
    jobs.push_back(static_cast<JobId>(job));
    asked += demands[job];
  }
}

}  // namespace

Draws::Draws(std::uint64_t seed) {
  Random random(seed, Stream::inflation);
  for (std::uint64_t& output : ring_) output = random.next() & kLargest;
}

Draws::Draws(const Member& table, std::uint64_t seed) {
  Table rows(table, {.columns = {"seed", "index", "value"}});
  const auto [seeds, indices, values] = rows.columns("seed", "index", "value");
  std::bitset<kFirstOutputs> listed;
  std::int64_t lowest = kLargest;
  std::int64_t highest = 0;
  while (rows.next()) {
    const std::int64_t of_seed = rows[seeds].integer(0, kLargest);
    lowest = std::min(lowest, of_seed);
    highest = std::max(highest, of_seed);
    if (static_cast<std::uint64_t>(of_seed) != seed) continue;
    const std::int64_t index = rows[indices].integer(0, kFirstOutputs - 1);
    if (listed[index]) rows[indices].fail("each index once for a seed");
    listed[index] = true;
    ring_[index] = rows[values].integer(0, kLargest);
  }
  if (listed.all()) return;
  throw InputError(fmt::format("{}: found {} numbers for the seed {}, expected {}{}",
                               printable(table.name), listed.count(), seed, kFirstOutputs,
                               listed.none() && lowest <= highest
                                   ? fmt::format("; its seeds run from {} to {}", lowest, highest)
                                   : ""));
}

std::uint64_t Draws::next() {
  std::uint64_t& output = ring_[drawn_ % kFirstOutputs];
  if (drawn_ >= kFirstOutputs)
    output = (output + ring_[(drawn_ - kShortLag) % kFirstOutputs]) & kLargest;
  ++drawn_;
  return output;
}

std::uint64_t Draws::draw_until(const auto& is_fair) {
  // Each draw is fair with a chance above a half, unless the first outputs are not random at all.
  for (std::size_t tries = 0; tries < kFirstOutputs; ++tries) {
    if (const std::uint64_t output = next(); is_fair(output)) return output;
  }
  throw InputError("found a stream that is not random, expected numbers from 0 to 2^63 - 1");
}

std::size_t Draws::pick(std::size_t bound) {
  constexpr std::uint64_t kRange = std::uint64_t{1} << 31U;
  return draw_until([&](std::uint64_t output) { return output >> 32U < kRange - kRange % bound; }) /
         (kRange * 2) % bound;
}

std::size_t Draws::pick_fast(std::size_t bound) {
  constexpr std::uint64_t kRange = std::uint64_t{1} << 32U;
  const auto scaled = [&](std::uint64_t output) { return (output >> 31U) * bound; };
  return scaled(draw_until(
             [&](std::uint64_t output) { return scaled(output) % kRange >= kRange % bound; })) /
         kRange;
}

Trace inflate(const Trace& trace, const Fleet& fleet, double percent, Draws& draws) {
  const Workload& source = trace.workload;
  std::vector<Amount> demands;
  demands.reserve(source.jobs().size());
  for (Amount sum = 0; const Job& job : source.jobs()) {
    sum += demands.emplace_back(gpus_held(source, job, fleet.pooled));
    if (sum > kUnlimited) throw InputError("found more GPUs asked for than can be counted");
  }
  const Amount capacity = fleet.capacity().gpu;
  if (capacity == 0) throw InputError("found a fleet without GPUs, expected one with some to fill");
  if (std::ranges::all_of(demands, [](Amount demand) { return demand == 0; }))
    throw InputError("found no job that asks for a GPU, expected some to fill the fleet with");

  const auto target = static_cast<Amount>(static_cast<double>(capacity) * percent / 100);
  const Offers offers = draw_offers(demands, target, draws);
  if (offers.jobs.empty())
    throw InputError("found a load that leaves no job to offer, expected a higher one");

  Trace inflated = trace.without_jobs();
  inflated.origin.reset();  // offers have no dates
  Workload& workload = inflated.workload;
  for (const Shape& shape : source.shapes()) workload.intern(shape);
  workload.reserve(offers.jobs.size());

  // Offers that were written out and read again have copies among their originals.
  std::string suffix = "-tuned-";
  while (std::ranges::any_of(
      source.jobs(), [&](const Job& job) { return job.name.find(suffix) != std::string::npos; }))
    suffix += "again-";

  for (std::size_t offer = 0; offer < offers.jobs.size(); ++offer) {
    const Job& original = source.jobs()[offers.jobs[offer]];
    Job job{.name = original.name,
            .app = original.app,
            .role = original.role,
            .user = original.user,
            .group = original.group,
            .team = original.team,
            .partition = original.partition,
            .qos = original.qos,
            .priority = original.priority,
            .totals_only = original.totals_only,
            .one_per_node = original.one_per_node,
            .split_is_assumed = original.split_is_assumed,
            .exclusive = original.exclusive};
    if (offer >= offers.originals) job.name += suffix + std::to_string(offer - offers.originals);
    workload.add_job(std::move(job), source.tasks(original));
    inflated.copy_measurements(trace, offers.jobs[offer]);
  }
  return inflated;
}

std::vector<NodeId> draw_tie_order(const Fleet& fleet, Draws& draws) {
  for (int taken = 0; taken < 10; ++taken) draws.next();  // by the start-up of Kubernetes
  std::vector<NodeId> rank(fleet.nodes.size());
  for (NodeId node = 0; node < rank.size(); ++node) {
    const std::size_t other = draws.pick(node + 1);
    rank[node] = rank[other];
    rank[other] = node;
  }
  std::vector<NodeId> order(rank.size());
  for (NodeId node = 0; node < rank.size(); ++node) order[rank[node]] = node;
  return order;
}

}  // namespace berth
