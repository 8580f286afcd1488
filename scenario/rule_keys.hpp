// The keys for anti-affinity, quotas, preemption and nodes that come and go.
#pragma once

#include "scenario/schema.hpp"
#include "scenario/setting.hpp"

namespace berth {

// The value of `app` in a cap that holds for each app.
inline constexpr std::string_view kEveryApp = "*";

// Under `scheduler`.
Key anti_affinity_keys();
Key quota_keys();
Key preemption_key();
Key checkpoint_key();

// Under `cluster`.
Key change_keys();
Key failure_keys();

// Reports those of the checked settings that contradict each other.
void check_rules(const Setting& root, Problems& problems);

}  // namespace berth
