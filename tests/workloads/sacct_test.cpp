#include <algorithm>

#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A time on the first day of 2024.
std::string at(int minute) { return fmt::format("2024-01-01T00:{:02}:00", minute); }

TEST(Sacct, RowsBecomeJobsAndStepsGiveUsage) {
  const Trace trace = trace_of(
      "State|JobID|User|Account|Partition|JobName|Priority|Submit|Start|End|Timelimit|AllocTRES|"
      "TotalCPU|MaxRSS|NTasks|Guess\n"
      "COMPLETED|5_1.0||||||" +
          at(2) + "|" + at(2) + "|" + at(3) +
          "||gres/gpu=4|01:00.500|2G|4|\n"
          "CANCELLED by 9|5_1|ann|lab|gpu|fit\xff|4294967295|" +
          at(1) + "|" + at(2) + "|" + at(3) +
          "|1-00:00:00|cpu=8,gres/gpu:a100=4,gres/gpu=4,mem=8G,node=2|04:00.000|||75\n",
      {.estimate_column = "Guess"});
  const Workload& workload = trace.workload;
  const Job& job = workload.jobs()[0];
  EXPECT_EQ(trace.format, "sacct");
  EXPECT_EQ(trace.origin, kNewYear2024 + kMinute);
  EXPECT_THAT(lives_of(trace), ElementsAre("5_1 at 0 for 60"));
  EXPECT_EQ(tasks_of(trace), "2 x 4/4096/2");
  EXPECT_EQ(job.time_limit, kDay);
  EXPECT_EQ(job.estimate, 75'000);
  EXPECT_EQ(job.priority, 2'147'483'647);
  EXPECT_EQ(workload.statuses[job.recorded.status], "CANCELLED");
  EXPECT_EQ(workload.selectors[job.recorded.gpu_model], "a100");
  EXPECT_EQ(workload.users[job.user] + workload.teams[job.team] + workload.roles[job.role] +
                workload.groups[job.group],
            "annlabgpufitÿ");
  EXPECT_EQ(trace.usage[0].cores, 2);
  EXPECT_EQ(trace.usage[0].peak_memory_gib, 4);
  EXPECT_THAT(trace.warnings, ElementsAre(HasSubstr("t.txt:2: left out 1 row (job_step)")));
}

TEST(Sacct, Requests) {
  const std::vector<std::array<std::string, 3>> cases{
      {"AllocTRES", "cpu=2,gres/gpu:v100=1,gres/gpu:a100=2,gres/gpumem=9G", "all 2/0/3"},
      {"AllocTRES", "cpu=40,mem=40G,node=1", "1 x 40/40960/0"},
      {"AllocTRES", "cpu=6,gres/gpu=3,node=2", "1 x 3/0/2 + 1 x 3/0/1 apart"},
      {"AllocTRES", "cpu=6,gres/gpu=1,mem=7M,node=4",
       "1 x 2/2/1 + 1 x 2/2/0 + 1 x 1/2/0 + 1 x 1/1/0 apart"},
      {"AllocTRES", "cpu=64,mem=62.50G,node=8", "8 x 8/8000/0 apart"},
      {"AllocTRES", "cpu=24,gres/gpu=3,mem=292.97G,node=3", "3 x 8/100000/1 apart"},
      {"AllocTRES", "cpu=4,mem=1.47T,node=4", "4 x 1/385024/0 apart"},
      {"AllocTRES|ReqTRES", "|cpu=1,gres/gpu=1,mem=0,node=1", "1 x 1/0/1"},
      {"AllocTRES|ReqTRES|ReqMem", "cpu=4,mem=1G|cpu=2,mem=2G|3Gn", "all 4/1024/0"},
      {"AllocTRES|ReqTRES|ReqMem", "cpu=4,node=1|cpu=4,gres/gpu=1,mem=500G|500G", "1 x 4/0/0"},
      {"NCPUS|NNodes|ReqMem", "8|2|3Gn", "2 x 4/3072/0 apart"},
      {"NCPUS|NNodes|ReqMem", "8|2|100Mc", "2 x 4/400/0 apart"},
      {"NCPUS|NNodes|ReqMem", "8|2|5G", "2 x 4/2560/0 apart"},
      {"NCPUS|NNodes|ReqMem", "8|1|2147483748Mn", "1 x 8/800/0"},
      {"NCPUS|NNodes|ReqMem", "8|1|9223372036854775908Mn", "1 x 8/800/0"},
      {"NCPUS|NNodes|ReqMem", "1.50K|2-4|0?", "2 x 768/0/0 apart"},
      {"NCPUS|NodeList", "18|a[01-03,7],big,r[1-2]n[1-2]", "9 x 2/0/0 apart"},
      {"NCPUS|NodeList", "18|a[01-", "all 18/0/0"},
      {"AllocCPUS|ReqCPUS|NNodes|ReqGRES", "0|4|2|gpu:k80:2", "2 x 2/0/2 on k80 apart"},
      {"NCPUS|NNodes|AllocGRES", "4|2|gpu:2,mic:1", "2 x 2/0/1 apart"},
      {"NCPUS|NNodes|AllocGRES", "4|1|7696487:2", "1 x 4/0/2"},
      {"AllocTRES|ReqTRES", "cpu=1,gres/gpu:h100=2,node=1|cpu=1,gres/gpu=2", "1 x 1/0/2"},
      {"AllocTRES|ReqTRES", "cpu=1,gres/gpu=2,node=1|cpu=1,gres/gpu:h100=2", "1 x 1/0/2 on h100"},
      {"AllocTRES", "cpu=1,gres/gpu:a100_1g.10gb=1,gres/gpu=1,node=1", "1 x 1/0/0.142"},
      {"ReqTRES", "cpu=1,gres/gpu:nvidia_a100_3g.20gb=1,node=1", "1 x 1/0/0.428 on a100"},
      {"ReqTRES", "cpu=1,gres/gpu:mig-3g.20gb=1,node=1", "1 x 1/0/0.428"},
      {"AllocTRES", "cpu=1,gres/gpu:3g.40gb=1,gres/gpu:4g.40gb=1,node=1", "1 x 1/0/0.999"},
      {"AllocTRES", "cpu=2,gres/gpu:2g.12gb=2,gres/gpu=2,node=2", "2 x 1/0/0.5 apart"},
      {"AllocTRES", "cpu=1,gres/gpu:7g.80gb=1,gres/gpu=1,node=1", "1 x 1/0/1"},
      {"ReqTRES", "cpu=1,gres/gpu:a100-2g-20gb=1,node=1", "1 x 1/0/0.285 on a100"},
      {"ReqTRES", "cpu=1,gres/gpu:a100_1g=1,node=1", "1 x 1/0/0.142 on a100"},
      {"AllocTRES", "cpu=1,gres/gpu:a30_2g=1,node=1", "1 x 1/0/0.5"},
      {"AllocTRES", "cpu=1,gres/gpu:a100_40g=1,gres/gpu:gtx1060_3g=1,node=1", "1 x 1/0/2"},
      {"AllocTRES", "cpu=2,gres/mps=100,node=2", "2 x 1/0/0.5 apart"},
      {"AllocTRES", "cpu=2,gres/gpu=2,gres/shard=16,node=1", "1 x 2/0/2"},
      {"AllocTRES|SubmitLine", "cpu=2,gres/gpu=1,node=1|sbatch --gres gpu:a40 a",
       "1 x 2/0/1 on a40"},
      {"AllocTRES|SubmitLine", "cpu=2,gres/gpu=1,node=1|srun --gpus=1g.5gb:1 a", "1 x 2/0/0.142"},
      {"AllocTRES|SubmitLine", "cpu=2,node=2|sbatch --gres=gpu:2 a", "2 x 1/0/2 apart"},
      {"AllocTRES|SubmitLine", "cpu=2,node=2|sbatch -G2 a", "2 x 1/0/1 apart"},
      {"AllocTRES|SubmitLine", "cpu=2,node=1|sbatch -p a --exclusive a", "1 x 2/0/0 alone"},
      {"AllocTRES|SubmitLine", "cpu=2,node=1|sbatch --exclusive=user a", "1 x 2/0/0"},
      {"AllocTRES|SubmitLine", "cpu=2,node=1|sbatch a.sh --exclusive --gpus=2", "1 x 2/0/0"},
      {"AllocTRES|SubmitLine", "cpu=2,node=1|sbatch --wrap srun --exclusive a", "1 x 2/0/0"},
      {"AllocTRES|ReqTRES", "cpu=64,gres/gpu=8,node=1|cpu=6,gres/gpu=1", "1 x 64/0/8 alone"},
      {"AllocTRES|ReqTRES", "cpu=64,node=1|cpu=6,node=1", "1 x 64/0/0 alone"},
      {"AllocTRES|ReqTRES", "cpu=2,node=1|cpu=1,node=1", "1 x 2/0/0"},
      {"AllocTRES|ReqTRES", "cpu=16,gres/gpu=1,node=1|cpu=1,gres/gpu=1", "1 x 16/0/1"},
      {"AllocTRES|ReqTRES", "cpu=4,gres/gpu=4,node=2|cpu=4,gres/gpu=2,node=1", "2 x 2/0/2 apart"}};
  for (const auto& [columns, cells, tasks] : cases) {
    const std::string text =
        fmt::format("JobID|Submit|Elapsed|{}\n1|{}|00:00:05|{}\n", columns, at(0), cells);
    EXPECT_EQ(request_of(trace_of(text)), tasks) << cells;
  }
}

TEST(Sacct, Lifetimes) {
  const auto row = [](const std::string& id, const std::string& start, const std::string& end,
                      const std::string& rest) {
    return fmt::format("{}|{}|{}|{}|{}|cpu=1\n", id, at(0), start, end, rest);
  };
  const std::string text =
      "JobID|Submit|Start|End|State|Elapsed|Timelimit|NodeList|AllocTRES\n" +
      row("1", at(1), at(2), "REQUEUED|00:01:00|UNLIMITED|n1") +
      row("1", at(3), at(9), "COMPLETED|00:02:00|Partition_Limit|n1") +
      row("2", at(4), at(4), "CANCELLED|00:00:00|10:00|None assigned") +
      row("3_[1-3%2]", "Unknown", "Unknown", "PENDING|00:00:00|10:00|None assigned") +
      row("4", at(5), "Unknown", "Running+|00:01:00|10:00|n1") +
      row("5", at(5), "Unknown", "RUNNING|00:01:00|10:00|n1") +
      row("5", at(5), at(8), "FAILED|00:03:00|10:00|n1") +
      row("6", "None", at(1), "CANCELLED|00:00:00|10:00|");
  const Trace trace = trace_of(text);
  EXPECT_THAT(lives_of(trace),
              ElementsAre("1 at 0 for 60", "1#2 at 0 held 120 for 120", "3_1 at 0 for about 180",
                          "3_2 at 0 for about 180", "3_3 at 0 held 180 for about 180",
                          "4 at 0 for 60", "5 at 0 for 180"));
  EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"listed_again", 1}, {"never_started", 2}}));
  EXPECT_EQ(trace.audit.repaired,
            (Audit::ByCause{{"repeated_job_name", 1}, {"still_pending", 3}, {"still_running", 1}}));
  EXPECT_EQ(trace_of(text, {.purpose = Purpose::analysis}).workload.jobs().size(), 9);
}

