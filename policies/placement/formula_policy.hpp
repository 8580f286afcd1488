// Makes a placement policy of a formula, and of the tables that it may have.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "policies/backends/backends.hpp"
#include "policies/placement/formula.hpp"
#include "policies/registry.hpp"

namespace berth {

// What a back end outside this layer needs of a built-in placement policy.
class BuiltInPolicy : public PlacementPolicy {
 public:
  // May return null.
  using MakeAccelerator =
      std::function<std::unique_ptr<BatchScorer>(const BuiltInPolicy&, const NodeSource&)>;

  // It, and the tables that it points to, stay as they are until the next epoch.
  virtual const Formula& formula() const = 0;

  void accelerate_with(MakeAccelerator make) { make_accelerator_ = std::move(make); }

  std::unique_ptr<BatchScorer> accelerator(const NodeSource& nodes) const final {
    return make_accelerator_ ? make_accelerator_(*this, nodes) : nullptr;
  }

 private:
  MakeAccelerator make_accelerator_;
};

// Stands in for the tables of a formula that needs only its parameters.
template <class Policy>
struct NoTables {
  explicit NoTables(const PolicyInputs& inputs) : numbers(inputs.values.numbers) {}

  Policy formula() const {
    if constexpr (Policy::kParameters.empty()) {
      return {};
    } else {
      return Policy(numbers);
    }
  }

  std::vector<double> numbers;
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
