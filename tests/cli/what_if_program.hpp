// Runs scenarios, and replays what they stored.
#pragma once

#include "tests/cli/summary_program.hpp"
#include "tests/support/dlrm_text.hpp"

namespace berth::testing {

class WhatIf : public SummaryProgram {
 protected:
  void run(const std::string& arguments) { summarize("run " + arguments); }

  // The stored scenario gives the same files, and `explain` replays it without a word of warning.
  void expect_replay(const std::string& job) const {
    ASSERT_EQ(berth("run r/scenario.yaml --out again").status, 0);
    EXPECT_EQ(files_in("again"), files_in("r"));
    const Outcome explained = berth("explain r " + job);
    EXPECT_EQ(explained.status, 0);
    EXPECT_EQ(explained.err, "");
  }
};

}  // namespace berth::testing
