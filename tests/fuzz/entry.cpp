// libFuzzer's way in. $BERTH_FUZZ_TARGET names the target.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/mutation.hpp"
#include "tests/fuzz/targets.hpp"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" {

// Weak, since the ordinary tests are linked without libFuzzer.
[[gnu::weak]] std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t most);

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const char* const name = std::getenv("BERTH_FUZZ_TARGET");
  static const auto& target = berth::testing::fuzz_targets().at(name != nullptr ? name : "trace");
  target({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// Changes to bytes seldom leave a table whole, so every other change is one of ours.
std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t most,
                                    unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(bytes, size, most);
  std::mt19937 random(seed);
  return berth::testing::mutated({bytes, size}, random).copy(bytes, most);
}
}
// NOLINTEND(readability-identifier-naming)
