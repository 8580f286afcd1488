#pragma once

#include <stdexcept>

namespace berth::plan {

// No fleet meets the targets: exit status 3. The message names the jobs and the reason.
class NoFleet : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace berth::plan
