// Holds a Device to the scalar back end, bit for bit. It needs no test library.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cuda/device_scorer.hpp"
#include "tests/cuda/support/random_cluster.hpp"

namespace berth::cuda {

struct AgreementCase {
  std::string_view name;
  std::size_t nodes = 1;
  Mix mix = Mix::odd;
  ChunkLimits limits{};
  std::size_t shapes = 6;
};

// Small enough for the emulation.
std::span<const AgreementCase> agreement_cases();

// Fills the usual chunks, for a real GPU.
inline constexpr AgreementCase kLargeCase{"several full chunks", 300'007, Mix::usual, {}, 24};

// Scores several batches, with changes to nodes and arrivals between them. Describes the first
// score or best node that differs, if any does.
std::optional<std::string> first_disagreement(const OpenDevice& open, std::string_view policy,
                                              const AgreementCase& setting, std::uint64_t seed = 1);

}  // namespace berth::cuda
