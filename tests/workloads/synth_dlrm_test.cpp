// Expected values are those of the published trace, cluster-trace-gpu-v2025.
#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "base/random.hpp"
#include "workloads/synth/synth.hpp"

namespace berth {
namespace {

using ::testing::StrEq;
using ::testing::ThrowsMessage;

Workload dlrm(double scale, std::uint64_t seed) {
  return synthesize({"dlrm", scale, seed}).workload;
}

std::string dlrm_file(double scale, std::uint64_t seed) {
  std::string text;
  write_synthetic({"dlrm", scale, seed}, [&](std::string_view name, std::string_view bytes) {
    EXPECT_EQ(name, "synthetic_DLRM_trace.csv");
    text += bytes;
  });
  return text;
}

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// The most that is asked for at once by instances of `role`, from creation to deletion.
double peak_demand(const Workload& workload, std::string_view role, Resource resource) {
  std::vector<std::pair<Time, Amount>> changes;
  for (const Job& job : workload.jobs()) {
    if (workload.roles[job.role] != role) continue;
    const Amount amount = workload.total_request(job)[resource];
    changes.emplace_back(job.submit, amount);
    if (job.deletion) changes.emplace_back(*job.deletion, -amount);
  }
  std::ranges::sort(changes);
  Amount demand = 0;
  Amount peak = 0;
  for (const auto& [time, change] : changes) {
    demand += change;
    peak = std::max(peak, demand);
  }
  return static_cast<double>(peak) / 1000;
}

void expect_real_peaks(const Workload& workload, double scale) {
  EXPECT_NEAR(peak_demand(workload, "CN", Resource::cpu) / scale, 393'616, 0.02 * 393'616);
  EXPECT_NEAR(peak_demand(workload, "HN", Resource::gpu) / scale, 3414, 0.02 * 3414);
}

struct RoleFigures {
  std::int64_t instances = 0;
  std::int64_t preexisting = 0;
  std::int64_t never_deleted = 0;
  std::int64_t uncapped = 0;
  Resources requested{};
  std::map<NameId, std::set<std::int32_t>> caps_by_app{};
  std::vector<double> delays{};

