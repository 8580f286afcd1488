// `berth rules`, on generated tables with rules planted in them and on real logs.
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/summary_program.hpp"

namespace berth::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class RulesCommand : public SummaryProgram {
 protected:
  void mine(const std::string& arguments) {
    ASSERT_NO_FATAL_FAILURE(summarize("rules " + arguments));
    rules = read("r/rules.csv");
    items = read("r/items.csv");
  }

  void write_baskets() const {
    std::string baskets = "milk, <bread> ,milk\r\n\r\n";
    for (int at = 1; at < 100; ++at)
      baskets += at < 7 ? "<bread>,milk\n" : at < 14 ? "milk\n" : at == 14 ? ",\n" : "tea\n";
    folder.write("b.txt", baskets);
  }

  // Of 400 jobs, one user has a quarter, all idle and with the standard request. Every tenth job is
  // a failing BERT job with two tasks. 40 further jobs have no sensor row.
  void write_pai() const {
    std::mt19937 random(1);
    std::string jobs = "job_name,inst_id,user,status,start_time,end_time\n";
    std::string tasks =
        "job_name,task_name,inst_num,status,start_time,end_time,plan_cpu,plan_mem,plan_gpu,gpu_"
        "type\n";
    std::string tags = "inst_id,user,gpu_type_spec,group,workload\n";
    std::string sensors =
        "job_name,task_name,worker_name,inst_id,machine,gpu_name,cpu_usage,gpu_wrk_util,avg_mem,"
        "max_mem,"
        "avg_gpu_wrk_mem,max_gpu_wrk_mem,read,write,read_count,write_count\n";
    for (int job = 0; job < 440; ++job) {
      const bool is_idle = job % 4 == 0;
      const bool fails = job % 10 == 1;
      const auto end = 1000 + job + random() % 5000;
      jobs += fmt::format("j{0},i{0},u{1},{2},{3},{4}\n", job, is_idle ? 0 : 1 + random() % 30,
                          fails ? "Failed" : "Terminated", 100 + job, end);
      tasks += fmt::format("j{},tensorflow,1,Terminated,{},{},{},{},50,{}\n", job, 100 + job, end,
                           job % 2 == 0 ? 600 : 700 + job, 1 + random() % 64,
                           is_idle        ? "MISC"
                           : job % 3 == 0 ? "T4"
                                          : "V100");
      if (fails) tasks += fmt::format("j{},ps,1,Failed,{},{},100,1,,\n", job, 100 + job, end);
      tags += fmt::format("i{},,,g{},{}\n", job, random() % 50,
                          !fails          ? ""
                          : job % 20 == 1 ? "bert"
                                          : "xlnet");
      if (job >= 400) continue;
      sensors += fmt::format("j{0},tensorflow,w{0},i{0},m,d,{1},{2},3,4,{3},9,0,0,0,0\n", job,
                             1 + job * 37 % 400, is_idle ? 0 : 1 + job % 50,
                             job % 8 == 0 ? 0 : 1 + job % 7);
    }
    folder.write("pai/pai_job_table.csv", jobs);
    folder.write("pai/pai_task_table.csv", tasks);
    folder.write("pai/pai_group_tag_table.csv", tags);
    folder.write("pai/pai_sensor_table.csv", sensors);
  }

  std::string rules;
  std::string items;
};

TEST_F(RulesCommand, BasketsMeetThresholdsThatTheyEqual) {
  write_baskets();
  const std::string milk = "b.txt --format transactions --keyword milk ";
  mine(milk + "--min-support 0.07 --min-confidence 0.5 --itemsets");
  EXPECT_EQ(rules,
            "kind,antecedent,consequent,support,confidence,lift\n"
            "cause,<bread>,milk,0.07,1,7.142857142857143\n"
            "characteristic,milk,<bread>,0.07,0.5,7.142857142857143\n");
  EXPECT_THAT(read("r/itemsets.csv"),
              AllOf(HasSubstr("tea,85,0.85\n"), HasSubstr("<bread>|milk,7,0.07\n")));
  EXPECT_THAT(read("r/report.html"), AllOf(HasSubstr("&lt;bread&gt;"), Not(HasSubstr("<bread>"))));
  EXPECT_THAT(read("r/figures/rules_after_pruning.csv"), HasSubstr(",7.142857142857143,1,2\n"));

  mine(milk + "--min-support 0.15");
  EXPECT_EQ(summary["rules"]["kept"], 0);
  EXPECT_THAT(warnings, HasSubstr("'milk' is in 14% of the baskets, so no rule"));
}

