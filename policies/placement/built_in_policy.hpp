// What a back end outside this layer needs of a built-in placement policy.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "policies/placement/formula.hpp"

namespace berth {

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

}  // namespace berth
