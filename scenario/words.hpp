// The names that scenarios give to the engine's rules.
#pragma once

#include <array>
#include <string_view>

#include "sim/model/settings.hpp"
#include "workloads/fleets/racks.hpp"

namespace berth {

template <class Value>
struct Word {
  std::string_view name;
  Value value;
};

inline constexpr auto kBlockingWords = std::to_array<Word<Blocking>>({{"skip", Blocking::skip},
                                                                      {"strict", Blocking::strict},
                                                                      {"easy", Blocking::easy},
                                                                      {"drop", Blocking::drop}});

inline constexpr auto kMixWords =
    std::to_array<Word<Mix>>({{"none", Mix::none}, {"racks", Mix::racks}, {"nodes", Mix::nodes}});

inline constexpr auto kTiesWords =
    std::to_array<Word<Ties>>({{"index", Ties::index}, {"shuffled", Ties::shuffled}});

inline constexpr auto kDensityScopeWords = std::to_array<Word<DensityScope>>(
    {{"app", DensityScope::app}, {"app-role", DensityScope::app_role}});

inline constexpr auto kDomainWords =
    std::to_array<Word<Domain>>({{"rack", Domain::rack}, {"pod", Domain::pod}});

}  // namespace berth
