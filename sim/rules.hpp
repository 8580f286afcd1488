// The scheduler's settings that are not policies.
#pragma once

#include <cstdint>
#include <optional>

namespace berth {

// What a scheduling pass does when a job does not fit.
enum class Blocking : std::uint8_t {
  skip,    // tries the next
  strict,  // ends
  easy,    // gives the first such job a reservation, and starts later ones that do not delay it
  drop,    // drops the job for good
};

enum class Ties : std::uint8_t { index, shuffled };

enum class DensityScope : std::uint8_t { app, app_role };

enum class Domain : std::uint8_t { rack, pod };

struct Rules {
  Blocking blocking = Blocking::skip;
  Ties ties = Ties::index;
  DensityScope density_scope = DensityScope::app;
  std::optional<Domain> locality{};  // prefer racks or pods that already hold the job's app
  std::uint64_t seed = 1;
  bool one_at_a_time = false;  // each arrival gets a pass before the next, also within an instant
};

}  // namespace berth