TEST(Sacct, EveryWayOfPrintingGivesTheSameJobs) {
  const NamedFiles cases{
      {"-p", "JobID|Submit|ElapsedRaw|NCPUS|\n1|@|5|2|\n2|@|6|2|\n"},
      {"semicolons", "JobID;Submit;Elapsed;AllocTRES\n1;@;00:05;cpu=2,node=1\n2;@;00:06;cpu=2\n"},
      {"long delimiter", "JobID^|^Submit^|^ElapsedRaw^|^NCPUS\n1^|^@^|^5^|^2\n2^|^@^|^6^|^2\n"},
      {"Unix times", "JobIDRaw|Submit|ElapsedRaw|NCPUS\n1|1704067200|5|2\n2|1704067200|6|2\n"},
      {"break inside", "JobID|Comment|Submit|ElapsedRaw|NCPUS\n1|\"a\n\nb|@|5|2\n2||@|6|2\n"},
      {"break at the end", "JobID|Submit|ElapsedRaw|NCPUS|JobName\n1|@|5|2|a\nb\n2|@|6|2|c\n"},
      {"bar in a name", "JobID|JobName|Submit|ElapsedRaw|NCPUS\n1|a|b|c|@|5|2\n2|d|@|6|2\n"},
      {"saved as CSV", "JobID,Submit,ElapsedRaw,AllocTRES\n1,@,5,\"cpu=2,node=1\"\n2,@,6,cpu=2\n"},
      {"xdmod",
       "1|1|c|p|q|a|g|1|u|1|@|@|@|@|00:00:05|0:0|FAILED|1|2|2|0n|||10:00|n1|a|b\n"
       "2|2|c|p|q|a|g|1|u|1|@|@|@|@|00:00:06|0:0|FAILED|1|2|2|0n|||10:00|n1|c\n"}};
  for (auto [name, text] : cases) {
    while (text.find('@') != std::string::npos) text.replace(text.find('@'), 1, at(0));
    const Trace trace = trace_of(text);
    EXPECT_EQ(trace.format, "sacct") << name;
    EXPECT_THAT(lives_of(trace), ElementsAre("1 at 0 for 5", "2 at 0 for 6")) << name;
    EXPECT_EQ(trace.workload.total_request(trace.workload.jobs()[0]), Resources{.cpu = 2 * kCore})
        << name;
  }
}