  double mean_request(Resource resource, Amount unit) const {
    return static_cast<double>(requested[resource]) / static_cast<double>(instances * unit);
  }
};

RoleFigures figures_of(const Workload& workload, std::string_view role) {
  RoleFigures figures;
  for (const Job& job : workload.jobs()) {
    if (workload.roles[job.role] != role) continue;
    const std::int32_t cap = workload.tasks(job)[0].max_per_node;
    ++figures.instances;
    figures.preexisting += job.preexisting ? 1 : 0;
    figures.never_deleted += job.deletion ? 0 : 1;
    figures.uncapped += cap == kNoDensityCap ? 1 : 0;
    figures.requested += workload.total_request(job);
    figures.caps_by_app[job.app].insert(cap);
    if (job.recorded.start) figures.delays.push_back(to_seconds(*job.recorded.start - job.submit));
  }
  return figures;
}

class SynthDlrmSeed : public ::testing::TestWithParam<std::uint64_t> {
 protected:
  const Workload workload = dlrm(1, GetParam());
};

INSTANTIATE_TEST_SUITE_P(Seeds, SynthDlrmSeed,
                         ::testing::Values(0, 1, std::numeric_limits<std::uint64_t>::max()));

TEST_P(SynthDlrmSeed, EachRoleHasTheRealCountsRequestsAndDelays) {
  struct Real {
    std::string_view role;
    std::int64_t instances, preexisting, never_deleted;
    double cores, memory, disk, rdma, delay;
  };
  for (const Real& real : {Real{"CN", 16'485, 4157, 5556, 72.17, 363.94, 366.43, 17.65, 78.17},
                           Real{"HN", 7386, 3123, 3322, 8.52, 46.83, 178.53, 27.86, 505.33}}) {
    SCOPED_TRACE(real.role);
    const RoleFigures figures = figures_of(workload, real.role);
    EXPECT_EQ(figures.instances, real.instances);
    EXPECT_EQ(figures.preexisting, real.preexisting);
    EXPECT_EQ(figures.never_deleted, real.never_deleted);
    EXPECT_NEAR(figures.mean_request(Resource::cpu, kCore), real.cores, 0.005);
    EXPECT_NEAR(figures.mean_request(Resource::memory, kGiB), real.memory, 0.005);
    EXPECT_NEAR(figures.mean_request(Resource::disk, kGiB), real.disk, 0.005);
    EXPECT_NEAR(figures.mean_request(Resource::rdma, 1), real.rdma, 0.005);
    EXPECT_NEAR(mean(figures.delays), real.delay, 0.02 * real.delay);
    EXPECT_NEAR(std::ranges::max(figures.delays), 238'000, 2000);
    EXPECT_EQ(figures.caps_by_app.size(), 156);
    for (const auto& [app, caps] : figures.caps_by_app) EXPECT_EQ(caps.size(), 1);
  }
}

TEST_P(SynthDlrmSeed, AppsAndShapesAreLikeTheRealOnes) {
  std::vector<double> app_sizes(156);
  std::map<Resources, std::int64_t> profiles;
  for (const Job& job : workload.jobs()) {
    ++app_sizes.at(job.app - 1);
    Resources profile = workload.total_request(job);
    profile.disk = 0;
    ++profiles[profile];
  }
  EXPECT_EQ(workload.shapes().size(), 134);
  EXPECT_EQ((profiles[{64 * kCore, 320 * kGiB, 0, 0, 1}]), 4877);
  EXPECT_EQ((profiles[{8 * kCore, 40 * kGiB, 0, kWholeGpu, 25}]), 4880);
  EXPECT_NEAR(percentile(app_sizes, 0.5), 41, 10);
  EXPECT_NEAR(percentile(app_sizes, 0.9), 437, 70);
  EXPECT_GT(percentile(app_sizes, 1), 1800);
  const auto uncapped = figures_of(workload, "CN").uncapped + figures_of(workload, "HN").uncapped;
  EXPECT_NEAR(static_cast<double>(uncapped) / 23'871, 0.5131, 0.005);
}

TEST_P(SynthDlrmSeed, TimesAreLikeTheRealOnes) {
  std::vector<double> delays;
  std::vector<double> runtimes;
  std::vector<double> in_daytime;
  std::vector<double> in_second_half;
  std::vector<double> in_burst;
  std::map<std::pair<NameId, NameId>, Time> burst_ends;
  for (const Job& job : workload.jobs()) {
    if (!job.recorded.start) continue;
    delays.push_back(to_seconds(*job.recorded.start - job.submit));
    if (job.deletion) runtimes.push_back(to_seconds(*job.deletion - *job.recorded.start));
    const Time hour = job.submit % kDay / kHour;
    in_daytime.push_back(hour >= 10 && hour < 19 ? 1 : 0);
    in_second_half.push_back(job.submit >= 31 * kDay / 2 ? 1 : 0);
    Time& burst_end = burst_ends[{job.app, job.role}];
    in_burst.push_back(job.submit <= burst_end ? 1 : 0);
    burst_end = job.submit + 10 * kMinute;
  }
  EXPECT_NEAR(static_cast<double>(std::ranges::count(delays, 0)) / 16'591, 0.6555, 0.001);
  EXPECT_NEAR(percentile(delays, 0.9), 59, 3);
  EXPECT_EQ(runtimes.size(), 12'390);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(runtimes, 0)), 16, 8);
  EXPECT_NEAR(percentile(runtimes, 0.5), 8273, 0.05 * 8273);
  EXPECT_NEAR(percentile(runtimes, 0.9), 286'724, 0.05 * 286'724);
  EXPECT_NEAR(mean(in_daytime), 0.561, 0.05);
  EXPECT_NEAR(mean(in_second_half), 0.642, 0.05);
  EXPECT_NEAR(mean(in_burst), 0.464, 0.05);
}

TEST(SynthDlrm, PeakDemandHardlyDependsOnTheSeed) {
  // The last three have late bursts that would pass the peak by 3% if nothing were cut short.
  for (const std::uint64_t seed : {1, 2, 3, 4, 30, 118, 178}) {
    SCOPED_TRACE(seed);
    expect_real_peaks(dlrm(1, seed), 1);
  }
}

TEST(SynthDlrm, DemandGrowsLinearlyOnTheSameShapes) {
  const Workload workload = dlrm(4, 1);
  expect_real_peaks(workload, 4);
  EXPECT_EQ(workload.shapes().size(), 134);
}

bool has_coherent_times(const Job& job) {
  const Time start = job.recorded.start.value_or(0);
  const Time end = job.deletion.value_or(start);
  return job.preexisting != job.recorded.start.has_value() && job.recorded.end == job.deletion &&
         !job.duration && 0 <= job.submit && job.submit <= start && start <= end && end < 31 * kDay;
}

TEST(SynthDlrm, EveryScaleGivesItsCountsAndCoherentRows) {
  struct Case {
    double scale;
    std::int64_t cn, hn;
    std::size_t apps;
  };
  for (const Case& test : {Case{0.001, 16, 8, 1}, Case{0.01, 165, 74, 2}, Case{0.07, 1154, 517, 11},
                           Case{1.2, 19'782, 8863, 187}}) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      SCOPED_TRACE(fmt::format("scale {}, seed {}", test.scale, seed));
      const Trace trace = synthesize({"dlrm", test.scale, seed});
      const RoleFigures cn = figures_of(trace.workload, "CN");
      const RoleFigures hn = figures_of(trace.workload, "HN");
      EXPECT_EQ(cn.instances, test.cn);
      EXPECT_EQ(hn.instances, test.hn);
      EXPECT_EQ(trace.audit.rows_read, test.cn + test.hn);
      EXPECT_EQ(cn.caps_by_app.size(), test.apps);
      EXPECT_EQ(hn.caps_by_app.size(), test.apps);
      EXPECT_TRUE(std::ranges::all_of(trace.workload.jobs(), has_coherent_times));
      EXPECT_TRUE(std::ranges::is_sorted(trace.workload.jobs(), {}, &Job::submit));
    }
  }
}

TEST(SynthDlrm, IsLabelledSynthetic) {
  const Trace trace = synthesize({"dlrm", 0.001, 1});
  EXPECT_TRUE(trace.synthetic);
  EXPECT_EQ(trace.format, "dlrm");
  EXPECT_EQ(trace.sha256, "");
  EXPECT_EQ(trace.workload.jobs()[23].name, "synthetic_instance_23");
  EXPECT_EQ(trace.workload.apps[1], "synthetic_app_0");
  EXPECT_EQ(synth_kinds().at(0).name, "dlrm");
  EXPECT_FALSE(synth_kinds().at(0).is_folder);
}

// The digest changes with the model, and must not change with the machine or the compiler.
TEST(SynthDlrm, TheSeedDecidesEveryByte) {
  const auto digest = [](const std::string& text) {
    return std::accumulate(text.begin(), text.end(), std::uint64_t{0}, hash_combine);
  };
  EXPECT_EQ(digest(dlrm_file(1, 1)), 0x9cb33dbe05a92cU);
  EXPECT_NE(dlrm_file(0.01, 1), dlrm_file(0.01, 2));
}

std::string line_for(const Workload& workload, const Job& job) {
  const auto time = [](std::optional<Time> value) {
    return value ? fmt::format("{:.1f}", to_seconds(*value)) : "";
  };
  const Task& task = workload.tasks(job)[0];
  const Shape& shape = workload.shapes()[task.shape];
  const Resources& request = shape.request;
  EXPECT_EQ(shape.role, job.role);
  return fmt::format(
      "{0},{1},{2},{3},{3},{4},{4},{5},{5},{6:.1f},{6:.1f},{7}.0,{8}.0,{9},{10},{11},{12}\n",
      job.name, workload.roles[job.role], workload.apps[job.app], request.cpu / kCore,
      request.gpu / kWholeGpu, request.rdma, static_cast<double>(request.memory) / kGiB,
      request.disk / kGiB, request.disk / kGiB * 100 / 85,
      task.max_per_node == kNoDensityCap ? -1 : task.max_per_node,
      job.preexisting ? "" : time(job.submit), time(job.recorded.start), time(job.deletion));
}

TEST(SynthDlrm, TheFileSaysWhatTheWorkloadSays) {
  const Workload workload = dlrm(0.3, 7);  // several chunks
  const std::string file = dlrm_file(0.3, 7);
  std::size_t offset = file.find('\n') + 1;
  EXPECT_EQ(file.substr(0, offset),
            "instance_sn,role,app_name,cpu_request,cpu_limit,gpu_request,gpu_limit,rdma_request,"
            "rdma_limit,memory_request,memory_limit,disk_request,disk_limit,max_instance_per_node,"
            "creation_time,scheduled_time,deletion_time\n");
  for (const Job& job : workload.jobs()) {
    const std::string line = line_for(workload, job);
    ASSERT_EQ(file.substr(offset, line.size()), line);
    offset += line.size();
  }
  EXPECT_EQ(offset, file.size());
}

TEST(SynthDlrm, RefusesABadSpecBeforeWritingAnything) {
  const auto bad_scale = [](std::string_view scale) {
    return fmt::format("the scale of a synthetic trace is {}: expected a number from 0.001 to 1000",
                       scale);
  };
  const std::vector<std::pair<SynthSpec, std::string>> cases{
      {{"dlmr"},
       "unknown kind of synthetic trace 'dlmr': expected one of: dlrm, pai; did you mean 'dlrm'?"},
      {{"dlrm", 0}, bad_scale("0")},
      {{"dlrm", 0.0009}, bad_scale("0.0009")},
      {{"dlrm", 1000.5}, bad_scale("1000.5")},
      {{"dlrm", std::numeric_limits<double>::quiet_NaN()}, bad_scale("nan")},
  };
  const SynthSink no_sink = [](std::string_view, std::string_view) { ADD_FAILURE(); };
  for (const auto& test : cases) {
    EXPECT_THAT([&] { synthesize(test.first); }, ThrowsMessage<InputError>(StrEq(test.second)));
    EXPECT_THROW(write_synthetic(test.first, no_sink), InputError);
  }
}

}  // namespace
}  // namespace berth
