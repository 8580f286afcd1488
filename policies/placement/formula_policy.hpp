// Makes a placement policy of a formula, and of the tables that it may have.
#pragma once

#include <type_traits>

#include "policies/backends/backends.hpp"
#include "policies/placement/built_in_policy.hpp"
#include "policies/registry.hpp"

namespace berth {

// Stands in for the tables of a formula that needs only its parameters.
template <class Policy>
class NoTables {
 public:
  explicit NoTables(const PolicyInputs& inputs) : formula_(inputs.values.numbers) {}

  Policy formula() const { return formula_; }

 private:
  Policy formula_;
};

template <class Policy>
struct TablesOf : std::type_identity<NoTables<Policy>> {};

// A formula's Tables are made from PolicyInputs and give the formula(), which points into them.
// They may have a patience(), and may observe_arrival(), which returns true if they have changed.
template <class Policy>
  requires requires { typename Policy::Tables; }
struct TablesOf<Policy> : std::type_identity<typename Policy::Tables> {};

template <class Policy>
class FormulaPolicy final : public BuiltInPolicy {
 public:
  FormulaPolicy(const PolicyInputs& inputs, Backend backend)
      : tables_(inputs),
        formula_(tables_.formula()),
        score_(backend == Backend::scalar ? scalar_backend() : simd_backend()) {}

  void score(const Demand& demand, std::span<const NodeBlock> nodes,
             std::span<ScoreBlock> scores) const override {
    score_(formula_, demand, nodes, scores);
  }

  const Formula& formula() const override { return formula_; }

  bool scores_devices() const override { return ScoresDevices<Policy>; }

  Choice choose(const Request& request, const NodeView& node) const override {
    if constexpr (ScoresDevices<Policy>) {
      return policy()(request, node);
    } else {
      return {policy()(request.demand, node)};
    }
  }

  Pick pick() const override { return Policy::kPick; }

  void observe_arrival([[maybe_unused]] std::span<const Task> tasks) override {
    if constexpr (requires { tables_.observe_arrival(tasks); }) {
      if (!tables_.observe_arrival(tasks)) return;
      formula_ = tables_.formula();
      start_epoch();
    }
  }

  const Patience* patience() const override {
    if constexpr (requires { tables_.patience(); }) return tables_.patience();
    return nullptr;
  }

  double value_of(Score score) const override { return policy().value_of(score); }

 private:
  const Policy& policy() const { return *std::get_if<Policy>(&formula_); }

  typename TablesOf<Policy>::type tables_;
  Formula formula_;
  ScoreFunction score_;
};

}  // namespace berth
