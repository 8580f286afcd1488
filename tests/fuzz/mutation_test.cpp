// The fuzzer's targets without the fuzzer: on their seeds, and on seeded changes to them.
#include "tests/fuzz/mutation.hpp"

#include <set>

#include <gtest/gtest.h>

#include "base/text.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace berth::testing {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> seeds_of(const std::string& target) {
  const fs::path seeds = fs::path(BERTH_SOURCE_DIR) / "tests/fuzz/seeds" / target;
  if (!fs::is_directory(seeds)) return {seeds};
  return {fs::directory_iterator(seeds), fs::directory_iterator()};
}

class Fuzz : public ::testing::TestWithParam<std::string> {
 protected:
  const FuzzTarget& target = fuzz_targets().at(GetParam());
};

TEST_P(Fuzz, SeedsAreAcceptedAndTheirChangesAtWorstRefused) {
  const std::set<fs::path> seeds = seeds_of(GetParam());
  ASSERT_FALSE(seeds.empty());
  std::mt19937 random(1);
  for (const fs::path& seed : seeds) {
    const std::string text = read_file(seed);
    EXPECT_TRUE(target(text)) << seed;
    for (int round = 0; round < 40; ++round) {
      const std::string changed = mutated(text, random);
      EXPECT_NO_THROW(target(changed)) << printable(changed);
    }
  }
}

std::vector<std::string> target_names() {
  std::vector<std::string> names;
  names.reserve(fuzz_targets().size());
  for (const auto& [name, target] : fuzz_targets()) names.push_back(name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Targets, Fuzz, ::testing::ValuesIn(target_names()));

}  // namespace
}  // namespace berth::testing
