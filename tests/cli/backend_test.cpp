// --backend, with and without a GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cli/program.hpp"

namespace berth::testing {
namespace {

using ::testing::ContainsRegex;

using BackendFlag = Program;

const std::string small_run = "run --no-report" + small_demo;

TEST_F(BackendFlag, CudaSaysWhatIsMissingBeforeAnyWork) {
  for (const std::string command : {"run", "sweep"}) {
    const Outcome outcome =
        berth(command + " absent.yaml --backend cuda --out r", "CUDA_VISIBLE_DEVICES=-1");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, ContainsRegex("--backend cuda: .*(CUDA toolkit|NVIDIA driver)"));
    EXPECT_TRUE(files_in(".").empty());
  }
}

TEST_F(BackendFlag, AutoNeedsNoGpuAndSaysNothingOfIt) {
  const Outcome simd = berth(small_run + " --backend simd --out a");
  const Outcome automatic = berth(small_run + " --backend auto --out b", "CUDA_VISIBLE_DEVICES=-1");
  EXPECT_EQ(automatic.status, 0);
  EXPECT_EQ(automatic.err, simd.err);
  EXPECT_TRUE(files_in("a") == files_in("b"));
}

TEST_F(BackendFlag, CudaGivesTheSameBytes) {
  const Outcome outcome = berth(small_run + " --backend cuda --out a");
  if (outcome.status == 2 && outcome.err.find("--backend cuda: ") != std::string::npos)
    GTEST_SKIP() << outcome.err;
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  berth(small_run + " --backend scalar --out b");
  EXPECT_TRUE(files_in("a") == files_in("b"));
}

}  // namespace
}  // namespace berth::testing