TEST_F(RulesCommand, BasketsMayBeSavedByASpreadsheet) {
  for (const char* saved : {"milk,\"a\nb\"\ntea\n", "milk;\"a\nb\"\ntea\n", "milk\tab\ntea\n"}) {
    folder.write("b.txt", saved);
    mine("b.txt --format transactions --keyword milk");
    EXPECT_EQ(summary["transactions"], 2) << saved;
    EXPECT_EQ(summary["items"], 3) << saved;
  }
}

TEST_F(RulesCommand, BadQuestionsAreRefusedWithAdvice) {
  write_baskets();
  const std::string baskets = "rules b.txt --format transactions ";
  expect_refusal(baskets + "--keyword mikl",
                 "did you mean 'milk'?\n  The items are: 'tea', 'milk'");
  expect_refusal(baskets + "--keyword milk --bins 3", "--bins does not apply to baskets");
  expect_refusal(baskets + "--keyword milk --limit 3",
                 "more than 3 frequent itemsets; raise --min-support");
  expect_refusal("rules missing.txt --format transactions --keyword milk", "missing.txt");
}

TEST_F(RulesCommand, RecoversTheIdleJobsPlantedInPaiTables) {
  write_pai();
  mine("pai --keyword 'idle GPU'");
  EXPECT_EQ(summary["transactions"], 400);
  EXPECT_EQ(summary["left_out"], 40);
  EXPECT_THAT(rules, AllOf(HasSubstr("\ncause,Freq User,SM Util = 0%,0.25,1,4\n"),
                           HasSubstr("\ncause,GPU Type = None,SM Util = 0%,0.25,1,4\n"),
                           HasSubstr("\ncause,GMem Used = 0GB,SM Util = 0%,0.125,1,4\n"),
                           Not(HasSubstr("\ncause,Freq User|GPU Type = None,SM Util = 0%,")),
                           Not(HasSubstr("Tensorflow"))));
  EXPECT_THAT(text, AllOf(HasSubstr("CPU Request   Std 6 cores; Bin1 [7.01, 8.01) cores"),
                          HasSubstr("Tensorflow")));
  EXPECT_THAT(items, HasSubstr("\nCPU Util = Bin2,CPU Util,100,0.25,0,"));

  mine("pai --keyword sm_util=0% --no-prune --at-submission --all-jobs");
  EXPECT_EQ(summary["transactions"], 440);
  EXPECT_THAT(rules, AllOf(HasSubstr("\ncause,CPU Request = Std|Freq User,SM Util = 0%,"),
                           Not(HasSubstr("GMem")), Not(HasSubstr("GPU Type"))));
}

TEST_F(RulesCommand, RecoversTheFailuresPlantedInPaiTables) {
  write_pai();
  mine("pai --keyword failed --without Tasks --with 'user name'");
  EXPECT_THAT(rules, AllOf(HasSubstr("\ncause,Model = NLP,Failed,0.1,1,10\n"),
                           Not(HasSubstr("Multiple Tasks"))));
  EXPECT_THAT(items, HasSubstr("\nUser Name = u0,User Name,110,"));
  mine("pai --keyword failed --family BERT=Encoders");
  EXPECT_THAT(rules, AllOf(HasSubstr("\ncause,Model = Encoders,Failed,0.05,1,10\n"),
                           HasSubstr("\ncause,Multiple Tasks,Failed,0.1,1,10\n")));
}

TEST_F(RulesCommand, SaysWhyAKeywordCannotBeExplained) {
  write_pai();
  expect_refusal("rules pai --keyword Faild", "did you mean");
  expect_refusal("rules pai", "'Runtime = Bin1', 'Runtime = Bin2'");
  expect_refusal("rules pai --keyword Completed", "raise --max-share");
  expect_refusal("rules pai --keyword killed", "no job has 'Killed'");
  std::filesystem::remove(folder.path() / "pai/pai_sensor_table.csv");
  expect_refusal("rules pai --keyword idle", "pai_sensor_table");
}

