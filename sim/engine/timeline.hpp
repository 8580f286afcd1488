// Counts over time: exact sums and peaks, and a bounded list of samples.
#pragma once

#include <cstddef>
#include <vector>

#include "sim/model/result.hpp"

namespace berth {

class Timeline {
 public:
  static constexpr std::size_t kMaxSamples = 50'000;

  // Writes the coverage, the timeline, the peaks and the integrals (all but waiting) of `result`.
  Timeline(RunResult& result, std::size_t roles, const Coverage& coverage);

  // `jobs` is negative when they end.
  void count_running(NameId role, std::int64_t jobs);

  // Once for each instant, after its last round, starting at time 0.
  void record(const Sample& sample);

 private:
  void note_peaks(const Sample& sample);
  void thin();

  RunResult& result_;
  std::vector<std::int64_t> running_by_role_;
  std::vector<NameId> risen_roles_;
  Period averaged_;
  Time bucket_ = 1;
};

}  // namespace berth