TEST(Sacct, RealOutput) {
  SKIP_WITHOUT_REAL_DATA();
  const auto read = [](const std::string& name, Purpose purpose) {
    return read_trace({.path = real_data("slurm-sacct/" + name), .purpose = purpose});
  };
  const Trace xdmod = read("xdmod_phillips.log", Purpose::analysis);
  EXPECT_EQ(xdmod.workload.jobs().size(), 4'285);
  EXPECT_EQ(std::ranges::count_if(
                xdmod.workload.jobs(),
                [&](const Job& job) { return xdmod.workload.total_request(job).gpu > 0; }),
            2);
  EXPECT_EQ(read("xdmod_phillips.log", Purpose::replay).audit.left_out,
            (Audit::ByCause{{"never_started", 239}}));

  const Trace steps = read("gcm_sample-sacct-output-invalid-utf8.txt", Purpose::replay);
  EXPECT_EQ(steps.audit.rows_read, 11);
  EXPECT_EQ(steps.audit.left_out, (Audit::ByCause{{"job_step", 9}}));
  EXPECT_EQ(tasks_of(steps), "1 x 1/65536/8");

  // Nineteen of its jobs have --exclusive on their command lines.
  const Trace rich = read_trace({real_data("slurm/rich/sacct.txt")});
  EXPECT_EQ(std::ranges::count_if(rich.workload.jobs(), &Job::exclusive), 19);
  EXPECT_EQ(request_of(rich, 0), "2 x 16/131072/4 apart");
  EXPECT_EQ(request_of(rich, 1), "1 x 16/393216/8 on a100");

  const Trace bare = read("gcm_sample-sacct-output-midnight-edge-case.txt", Purpose::analysis);
  EXPECT_EQ(bare.audit.rows_read, 1'186);
  EXPECT_EQ(bare.workload.jobs().size(), 306);
}

TEST(Sacct, BadInputIsExplained) {
  const std::string sacct = "JobID|Submit|Elapsed|AllocTRES|Comment|User|WorkDir\n1|" + at(0) + "|";
  const NamedFiles cases{
      {"JobID           JobName \n------------ ---------- \n1                  bash \n",
       ":1: found sacct's fixed-width output, which cuts long values short; add -P"},
      {"   JobName JobID        \n---------- ------------ \n      bash 1\n", "add -P"},
      {"JobID|State|Start|End\n",
       "lacks: Submit; AllocTRES or NCPUS. This gives them:\n  TZ=UTC sacct -P"},
      {sacct + "00:05|cpu=1|a\nb|u|/\n2|" + at(0) + "|1:2:3:4|cpu=1||u|/\n",
       ":4: column 'Elapsed': found '1:2:3:4', expected a span"},
      {sacct + "00:61|cpu=1||u|/\n", "found '00:61', expected a span"},
      {sacct + "00:05|mem=4X||u|/\n", "column 'AllocTRES': found '4X', expected a size"},
      {sacct + "00:05|cpu=1,gres/g+||u|/\n", "expected a list such as cpu=8"},
      {sacct + "00:05|cpu=1|a|b|u|/\n", ":2: found 8 cells, expected 7; if a cell holds '|'"},
      {sacct + "00:05\n", ":2: found 3 cells"}};
  for (const auto& bad : cases)
    EXPECT_THAT(input_error_of([&] { trace_of(bad.first); }), HasSubstr(bad.second));
}

}  // namespace
}  // namespace berth
