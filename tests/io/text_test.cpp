#include "base/text.hpp"

#include <array>

#include <gtest/gtest.h>

namespace berth {
namespace {

TEST(Text, PrintableKeepsUtf8AndEscapesTheRest) {
  EXPECT_EQ(printable("größe 任务"), "größe 任务");
  EXPECT_EQ(printable("a\x1b[2J\n"), "a\\x1b[2J\\x0a");
  EXPECT_EQ(printable("\xff\xc2\x9b\xe4\xbb"), "\\xff\\xc2\\x9b\\xe4\\xbb");
}

TEST(Text, LongValuesAreCutShort) {
  EXPECT_EQ(in_quotes(std::string(500, 'x')), "'" + std::string(80, 'x') + "...'");
}

TEST(Text, SuggestsOnlyNearNames) {
  constexpr std::array<std::string_view, 3> kNames{"best-fit", "first-fit", "memory"};
  EXPECT_EQ(did_you_mean("bset-fit", kNames), "; did you mean 'best-fit'?");
  EXPECT_EQ(did_you_mean("MEMORY", kNames), "; did you mean 'memory'?");
  EXPECT_EQ(did_you_mean("mem", kNames), "; did you mean 'memory'?");
  EXPECT_EQ(did_you_mean("gpu", std::array<std::string_view, 2>{"cpu", "gpus"}),
            "; did you mean 'gpus'?");
  EXPECT_EQ(did_you_mean("banana", kNames), "");
}

}  // namespace
}  // namespace berth
