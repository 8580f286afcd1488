#include "tests/cuda/check/rates.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <latch>

#include <sched.h>

#include "cuda/device_scorer.hpp"
#include "sim/scoring/cpu_scorer.hpp"

namespace berth::cuda {
namespace {

constexpr std::size_t kShapes = 64;
constexpr std::size_t kChangesPerBatch = 16;
constexpr int kSpells = 3;
constexpr std::chrono::duration<double> kSpell{0.03};

}  // namespace

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Rates::Rates(std::size_t nodes)
    : cluster_(nodes, kShapes, Mix::usual, 1),
      ceilings_(cluster_.ceilings(0, cluster_.blocks().size(), 1)) {}

std::unique_ptr<BuiltInPolicy> Rates::trained(std::string_view policy, Backend backend) {
  auto made = cluster_.make_policy(policy, backend);
  cluster_.show_arrivals(*made, 0, kShapes);
  return made;
}

// Repeats whole rounds of the shapes, so that every back end is timed on the same work.
double Rates::spell(BatchScorer& scorer, std::size_t shapes, Result result,
                    std::span<const Slot> changed) const {
  std::vector<std::vector<ScoreBlock>> scores(shapes);
  if (result == Result::scores) std::ranges::fill(scores, ceilings_);
  std::vector<Best> best(result == Result::best ? shapes : 0);
  std::vector<BatchItem> items;
  items.reserve(kShapes);
  for (const Request& request : cluster_.requests())
    items.push_back({request, 0, 0, ceilings_, scores[items.size() % shapes]});

  scorer.score(changed, std::span(items).first(shapes), best);
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t rounds = 1;; ++rounds) {
    for (std::size_t first = 0; first < kShapes; first += shapes)
      scorer.score(changed, std::span(items).subspan(first, shapes), best);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (taken >= kSpell)
      return static_cast<double>(rounds * kShapes * cluster_.size()) / taken.count();
  }
}

// The CPU takes shapes one by one, whatever the batch. Threads never wait for each other, which
// flatters them.
double Rates::on_cpu(std::string_view policy, Backend backend, std::size_t threads, Result result) {
  const auto scored = trained(policy, backend);
  double most = 0;
  for (int left = kSpells; left > 0; --left) {
    std::latch ready(static_cast<std::ptrdiff_t>(threads));
    std::vector<std::future<double>> rates(threads);
    for (auto& rate : rates) {
      rate = std::async(std::launch::async, [&] {
        CpuScorer scorer(*scored, cluster_);
        ready.arrive_and_wait();
        return spell(scorer, 1, result, {});
      });
    }
    double sum = 0;
    for (auto& rate : rates) sum += rate.get();
    most = std::max(most, sum);
  }
  return most;
}

double Rates::on_device(const OpenDevice& open, std::string_view policy, std::size_t shapes,
                        Result result) {
  const auto scored = trained(policy, Backend::simd);
  DeviceScorer scorer(open(), *scored, cluster_);
  std::vector<Slot> changed(kChangesPerBatch);
  for (std::size_t index = 0; index < changed.size(); ++index)
    changed[index] = static_cast<Slot>(index * cluster_.size() / changed.size());
  double most = 0;
  for (int left = kSpells; left > 0; --left)
    most = std::max(most, spell(scorer, shapes, result, changed));
  return most;
}

double Rates::bytes_per_candidate(std::string_view policy, Result result) {
  auto bytes =
      static_cast<double>(sizeof(NodeState) + (result == Result::scores ? sizeof(Score) : 0));
  if (!cluster_.make_policy(policy, Backend::simd)->scores_devices()) return bytes;
  std::size_t values = 0;
  for (Slot slot = 0; slot < cluster_.size(); ++slot) values += cluster_.view(slot).gpus.size();
  bytes += static_cast<double>(sizeof(BuildBlock)) / kLanes;
  return bytes +
         static_cast<double>(values * sizeof(std::int32_t)) / static_cast<double>(cluster_.size());
}

}  // namespace berth::cuda
