// libFuzzer's way in. $BERTH_FUZZ_TARGET names the target.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const char* const name = std::getenv("BERTH_FUZZ_TARGET");
  static const auto& target = berth::testing::fuzz_targets().at(name != nullptr ? name : "trace");
  target({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
