#include <algorithm>
#include <map>

#include <gmock/gmock.h>

#include "base/random.hpp"
#include "io/tables/table.hpp"
#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"
#include "workloads/synth/synth.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::HasSubstr;

Files synthetic_files(const SynthSpec& spec) {
  Files files;
  write_synthetic(spec, [&](std::string_view name, std::string_view bytes) {
    files[std::string(name)] += bytes;
  });
  return files;
}

TEST(Synth, TheWrittenFilesReadAsTheSynthesizedTrace) {
  for (const SynthSpec& spec : {SynthSpec{"dlrm", 0.1, 3}, SynthSpec{"pai", 0.002, 3}}) {
    const Trace made = synthesize(spec);
    const Trace read = read_files(synthetic_files(spec), {.with_usage = true});
    EXPECT_EQ(read.format, spec.kind);
    EXPECT_TRUE(read.synthetic);
    EXPECT_EQ(read.origin, made.origin);
    ASSERT_EQ(lines_of(read), lines_of(made));
    EXPECT_TRUE(std::ranges::equal(read.workload.shapes(), made.workload.shapes()));
    EXPECT_TRUE(std::ranges::equal(
        read.workload.jobs(), made.workload.jobs(), [&](const Job& one, const Job& other) {
          return one.submit == other.submit && one.duration == other.duration &&
                 one.deletion == other.deletion && one.recorded.start == other.recorded.start &&
                 std::ranges::equal(read.workload.tasks(one), made.workload.tasks(other));
        }));
    const auto measures = [](const Usage& use) {
      return std::array{use.gpu_percent, use.gpu_memory_gib, use.peak_gpu_memory_gib,
                        use.cores,       use.memory_gib,     use.peak_memory_gib};
    };
    EXPECT_TRUE(std::ranges::equal(read.usage, made.usage, {}, measures, measures));
    EXPECT_EQ(read.audit.rows_read, made.audit.rows_read);
    EXPECT_EQ(read.audit.repaired, made.audit.repaired);
    EXPECT_EQ(read.audit.left_out, made.audit.left_out);
  }
}

TEST(SynthPai, RenamedTablesAreKnownByTheirContent) {
  Files renamed;
  for (const auto& [name, text] : synthetic_files({"pai", 0.001})) {
    if (name.ends_with("_table.csv")) renamed[std::to_string(renamed.size())] = text;
  }
  const Trace trace = read_files(renamed, {.with_usage = true});
  const Trace expected = synthesize({"pai", 0.001});
  EXPECT_EQ(lines_of(trace), lines_of(expected));
  EXPECT_EQ(trace.audit.rows_read, expected.audit.rows_read);
}

TEST(SynthPai, TheSeedDecidesEveryByte) {
  const auto digest = [](std::uint64_t seed) {
    std::uint64_t hash = 0;
    for (const auto& [name, text] : synthetic_files({"pai", 0.001, seed})) {
      for (const char byte : name + text)
        hash = hash_combine(hash, static_cast<unsigned char>(byte));
    }
    return hash;
  };
  EXPECT_EQ(digest(1), 11532968328910480455U);
  EXPECT_NE(digest(2), digest(1));
  EXPECT_THAT(input_error_of([] { synthesize({"pai", 11}); }), HasSubstr("from 0.001 to 10"));
}

// Expected values are those reported for the full tables. Gangs are smaller at this scale, so the
// shares of instances stray most.
TEST(SynthPai, HasThePublishedShares) {
  const Files files = synthetic_files({"pai", 0.04});
  const auto percent = [&](const std::string& table_name, const char* name, const char* value) {
    const Member member{.open = [&] { return stream_of(files.at("pai_" + table_name + ".csv")); }};
    const Member header{.head = files.at("pai_" + table_name + ".header")};
    Table table(member, {.headerless = find_header(header, {}).names});
    const Column column = table.column(name);
    double count = 0;
    while (table.next()) count += table[column].text() == value ? 1 : 0;
    return 100 * count / static_cast<double>(table.rows_read());
  };
  struct Share {
    const char* table;
    const char* column;
    const char* value;
    double percent;
    double margin;
  };
  for (const Share& share : std::vector<Share>{{"job_table", "status", "Terminated", 69.4, 1},
                                               {"job_table", "status", "Running", 6, 0.5},
                                               {"job_table", "end_time", "", 28.1, 1},
                                               {"task_table", "status", "Failed", 20.4, 1},
                                               {"task_table", "plan_cpu", "", 1.5, 0.7},
                                               {"task_table", "plan_gpu", "", 17.8, 1},
                                               {"instance_table", "status", "Terminated", 63.2, 3},
                                               {"instance_table", "status", "Interrupted", 8.7, 2},
                                               {"sensor_table", "gpu_wrk_util", "0.0", 34.5, 6},
                                               {"group_tag_table", "gpu_type_spec", "", 98, 1},
                                               {"group_tag_table", "workload", "", 90, 2},
                                               {"machine_spec", "gpu_type", "P100", 42.1, 1}}) {
    EXPECT_NEAR(percent(share.table, share.column, share.value), share.percent, share.margin)
        << share.table << ' ' << share.column << ' ' << share.value;
  }
  EXPECT_EQ(std::ranges::count(files.at("pai_job_table.csv"), '\n'), 42'220);
}

TEST(SynthPai, LoadsItsMachinesWithRecurringJobs) {
  const Trace trace = synthesize({"pai", 0.04});
  const Workload& workload = trace.workload;
  double gpu_days = 0;
  std::map<NameId, std::vector<Time>> durations;
  for (const Job& job : workload.jobs()) {
    const Time duration = job.duration.value_or(0);
    gpu_days += static_cast<double>(workload.total_request(job).gpu * duration) / kWholeGpu / kDay;
    if (job.group != kNoName) durations[job.group].push_back(duration);
  }
  EXPECT_THAT(gpu_days / (0.04 * 6742 * 62), AllOf(::testing::Gt(0.25), ::testing::Lt(0.85)));

  double recurring = 0;
  double alike = 0;
  for (auto& [group, runs] : durations) {
    if (runs.size() < 5) continue;
    std::ranges::sort(runs);
    const Time median = runs[runs.size() / 2];
    recurring += static_cast<double>(runs.size());
    for (const Time run : runs) alike += 4 * std::abs(run - median) <= median ? 1 : 0;
  }
  EXPECT_GT(recurring / static_cast<double>(workload.jobs().size()), 0.5);
  EXPECT_GT(alike / recurring, 0.75);
}

}  // namespace
}  // namespace berth
