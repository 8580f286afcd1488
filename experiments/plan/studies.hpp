// What the report shows around the answer.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "experiments/plan/problem.hpp"

namespace berth::plan {

// The answer to the same problem under another policy, or at another load.
struct Alternative {
  std::string policy{};
  double load = 1;
  std::optional<Counts> counts{};
  std::optional<double> lower_bound{};
  std::string error{};  // if it could not be posed
};

// The answer's mix of pools at another size, on the first seed.
struct CurvePoint {
  Counts counts{};
  TimeStats wait{};  // with the jobs that were not served, as for any comparison
  std::int64_t never_started = 0;
  bool meets = false;
};

struct Studies {
  std::vector<CurvePoint> curve{};  // from the cheapest
  std::vector<Alternative> policies{};
  std::vector<Alternative> loads{};
};

// `show` may be called from any thread, but from one at a time.
Studies study(const Problem& problem, const Counts& answer, int threads,
              const std::function<void(std::string_view)>& show);

}  // namespace berth::plan
