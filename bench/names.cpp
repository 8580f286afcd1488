// Numbering names as a reader does: each row has a job's name that is new, or a user's that is not.
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "base/hash_index.hpp"

namespace berth {
namespace {

constexpr std::uint32_t kNamedRows = 1'000'000;

std::vector<std::string> names_of_rows(std::int64_t distinct) {
  std::vector<std::string> names;
  names.reserve(kNamedRows);
  for (std::int64_t row = 0; row < kNamedRows; ++row)
    names.push_back(fmt::format("name_{}", row * 7919 % distinct));
  return names;
}

void names_ours(benchmark::State& state) {
  const std::vector<std::string> names = names_of_rows(state.range());
  while (state.KeepRunning()) {
    HashIndex index;
    for (std::uint32_t row = 0; row < kNamedRows; ++row) {
      const auto is_it = [&](std::uint32_t known) { return names[known] == names[row]; };
      benchmark::DoNotOptimize(index.find_or_add(QuickHash(names[row]), row, is_it));
    }
  }
  state.counters["items"] = kNamedRows;
}

void names_standard(benchmark::State& state) {
  const std::vector<std::string> names = names_of_rows(state.range());
  while (state.KeepRunning()) {
    std::unordered_map<std::string_view, std::uint32_t> index;
    for (std::uint32_t row = 0; row < kNamedRows; ++row)
      benchmark::DoNotOptimize(index.try_emplace(names[row], row).first->second);
  }
  state.counters["items"] = kNamedRows;
}

BENCHMARK(names_ours)->Name("names/ours")->Arg(1000)->Arg(kNamedRows);
BENCHMARK(names_standard)->Name("names/standard")->Arg(1000)->Arg(kNamedRows);

}  // namespace
}  // namespace berth
