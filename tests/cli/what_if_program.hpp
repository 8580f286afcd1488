// Runs scenarios and reads figures from their summaries.
#pragma once

#include <string>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace berth::testing {

inline const std::string dlrm_header =
    "instance_sn,role,app_name,cpu_request,gpu_request,rdma_request,memory_request,disk_request,"
    "max_instance_per_node,creation_time,scheduled_time,deletion_time\n";

class WhatIf : public Program {
 protected:
  // Into the folder r.
  void run(const std::string& arguments) {
    const Outcome outcome = berth("run --out r " + arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    text = outcome.out;
    warnings = outcome.err;
    summary_ = nlohmann::json::parse(read("r/summary.json"));
  }

  // `pointer` is like "/wait/mean".
  const nlohmann::json& at(const std::string& pointer) const {
    return summary_.at(nlohmann::json::json_pointer(pointer));
  }
  double number(const std::string& pointer) const { return at(pointer).get<double>(); }
  bool has(const std::string& key) const { return summary_.contains(key); }

  void expect_refusal(const std::string& arguments, const std::string& message) const {
    const Outcome outcome = berth("run --out refused " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(message));
  }

  // The stored scenario gives the same files, and `explain` replays it without a word of warning.
  void expect_replay(const std::string& job) const {
    ASSERT_EQ(berth("run r/scenario.yaml --out again").status, 0);
    EXPECT_EQ(files_in("again"), files_in("r"));
    const Outcome explained = berth("explain r " + job);
    EXPECT_EQ(explained.status, 0);
    EXPECT_EQ(explained.err, "");
  }

  std::string text;
  std::string warnings;

 private:
  nlohmann::json summary_ = nlohmann::json::object();
};

}  // namespace berth::testing
