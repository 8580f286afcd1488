#include "workloads/transforms/inflate.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "sim/cluster/job_classes.hpp"

namespace berth {
namespace {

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
            .priority = original.priority,
            .totals_only = original.totals_only};
    if (offer >= offers.originals) job.name += suffix + std::to_string(offer - offers.originals);
    workload.add_job(std::move(job), source.tasks(original));
    inflated.copy_measurements(trace, offers.jobs[offer]);
  }
  return inflated;
}

std::vector<NodeId> draw_tie_order(const Fleet& fleet, Draws& draws) {
  draws.skip(10);  // which the start-up of Kubernetes takes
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
