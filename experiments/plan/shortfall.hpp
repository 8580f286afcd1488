// Why a fleet fails, from a whole run of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "experiments/plan/trial.hpp"

namespace berth::plan {

struct Shortfall {
  // The jobs that one constraint held up.
  struct Group {
    std::optional<Reason> reason{};
    bool is_unschedulable = false;
    std::int64_t jobs = 0;
    std::vector<std::string> first_names{};
  };

  std::string target{};         // its key; `survive` for evicted jobs; empty if it could not be run
  std::string what{};           // "wait.max is 3.2 h, above 0 s, on seed 2"
  std::vector<Group> groups{};  // the largest first
  PoolSet short_of{};
  bool is_futile = false;

  std::int64_t jobs() const;
};

Shortfall shortfall_of(const Problem& problem, const Counts& counts, const Case& failure);

// "14 jobs held up by cpu: 'a', 'b', 'c' and 11 more"
std::string describe(const Shortfall::Group& group);

// The message for a problem that no fleet solves.
std::string refusal(const Problem& problem, const Found& found, const Shortfall& shortfall);

// "3.2 h", "0.85", "unbounded" for an infinite value, "n/a" for none
std::string format_value(const Target& target, std::optional<double> value);

// "cn 2,089, hn 427"
std::string describe_fleet(std::span<const Pool> pools, const Counts& counts);

}  // namespace berth::plan
