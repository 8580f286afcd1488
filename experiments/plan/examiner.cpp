#include "experiments/plan/examiner.hpp"

#include <algorithm>
#include <utility>

#include "experiments/plan/pool_use.hpp"
#include "experiments/sweep/threads.hpp"

namespace berth::plan {
namespace {

std::vector<std::vector<std::uint32_t>> racks_by_pool(const Fleet& fleet) {
  std::vector<std::set<std::uint32_t>> sets(fleet.types.size());
  for (const Node& node : fleet.nodes) {
    if (node.location) sets[node.type].insert(node.location->rack);
  }
  std::vector<std::vector<std::uint32_t>> racks;
  racks.reserve(sets.size());
  for (const auto& set : sets) racks.emplace_back(set.begin(), set.end());
  return racks;
}

}  // namespace

Examiner::Examiner(const Question& question, int threads, std::function<void(std::size_t)> on_fleet)
    : question_(question), threads_(threads), on_fleet_(std::move(on_fleet)) {
  if (!question.spec->survives_rack) return;
  // A pool's first rack may be shared with the pool before, so its second is the likelier to be
  // full.
  for (std::size_t pool = 0; pool < question.spec->pools.size(); ++pool)
    suspects_.push_back({0, pool, 1});
}

std::optional<Case> Examiner::case_of(const Record& record, const Suspect& suspect) {
  const std::vector<std::uint32_t>& racks = record.racks[suspect.pool];
  if (racks.empty()) return std::nullopt;
  return Case{suspect.seed, RackLoss{racks[std::min(suspect.position, racks.size() - 1)],
                                     record.busiest[suspect.seed][suspect.pool]}};
}

// Each pool's turn comes early, since its racks tend to fail or pass together.
std::vector<Examiner::Suspect> Examiner::every_loss(const Record& record) const {
  std::vector<Suspect> all;
  for (std::size_t seed = 0; seed < record.busiest.size(); ++seed) {
    for (std::size_t pool = 0; pool < record.racks.size(); ++pool) {
      for (std::size_t position = 0; position < record.racks[pool].size(); ++position)
        all.push_back({seed, pool, position});
    }
  }
  std::ranges::stable_sort(all, {}, &Suspect::position);
  return all;
}

const Outcome& Examiner::outcome_of(const Counts& counts, Record& record,
                                    const Case& circumstances) const {
  if (const auto known = record.outcomes.find(circumstances); known != record.outcomes.end())
    return known->second;
  const Trial trial = run_trial(question_, counts, circumstances, Depth::until_failure);
  if (question_.spec->survives_rack && !circumstances.loss && trial.outcome.serves) {
    record.racks = racks_by_pool(trial.run.fleet);
    std::vector<Time>& busiest = record.busiest.emplace_back();
    for (const PoolUse& use : use_by_pool(trial.run)) busiest.push_back(use.busiest);
  }
  return record.outcomes[circumstances] = trial.outcome;
}

Examiner::Finding Examiner::examine(const Counts& counts, Record& record) const {
  Finding finding;
  const auto serves = [&](const Case& circumstances) {
    const Outcome& outcome = outcome_of(counts, record, circumstances);
    if (!outcome.serves || (!outcome.meets && !finding.failure)) finding = {outcome, circumstances};
    return outcome.serves;
  };
  for (std::size_t seed = 0; seed < question_.subjects.size(); ++seed) {
    if (!serves({seed})) return finding;
  }
  for (const Suspect& suspect : suspects_) {
    if (const auto loss = case_of(record, suspect); loss && !serves(*loss)) break;
  }
  return finding;
}

Outcome Examiner::judge(const Counts& counts) {
  if (judged_.insert(counts).second && on_fleet_) on_fleet_(judged_.size());
  examined_.insert(counts);
  return examine(counts, records_[counts]).outcome;
}

void Examiner::expect(std::span<const Counts> fleets) {
  if (threads_ == 1 || fleets.empty() || examined_.contains(fleets.front())) return;
  std::vector<std::pair<const Counts*, Record*>> batch;
  for (const Counts& counts : fleets) {
    if (std::ssize(batch) < threads_ && examined_.insert(counts).second)
      batch.emplace_back(&counts, &records_[counts]);
  }
  sweep::for_each_index(batch.size(), threads_, [&](std::size_t index) {
    examine(*batch[index].first, *batch[index].second);
  });
}

bool Examiner::survives_every_loss(const Counts& counts) {
  Record& record = records_.at(counts);
  const std::vector<Suspect> all = every_loss(record);
  const std::vector<Case> cases = losses_of(counts);
  for (std::size_t next = 0; next < all.size(); ++next) {
    if (threads_ > 1 && !record.outcomes.contains(cases[next])) {
      std::vector<Outcome> outcomes(std::min<std::size_t>(threads_, all.size() - next));
      sweep::for_each_index(outcomes.size(), threads_, [&](std::size_t index) {
        outcomes[index] =
            run_trial(question_, counts, cases[next + index], Depth::until_failure).outcome;
      });
      for (std::size_t index = 0; index < outcomes.size(); ++index)
        record.outcomes[cases[next + index]] = outcomes[index];
    }
    if (outcome_of(counts, record, cases[next]).meets) continue;
    suspects_.insert(suspects_.begin(), all[next]);
    examined_.clear();
    return false;
  }
  return true;
}

std::vector<Case> Examiner::losses_of(const Counts& counts) const {
  const Record& record = records_.at(counts);
  std::vector<Case> cases;
  for (const Suspect& suspect : every_loss(record)) {
    if (const auto loss = case_of(record, suspect)) cases.push_back(*loss);
  }
  return cases;
}

std::optional<Case> Examiner::failure_of(const Counts& counts) {
  return examine(counts, records_[counts]).failure;
}

}  // namespace berth::plan
