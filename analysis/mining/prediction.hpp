// Rules that are mined on the earlier part of a trace, and tried on the later part.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/mining/features.hpp"
#include "analysis/mining/rules.hpp"

namespace berth::mining {

// Over the later jobs for which it is known whether they have the keyword.
struct Score {
  std::int64_t judged = 0;
  std::int64_t with_keyword = 0;
  std::int64_t matched = 0;
  std::int64_t right = 0;  // matched, and with the keyword

  std::optional<double> precision() const { return share(right, matched); }
  std::optional<double> recall() const { return share(right, with_keyword); }
  std::optional<double> base_rate() const { return share(with_keyword, judged); }

 private:
  static std::optional<double> share(std::int64_t part, std::int64_t whole) {
    if (whole == 0) return std::nullopt;
    return static_cast<double>(part) / static_cast<double>(whole);
  }
};

struct Predictor {
  std::string antecedent{};  // its items, joined by commas
  double support = 0;        // these three are of the earlier part
  double confidence = 0;
  double lift = 0;
  Score score{};
};

struct Prediction {
  std::string keyword{};  // as an item
  bool is_about_gpus = false;
  std::int64_t mined_jobs = 0;
  std::int64_t later_jobs = 0;
  std::vector<Predictor> rules{};  // by falling lift
  std::vector<bool> matches{};     // by job: it is a later one, and meets a rule
  Score score{};                   // of all rules together
};

inline bool is_later(const Job& job, Time split) { return !job.preexisting && job.submit >= split; }

// Learns only from the jobs that had ended by `split`, and only rules that lead from items known
// at submission to the keyword alone. Throws InputError and TooMany.
Prediction predict(const Trace& trace, Time split, std::string_view keyword,
                   const Thresholds& thresholds, FeatureOptions options);

}  // namespace berth::mining
