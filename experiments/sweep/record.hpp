// What is kept of one run, and its form as JSON.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/run/censored.hpp"
#include "run/summary.hpp"

namespace berth::sweep {

// Texts as a JSON list on one line, and back.
std::string pack(std::span<const std::string> fields);
std::vector<std::string> unpack(std::string_view line);

// What a run's waits and completion times are ranked by, once the longest run is known.
struct RankedTimes {
  CensoredMean mean_wait{};
  CensoredPercentile p99_wait{};
  CensoredMean mean_jct{};
  Time end = 0;  // of this run

  static RankedTimes of(const Workload& workload, const RunResult& result);
};

// A sweep holds one for every run, so its lists stay JSON text.
struct Record {
  std::string fingerprint{};
  std::string error{};  // empty unless the run failed
  std::string warnings = "[]";
  std::string caveats = "[]";
  std::string values = "[]";
  // The summary's keys, joined by dots; one for each value. Runs with the same keys share them.
  std::shared_ptr<const std::string> keys = shared_keys("[]");
  std::optional<RankedTimes> times{};  // unless it failed, or had no clock

  bool failed() const { return !error.empty(); }

  void set_summary(const Summary& summary);
  std::vector<Summary::Value> summary_values() const;

  // All but the keys, as an object on one line; and back.
  std::string to_json() const;
  static std::optional<Record> from_json(std::string_view text,
                                         std::shared_ptr<const std::string> keys);

  static std::shared_ptr<const std::string> shared_keys(std::string packed);
};

}  // namespace berth::sweep
