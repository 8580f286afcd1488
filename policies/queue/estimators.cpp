// What the scheduler believes about how long jobs will run.
#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "base/random.hpp"
#include "policies/registry.hpp"

namespace berth {
namespace {

Time as_it_is(const JobView& /*job*/, Time real_duration) { return real_duration; }

Time as_requested(const JobView& job, Time real_duration) {
  return std::max(job.time_limit().value_or(0), real_duration);
}

Time from_column(const JobView& job, Time /*real_duration*/) {
  return job.recorded_estimate().value_or(kForever);
}

template <auto Estimate>
class FromTrace final : public Estimator {
 public:
  Time estimate(const JobView& job, Time real_duration) override {
    return Estimate(job, real_duration);
  }
};

// The mean run time of the finished jobs that are most like the new one.
class History final : public Estimator {
 public:
  Time estimate(const JobView& job, Time /*real_duration*/) override {
    for (const Kind& kind : kinds_of(job)) {
      if (const auto seen = runs_.find(kind); seen != runs_.end()) {
        return std::llround(seen->second.total / static_cast<double>(seen->second.count));
      }
    }
    return kBeforeAnyEnd;
  }

  void observe_finish(const JobView& job, Time ran_for) override {
    for (const Kind& kind : kinds_of(job)) {
      Runs& runs = runs_[kind];
      runs.total += static_cast<double>(ran_for);
      ++runs.count;
    }
  }

 private:
  static constexpr Time kBeforeAnyEnd = kHour;

  struct Kind {
    int detail = 0;
    NameId user = kNoName;
    NameId group = kNoName;
    Amount gpu = 0;
    Amount cpu = 0;

    bool operator==(const Kind&) const = default;
  };
  struct KindHash {
    std::size_t operator()(const Kind& kind) const noexcept {
      const std::uint64_t names =
          hash_combine(kind.detail, std::uint64_t{kind.user} << 32U | kind.group);
      return hash_combine(hash_combine(names, kind.gpu), kind.cpu);
    }
  };
  struct Runs {
    double total = 0;
    std::int64_t count = 0;
  };

  // From the narrowest to the widest.
  static std::array<Kind, 4> kinds_of(const JobView& job) {
    const Resources request = job.total_request();
    return {Kind{3, job.user(), job.group(), request.gpu, request.cpu},
            Kind{2, job.user(), job.group()}, Kind{1, job.user()}, Kind{}};
  }

  std::unordered_map<Kind, Runs, KindHash> runs_;
};

template <class Kind>
std::unique_ptr<Estimator> make() {
  return std::make_unique<Kind>();
}

}  // namespace

std::span<const EstimatorInfo> estimators() {
  static constexpr std::array kAll{
      EstimatorInfo{"oracle", "the real duration", make<FromTrace<as_it_is>>},
      EstimatorInfo{"requested", "the user's time limit, or the real duration if that is longer",
                    make<FromTrace<as_requested>>},
      EstimatorInfo{"history", "the mean of finished jobs of the same group, user and request",
                    make<History>},
      EstimatorInfo{"column", "a column of the trace, given as {column: NAME}",
                    make<FromTrace<from_column>>},
  };
  return kAll;
}

}  // namespace berth
