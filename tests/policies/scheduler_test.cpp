// The schedulers that suspend jobs: on cases worked out by hand, and against a clock that ticks.
#include <algorithm>
#include <numeric>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "tests/support/setup.hpp"

namespace berth {
namespace {

class Suspending : public ::testing::Test {
 protected:
  JobId add(Time submit, Time duration, Amount gpus, std::string_view role = "") {
    return setup.add(
        {.submit = submit * kSecond, .duration = duration * kSecond, .totals_only = true},
        {.request = {.gpu = gpus * kWholeGpu}, .role = setup.workload.roles.intern(role)});
  }

  // "START-END" for each attempt of each job, in seconds.
  std::vector<std::string> attempts() const {
    const RunResult result = setup.run();
    std::vector<std::string> all(result.jobs.size());
    for (const Attempt& attempt : result.attempts) {
      all[attempt.job] += (all[attempt.job].empty() ? "" : " ") +
                          std::to_string(attempt.start / kSecond) + '-' +
                          std::to_string(attempt.end.value_or(0) / kSecond);
    }
    return all;
  }

  berth::testing::Setup setup{.kind = "srtf"};
};

TEST_F(Suspending, SrtfGoesByWhatRemains) {
  setup.fleet.add_pool({.gpus = 1}, 1);
  add(0, 100, 1);
  add(10, 20, 1);
  add(60, 50, 1);
  add(65, 45, 1);  // a tie, which the running job wins
  EXPECT_THAT(attempts(),
              ::testing::ElementsAre("0-10 30-60 155-215", "10-30", "60-110", "110-155"));
  setup.rules.restart_cost = 5 * kSecond;
  EXPECT_EQ(attempts()[0], "0-10 30-60 155-225");
  setup.kind_parameters = {{25 * kSecond}};
  EXPECT_EQ(attempts()[1], "25-45");
}

TEST_F(Suspending, OnlyJobsThatAreInTheWayAreSuspended) {
  setup.fleet.add_pool({.gpus = 2, .accepts = {"x"}}, 1);
  setup.fleet.add_pool({.gpus = 2, .accepts = {"y"}}, 2);
  add(0, 100, 1, "x");
  add(0, 200, 1, "x");
  add(0, 300, 1, "y");
  add(10, 5, 1, "x");
  EXPECT_THAT(attempts(), ::testing::ElementsAre("0-100", "0-10 15-205", "0-300", "10-15"));
}

TEST_F(Suspending, TiresiasDemotesAJobByItsGpuTime) {
  setup.fleet.add_pool({.gpus = 4}, 1);
  setup.kind = "tiresias";
  setup.kind_parameters = {.numbers = {kSecond}, .times = {40 * kSecond, 120 * kSecond}};
  add(0, 100, 4);
  add(1, 50, 4);
  EXPECT_THAT(attempts(), ::testing::ElementsAre("0-11 22-42 62-131", "11-22 42-62 131-150"));
}

struct Ticked {
  Time submit = 0;
  Time remaining = 0;
  std::int64_t gpus = 0;
  std::int64_t service = 0;
  Time start = -1;
  Time end = -1;
  std::vector<std::pair<std::size_t, std::int64_t>> held{};  // nodes and GPUs
};

// The rules of docs/policies.md for the two presets, second by second.
class TickingCluster {
 public:
  TickingCluster(std::vector<Ticked>& jobs, std::size_t nodes, bool is_srtf)
      : jobs_(jobs), free_(nodes, 8), is_srtf_(is_srtf) {
    for (Time now = 0; std::ranges::count(jobs, -1, &Ticked::end) > 0; ++now) {
      tick(now);
      if (is_srtf || now % 60 == 0) pass(now);
    }
  }

 private:
  void tick(Time now) {
    for (Ticked* job : std::vector(running_)) {
      job->service += job->gpus;
      if (job->remaining-- > 0) continue;
      job->end = now;
      release(*job);
    }
    for (Ticked& job : jobs_) {
      if (job.submit == now) waiting_.push_back(&job);
    }
  }

