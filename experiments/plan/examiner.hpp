// Judges fleets by running them, and remembers what it has seen. No answer depends on the number of
// threads: those only run ahead.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "experiments/plan/trial.hpp"

namespace berth::plan {

// A fleet is judged on every seed and, if it must survive the loss of a rack, on the losses that
// are suspected: one in each pool, and any that have failed a fleet before.
class Examiner final : public Judge {
 public:
  // Keeps a reference to the question. `on_fleet` is called for each new one that is judged.
  Examiner(const Question& question, int threads, std::function<void(std::size_t)> on_fleet = {});

  Outcome judge(const Counts& counts) override;
  void expect(std::span<const Counts> fleets) override;

  // Tries the loss of every rack, on a fleet that was judged to meet the targets. The first that
  // fails is suspected from then on, so that the fleet is no longer judged so.
  bool survives_every_loss(const Counts& counts);

  // Of a fleet that was judged. They are in the order in which they are tried.
  std::vector<Case> losses_of(const Counts& counts) const;

  // The case in which it fails, if it does.
  std::optional<Case> failure_of(const Counts& counts);

  std::size_t fleets_judged() const { return judged_.size(); }

 private:
  // Racks are numbered afresh in each fleet, so a loss is remembered by the pool, and by a position
  // among the racks that hold its nodes.
  struct Suspect {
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

  static std::optional<Case> case_of(const Record& record, const Suspect& suspect);
  std::vector<Suspect> every_loss(const Record& record) const;
  const Outcome& outcome_of(const Counts& counts, Record& record, const Case& circumstances) const;
  Finding examine(const Counts& counts, Record& record) const;

  const Question& question_;
  int threads_;
  std::function<void(std::size_t)> on_fleet_;
  std::vector<Suspect> suspects_;
  std::map<Counts, Record> records_;
  std::set<Counts> examined_;  // against the present suspects
  std::set<Counts> judged_;
};

}  // namespace berth::plan
