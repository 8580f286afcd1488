#include <array>

#include "policies/placement/formula_policy.hpp"

namespace berth {
namespace {

template <class Policy>
std::unique_ptr<PlacementPolicy> make_formula(const PolicyInputs& inputs, Backend backend) {
  return std::make_unique<FormulaPolicy<Policy>>(inputs, backend);
}

template <class... Policies>
auto describe_formulas(std::type_identity<std::variant<Policies...>> /*list*/) {
  return std::array{PlacementInfo{Policies::kName,
                                  Policies::kSummary,
                                  {Policies::kParameters.begin(), Policies::kParameters.end()},
                                  make_formula<Policies>,
                                  Policies::kSeesRemainders}...};
}

}  // namespace

std::span<const PlacementInfo> placement_policies() {
  static const auto all = describe_formulas(std::type_identity<Formula>{});
  return all;
}

}  // namespace berth