  void pass(Time now) {
    std::vector<Ticked*> all = is_srtf_ ? waiting_ : running_;
    std::ranges::copy(is_srtf_ ? running_ : waiting_, std::back_inserter(all));
    std::ranges::stable_sort(all, {}, [&](const Ticked* job) {
      return is_srtf_ ? std::pair(false, job->remaining)
                      : std::pair(job->service > 18'000, job->submit);
    });
    std::int64_t budget = 8 * std::ssize(free_);
    std::vector<Ticked*> chosen;
    for (Ticked* job : all) {
      if (job->gpus <= budget) {
        budget -= job->gpus;
        chosen.push_back(job);
      } else if (!job->held.empty()) {
        release(*job);
        job->remaining += restart_cost(job->gpus);
        waiting_.push_back(job);
      }
    }
    for (Ticked* job : chosen) {
      if (!job->held.empty() || !place(*job)) continue;
      if (job->start < 0) job->start = now;
      std::erase(waiting_, job);
      running_.push_back(job);
    }
  }

  Time restart_cost(std::int64_t gpus) const {
    if (gpus > 8) return 60;
    if (!is_srtf_) return 40;
    return gpus == 1 ? 7 : 30;
  }

  bool place(Ticked& job) {
    std::vector<std::size_t> order(free_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t node) { return job.gpus <= 8 && free_[node] < job.gpus; });
    std::ranges::stable_sort(
        order, {}, [&](std::size_t node) { return job.gpus <= 8 ? free_[node] : -free_[node]; });
    for (std::int64_t left = job.gpus; left > 0; left -= 8) {
      const std::size_t next = job.held.size();
      if (next == order.size() || free_[order[next]] < std::min<std::int64_t>(left, 8)) {
        job.held.clear();
        return false;
      }
      job.held.emplace_back(order[next], std::min<std::int64_t>(left, 8));
    }
    for (const auto& [node, gpus] : job.held) free_[node] -= gpus;
    return true;
  }

  void release(Ticked& job) {
    for (const auto& [node, gpus] : std::exchange(job.held, {})) free_[node] += gpus;
    std::erase(running_, &job);
  }

  std::vector<Ticked>& jobs_;
  std::vector<std::int64_t> free_;
  bool is_srtf_;
  std::vector<Ticked*> waiting_;
  std::vector<Ticked*> running_;
};

TEST_F(Suspending, ThePresetsDecideAsAClockThatTicksWould) {
  std::int64_t suspensions = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const bool is_srtf = seed % 2 == 0;
    setup = {.placement = "helios-consolidate", .kind = is_srtf ? "helios-srtf" : "lucid-tiresias"};
    setup.fleet.add_pool({.gpus = 8}, 3);
    Random random(seed, Stream::sample);
    std::vector<Ticked> jobs(30);
    for (Time submit = 0; Ticked & job : jobs) {
      submit += static_cast<Time>(random.below(3) * random.below(is_srtf ? 5 : 200));
      job = {submit, static_cast<Time>(random.below(is_srtf ? 60 : 3000)),
             std::to_array({1, 1, 2, 3, 4, 8, 8, 12, 16, 18})[random.below(10)]};
      add(job.submit, job.remaining, job.gpus);
    }
    const TickingCluster ticked(jobs, 3, is_srtf);
    const RunResult result = setup.run();
    for (JobId job = 0; job < jobs.size(); ++job) {
      ASSERT_EQ(result.jobs[job].start, jobs[job].start * kSecond) << seed << ' ' << job;
      ASSERT_EQ(result.jobs[job].end, jobs[job].end * kSecond) << seed << ' ' << job;
    }
    suspensions += std::ranges::count_if(result.attempts, &Attempt::was_stopped);
  }
  EXPECT_GT(suspensions, 200);
}

}  // namespace
}  // namespace berth
