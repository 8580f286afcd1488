// Runs commands and reads figures from their summaries.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace berth::testing {

class SummaryProgram : public Program {
 protected:
  // Expects it to succeed, into the folder r.
  void summarize(const std::string& command) {
    const Outcome outcome = berth(command + " --out r");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    text = outcome.out;
    warnings = outcome.err;
    summary = nlohmann::json::parse(read("r/summary.json"));
  }

  // `pointer` is like "/wait/mean".
  const nlohmann::json& at(const std::string& pointer) const {
    return summary.at(nlohmann::json::json_pointer(pointer));
  }
  double number(const std::string& pointer) const { return at(pointer).get<double>(); }
  bool has(const std::string& key) const { return summary.contains(key); }

  std::string text;
  std::string warnings;
  nlohmann::json summary = nlohmann::json::object();
};

}  // namespace berth::testing
