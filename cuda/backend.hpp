// Decides whether a run scores on the GPU. All that the layers above need of this one.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "policies/registry.hpp"

namespace berth::cuda {

using Warn = std::function<void(const std::string& line)>;

// Why Backend::cuda cannot work here, if it cannot. It opens the GPU to find out.
std::optional<std::string> why_unusable();

// Gives the policy what the back end has besides the CPU, for a workload of this many shapes. With
// Backend::cuda, a failing GPU ends the run; with Backend::automatic, the CPU takes over.
void accelerate(PlacementPolicy& policy, Backend backend, std::size_t shapes, const Warn& warn);

}  // namespace berth::cuda
