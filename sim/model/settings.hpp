// The scheduler's settings that are not policies.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/name_table.hpp"
#include "base/units.hpp"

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

enum class Domain : std::uint8_t { node, rack, pod };

// With `max`, each of the apps may have so many instances in one domain. Without, no two of them
// may be in the same one.
struct AntiAffinity {
  std::vector<NameId> apps{};  // each once, and none kNoName
  Domain within = Domain::node;
  std::optional<std::int32_t> max{};
};

struct QuotaSettings {
  enum class Holder : std::uint8_t { user, team };

  Holder by = Holder::user;
  std::vector<Amount> gpus{};  // for every name of the workload's table; kUnlimited for no quota
  bool borrow = false;         // jobs may pass a quota, and be evicted for those within theirs
};

struct SchedulerSettings {
  Blocking blocking = Blocking::skip;
  Ties ties = Ties::index;
  DensityScope density_scope = DensityScope::app;
  std::optional<Domain> locality{};  // prefer racks or pods that hold the job's app or gang
  std::uint64_t seed = 1;
  bool one_at_a_time = false;  // each arrival gets a pass before the next, also within an instant

  bool locality_is_required = false;
  std::vector<AntiAffinity> anti_affinity{};
  std::optional<QuotaSettings> quotas{};
  bool preemption = false;
  std::optional<Time> checkpoint{};  // run time between a batch job's checkpoints; 0 for no gap
  Time restart_cost = 0;             // run time that a batch job needs for each restart

  bool may_preempt() const { return preemption || (quotas && quotas->borrow); }
};

}  // namespace berth
