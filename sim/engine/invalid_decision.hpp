#pragma once

#include "base/error.hpp"

namespace berth {

// A decision that cannot be carried out. The message names the scheduler.
class InvalidDecision : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace berth