TEST_F(RulesCommand, SuperCloudHasPowerBandwidthAndNewUsers) {
  std::string log =
      "id_job,id_user,cpus_req,mem_req,state,time_submit,time_start,time_end,tres_alloc,tres_req\n";
  std::string dcgm =
      "id_job,avgsmutilization_pct,maxgpumemoryused_bytes,avgmemoryutilization_pct,powerusage_"
      "watts_avg,"
      "smutilization_pct_min,smutilization_pct_max,memoryutilization_pct_min,memoryutilization_pct_"
      "max\n";
  for (int job = 0; job < 100; ++job) {
    const bool is_idle = job % 4 == 0;
    const int submit = 1 + job * 20'000;
    log += fmt::format("{},{},1,1,{},{},{},{},1002=1,1002=1\n", job, job < 90 ? job % 5 : job,
                       job < 90 ? 3 : 4, submit, submit, submit + 60);
    const int load = is_idle ? 0 : job;
    dcgm += fmt::format("{0},{1},1e9,{1},{2},0,{1},0,{1}\n", job, load, 25 + load);
  }
  folder.write("sc/slurm-log.csv", log);
  folder.write("sc/dcgm.csv", dcgm);
  mine("sc --keyword idle");
  for (const char* feature : {"GPU Power", "GMem Util", "GMem Util Var", "SM Util Var"})
    EXPECT_THAT(rules,
                HasSubstr(fmt::format("\ncause,{} = Bin1,SM Util = 0%,0.25,1,4\n", feature)));
  mine("sc --keyword killed");
  EXPECT_THAT(rules, HasSubstr("\ncause,New User,Killed,0.1,1,10\n"));
}

TEST_F(RulesCommand, PhillyHasAttemptsGpuSizesAndTheLeastUse) {
  std::string log;
  std::string machines = "machineId, number of GPUs, single GPU mem\n";
  std::string use = "time,machineId,gpu0_util,gpu1_util\n";
  for (int job = 0; job < 20; ++job) {
    const bool fails = job < 5;
    const std::string attempt = fmt::format(
        R"({{"start_time": "2017-10-01 10:00:00", "end_time": "2017-10-01 11:00:00", "detail": [{{"ip": "m{}", "gpus": ["gpu0"{}]}}]}})",
        job, fails ? R"(, "gpu1")" : "");
    log += fmt::format(
        R"({}{{"jobid": "j{}", "status": "{}", "submitted_time": "2017-10-01 09:00:00", "attempts": [{}{}]}})",
        job == 0 ? '[' : ',', job, fails ? "Failed" : "Pass", attempt, fails ? ',' + attempt : "");
    machines += fmt::format("m{},2, {}GB\n", job, fails ? 24 : 12);
    use +=
        fmt::format("2017-10-01 03:10:00 PDT,m{0},{1},50,\n2017-10-01 03:11:00 PDT,m{0},50,50,\n",
                    job, fails ? 0 : 40);
  }
  folder.write("p/cluster_job_log", log + ']');
  folder.write("p/cluster_machine_list", machines);
  folder.write("p/cluster_gpu_util", use);
  mine("p --keyword failed --set workload.limit=20");
  for (const char* item : {"Multi-GPU", "Num Attempts > 1", "GPU 24GB Mem", "Min SM Util = 0%"})
    EXPECT_THAT(rules, HasSubstr(fmt::format("\ncause,{},Failed,0.25,1,4\n", item)));
}

TEST_F(RulesCommand, ARunTellsWhichJobsWaitLongest) {
  // A large job needs the whole node, and finds the small one before it still there.
  std::string trace = "job,submit,duration,gpus\n";
  for (int job = 0; job < 100; ++job)
    trace += fmt::format("j{},{},{},{}\n", job, job * 100, job % 10 == 8 ? 150 : 10,
                         job % 10 == 9 ? 8 : 1);
  folder.write("t.csv", trace);
  folder.write("s.yaml",
               "workload: {trace: t.csv}\ncluster: {pools: [{name: n, count: 1, gpus: 8}]}\n");
  ASSERT_EQ(berth("run s.yaml --out run --no-report").status, 0);
  std::filesystem::remove(folder.path() / "t.csv");
  mine("run");
  EXPECT_EQ(summary["bins"]["Queue = Bin4"]["from"], 50);
  EXPECT_THAT(rules, AllOf(HasSubstr("\ncause,Multi-GPU,Queue = Bin4,0.1,1,10\n"),
                           Not(HasSubstr("Blocked By"))));
  EXPECT_EQ(berth("rules run --out run").status, 2);
}

TEST_F(RulesCommand, ExplainsTheFailuresOfRealSlurmLogs) {
  SKIP_WITHOUT_REAL_DATA();
  mine(real_data("supercloud/derived/slurm-log-queueing-clean.csv").string() + " --keyword failed");
  EXPECT_THAT(rules, AllOf(HasSubstr("\ncause,Runtime = Bin4|Time Limit = Bin1,Failed,"),
                           HasSubstr("\ncause,Job Type = LLSUB:INTERACTIVE,Failed,")));
  mine(real_data("slurm-sacct/xdmod_phillips.log").string() + " --keyword failed");
  EXPECT_THAT(rules, HasSubstr("\ncause,Queue = Bin3,Failed,"));
}

}  // namespace
}  // namespace berth::testing
