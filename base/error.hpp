#pragma once

#include <stdexcept>

namespace berth {

// The user's input is at fault, not the program or the machine: exit status 2. The message is
// complete as it stands, and names the place, the value found and what was expected.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace berth
