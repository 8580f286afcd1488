// Evaluates fleets by running them, and remembers what it has seen. No answer depends on the number
// of threads: those only run ahead.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "experiments/plan/fleet_evaluator.hpp"
#include "experiments/plan/trial.hpp"

namespace berth::plan {

// A fleet is run on every seed and, if it must survive the loss of a rack, on the critical losses:
// one in each pool, and any that have failed a fleet before.
class FleetEvaluator final : public Evaluator {
 public:
  // Keeps a reference to the problem. `on_fleet` is called for each new fleet that is evaluated.
  FleetEvaluator(const Problem& problem, int threads,
                 std::function<void(std::size_t)> on_fleet = {});

  Outcome evaluate(const Counts& counts) override;
  void expect(std::span<const Counts> fleets) override;

  // Tries the loss of every rack, on a fleet that was found to meet the targets. The first that
  // fails becomes critical, so that the fleet fails its next evaluation.
  bool survives_every_loss(const Counts& counts);

  // Of a fleet that was evaluated. They are in the order in which they are tried.
  std::vector<Case> losses_of(const Counts& counts) const;

  // The case in which it fails, if it does.
  std::optional<Case> failure_of(const Counts& counts);

  std::size_t fleets_tried() const { return tried_.size(); }

 private:
  // Racks are numbered afresh in each fleet, so a loss is remembered by the pool, and by a position
  // among the racks that hold its nodes.
  struct CriticalLoss {
    std::size_t seed;
    std::size_t pool;
    std::size_t position;
  };

  struct Record {
    std::map<Case, Outcome> outcomes;
    std::vector<std::vector<std::uint32_t>> racks;  // by pool
    std::vector<std::vector<Time>> busiest;         // by seed and pool
  };

  // Of the first case that fails, with those that need more nodes before the rest.
  struct Finding {
    Outcome outcome{.meets = true, .serves = true};
    std::optional<Case> failure{};
  };

  static std::optional<Case> case_of(const Record& record, const CriticalLoss& critical);
  std::vector<CriticalLoss> every_loss(const Record& record) const;
  const Outcome& outcome_of(const Counts& counts, Record& record, const Case& circumstances) const;
  Finding run_cases(const Counts& counts, Record& record) const;

  const Problem& problem_;
  int threads_;
  std::function<void(std::size_t)> on_fleet_;
  std::vector<CriticalLoss> critical_losses_;
  std::map<Counts, Record> records_;
  std::set<Counts> evaluated_;  // against the present critical losses
  std::set<Counts> tried_;
};

// Searches until a fleet meets the targets in every case, or none is left to try. `effort` scales
// the trials beyond those that the search's own steps need.
Found solve(const Problem& problem, FleetEvaluator& evaluator, double effort);

}  // namespace berth::plan
