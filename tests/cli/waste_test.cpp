// `berth waste` on tables with planted figures.
#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/summary_program.hpp"
#include "tests/support/dlrm_text.hpp"

namespace berth::testing {
namespace {

using ::testing::HasSubstr;

std::string sensor(std::string_view job, std::string_view task, std::string_view util,
                   std::string_view memory, std::string_view machine = "m1") {
  return fmt::format("{0},{1},w,id_{0},{2},/dev/nvidia0,100.0,{3},1.0,2.0,{4},30.0,,,,\n", job,
                     task, machine, util, memory);
}

// Only the first two tasks have a duration: one hour and two.
const std::string tasks =
    "a,worker,4.0,Terminated,100.0,3700.0,600.0,29.3,50.0,T4\n"
    "b,worker,3.0,Terminated,100.0,7300.0,600.0,29.3,200.0,V100\n"
    "b,worker,3.0,Terminated,100.0,9999.0,600.0,29.3,25.0,T4\n"
    "b,ps,1.0,Terminated,0.0,7300.0,600.0,29.3,,\n"
    "c,worker,1.0,Running,100.0,,600.0,29.3,100.0,T4\n"
    "d,worker,1.0,Failed,500.0,500.0,600.0,29.3,10.0,T4\n";

const std::string sensors = sensor("a", "worker", "0.0", "2") + sensor("b", "worker", "80", "10") +
                            sensor("a", "worker", "0.001", "0") +
                            sensor("a", "worker", "5.0", "4") + sensor("a", "worker", "50", "8") +
                            sensor("b", "worker", "250", "20") + sensor("b", "worker", "", "7") +
                            sensor("b", "ps", "4.999", "", "m2") +
                            sensor("c", "worker", "30", "10") + sensor("d", "worker", "10", "10") +
                            sensor("lost", "worker", "70", "10", "m9");

class Waste : public SummaryProgram {
 protected:
  void measure(const std::string& arguments) { summarize("waste " + arguments); }

  void expect(const std::string& pointer, double value) const {
    EXPECT_NEAR(number(pointer), value, 1e-9) << pointer;
  }
  std::vector<int> bucket_counts() const {
    std::vector<int> counts(at("/buckets").size());
    for (std::size_t bucket = 0; bucket < counts.size(); ++bucket)
      counts[bucket] = at("/buckets")[bucket]["instances"];
    return counts;
  }

  void write_pai() const {
    folder.write("pai/pai_task_table.csv", tasks);
    folder.write("pai/pai_sensor_table.csv", sensors);
  }
};

TEST_F(Waste, RecoversTheFiguresPlantedInPaiTables) {
  write_pai();
  folder.write("pai/pai_machine_spec.csv", "m1,T4,96,512,2\nm2,P100,64,512,8\nm3,CPU,96,512,0\n");
  measure("pai --price 2");
  expect("/instances", 11);
  expect("/util/instances", 10);
  expect("/util/mean", 50);
  expect("/util/median", 20);
  EXPECT_EQ(bucket_counts(), (std::vector{1, 2, 1, 1, 1, 2, 2}));
  // Task a wastes 2 + 0 + 3.8 + 4 of 14 GiB for an hour, and b 2 + 0 of 30 for two.
  expect("/memory_time_wasted", (9.8 + 2 * 2) / (14 + 2 * 30));
  expect("/memory/timed_instances", 6);
  expect("/buckets/5/memory_held", 18);
  expect("/buckets/5/memory_wasted", 7);
  expect("/buckets/5/share_of_waste", 7 / 30.8);
  expect("/buckets/5/share_of_time_waste", 4 / 13.8);
  // 50 of 50, 250 of 200 and 10 of 10 are not below the request.
  expect("/over_requested", 5.0 / 8);
  expect("/requests/median_gap", (45 + 49.999) / 2);
  expect("/gpu_types/V100/instances", 3);
  expect("/gpu_types/V100/mean_util", 165);
  expect("/gpu_types/T4/mean_requested", 310.0 / 6);
  expect("/gpu_types/P100/instances", 1);
  expect("/gpu_types/unknown/instances", 1);
  expect("/cost/idle", 2 * (1.44999 + 2.4));
  // Task a asks for half a GPU for 4 times an hour, and b for two, twice for two hours.
  expect("/cost/fleet_idle_per_year", 10 * 8760 * 2 * (1.44999 + 2.4) / (2 + 8));
  EXPECT_EQ(at("/audit/left_out"), nlohmann::json({{"repeated_task", 1}}));
  expect("/audit/repaired/sensor_row_without_task", 1);
  EXPECT_THAT(warnings, HasSubstr("pai_sensor_table.csv:7: repaired 1 row (empty_gpu_wrk_util)"));
  EXPECT_FALSE(summary.contains("published"));
}

TEST_F(Waste, RanksUsersAndGroupsWithOrWithoutTheJobTable) {
  write_pai();
  folder.write("pai/pai_group_tag_table.csv", "id_a,ann,,nightly,\nid_b,<b>,,tuning,bert\n");
  measure("pai");
  EXPECT_EQ(at("/users/0/name"), "<b>");
  EXPECT_EQ(at("/groups/1/name"), "nightly");
  expect("/groups/0/idle_gpu_hours", 2.4);

  folder.write(
      "pai/pai_job_table.csv",
      "a,id_a,<c>,Terminated,1.0,2.0\nb,id_b,<c>,Terminated,1.0,2.0\nc,id_c,dee,Running,1.0,\n");
  measure("pai --top 1 --jobs 1");
  EXPECT_EQ(at("/users").size(), 1);
  expect("/users/0/idle_cost", 3 * (1.44999 + 2.4));
  EXPECT_THAT(read("r/report.html"), HasSubstr("&lt;c&gt;"));
  EXPECT_THAT(read("r/figures/utilisation.csv"), HasSubstr("80%+,,20"));

  const Outcome again = berth("waste pai --top 1 --out two");
  EXPECT_THAT(again.out, HasSubstr("mean 50.0%, median 20.0%"));
  EXPECT_THAT(again.out, HasSubstr("user (1 of 2)"));
  EXPECT_EQ(files_in("two"), files_in("r"));
}

TEST_F(Waste, ReadsTheTablesHoweverTheyAreGiven) {
  write_pai();
  measure("pai");
  const nlohmann::json expected = summary;
  measure("pai/pai_sensor_table.csv");
  EXPECT_EQ(summary, expected);

  const std::string pack =
      "mkdir packed && for t in task sensor; do tar -C pai -czf packed/pai_${t}_table.tar.gz "
      "pai_${t}_table.csv; done &&";
  EXPECT_EQ(nlohmann::json::parse(berth("waste packed --json", pack).out), expected);

  folder.write("few/pai_sensor_table.csv",
               "gpu_wrk_util,avg_gpu_wrk_mem,task_name,job_name\n25,4,worker,a\n");
  measure("few");
  expect("/memory/wasted", 3);
  EXPECT_TRUE(at("/memory_time_wasted").is_null());
  EXPECT_TRUE(at("/over_requested").is_null());
  EXPECT_TRUE(at("/cost/fleet_idle_per_year").is_null());
  EXPECT_THAT(warnings, HasSubstr("found no pai_task_table"));

  folder.write("few/pai_sensor_table.csv", read("few/pai_sensor_table.csv") + "25,4,,Total\n");
  EXPECT_THAT(berth("waste few").err, HasSubstr(".csv:3: column 'job_name': found 'Total'"));
}

TEST_F(Waste, TakesEachInstanceOfAPlainTable) {
  folder.write("jobs.csv",
               "job,submit,duration,role,instances,gpu,gpu_util,gpu_memory_used,user,gpu_model\n"
               "a,0,3600,worker,3,1,10,10,ann,T4\n"
               "a,,,judge,1,0.333,33.3,6,,\n"
               "a,,,ps,2,0,0,0,,\n"
               "b,0,7200,worker,2,2,150,20,bob,A100\n"
               "c,0,60,worker,1,1,,,bob,A100\n");
  measure("jobs.csv");
  expect("/instances", 6);
  expect("/util/median", (10 + 33.3) / 2);
  EXPECT_EQ(bucket_counts(), (std::vector{0, 0, 0, 3, 1, 0, 2}));
  expect("/over_requested", 5.0 / 6);
  // The instances of b keep 1.5 of their 2 GPUs busy.
  expect("/memory_time_wasted", (27 + 6 * 0.667 + 80 * 0.25) / (36 + 80));
  expect("/users/0/idle_gpu_hours", 2.7);
  expect("/gpu_types/A100/idle_gpu_hours", 2);
  expect("/audit/left_out/instance_without_usage", 1);

  measure("jobs.csv --set workload.filter.users=bob");
  expect("/util/mean", 150);
}

TEST_F(Waste, OfAYearWeighsGpusAndTime) {
  const std::string header = "job,user,submit,duration,gpu,gpu_util\n";
  folder.write("idle.csv", header + "big,a,0,36000,8,200\n");
  measure("idle.csv --gpus 8");
  expect("/requests/idle_share", 0.75);
  expect("/cost/fleet_idle_per_year", 157'680);
  EXPECT_THAT(text, HasSubstr("8 GPUs wastes 157,680 a year"));
  EXPECT_THAT(read("r/report.html"), HasSubstr("8 GPUs wastes 157,680 a year"));

  std::string busy = header + "big,a,0,360000,8,800\n";
  for (int job = 0; job < 8; ++job) busy += fmt::format("t{},b,0,10,1,0\n", job);
  folder.write("busy.csv", busy);
  measure("busy.csv --gpus 8");
  expect("/cost/fleet_idle_per_year", 8 * 8760 * 3 * 80.0 / (8 * 360'000 + 80));
  expect("/users/0/idle_share", 1);
}

TEST_F(Waste, CountsWhatOutlivesTheTraceUpToItsEnd) {
  folder.write("services.csv",
               "job,submit,deletion,gpu,gpu_util\nidle,0,,1,0\nbusy,0,3600,1,100\n");
  measure("services.csv");
  expect("/requests/idle_share", 0.5);
  folder.write("jobs.csv",
               "job,submit,start,end,status,gpu,gpu_util\n"
               "idle,0,3600,,RUNNING,1,0\nlost,0,0,,FAILED,1,0\nbusy,0,0,7200,COMPLETED,1,100\n");
  measure("jobs.csv");
  expect("/requests/idle_gpu_hours", 1);
}

TEST_F(Waste, TakesEachRowOfDcgm) {
  folder.write("mit/dcgm.csv",
               "gpu_id,avgsmutilization_pct,maxgpumemoryused_bytes,totalexecutiontime_sec,id_job\n"
               "0,0,1073741824,1,7\n1,50,2147483648,1,7\n0,100,4294967296,3600,8\n");
  measure("mit/dcgm.csv");
  expect("/memory_time_wasted", 2.0 / (3 + 4 * 3600));

  folder.write("mit/slurm-log.csv",
               "id_job,id_user,cpus_req,mem_req,state,time_submit,time_start,time_end,tres_alloc,"
               "tres_req\n7,42,1,1,3,10,100,7300,\"1=4,2=100,1002=2\",\n");
  measure("mit");
  EXPECT_EQ(bucket_counts(), (std::vector{1, 0, 0, 0, 0, 1, 1}));
  expect("/memory_time_wasted", 4.0 / (6 + 4));
  expect("/over_requested", 2.0 / 3);
  expect("/gpu_types/Volta/idle_gpu_hours", 3);
  EXPECT_EQ(at("/users/0/name"), "42");
  EXPECT_EQ(at("/memory/basis"), "peak");
  expect("/audit/rows_read", 4);
  expect_refusal("waste mit/slurm-log.csv", "dcgm.csv");
}

TEST_F(Waste, AveragesAPhillyJobOverItsGpus) {
  folder.write("philly/cluster_job_log", R"([{"status": "Pass", "vc": "v1", "jobid": "j",
    "user": "u1", "submitted_time": "2017-10-07 08:00:00", "attempts": [{"start_time":
    "2017-10-07 08:00:00", "end_time": "2017-10-07 09:00:00", "detail": [{"ip": "m1", "gpus":
    ["gpu0", "gpu1"]}]}]}])");
  expect_refusal("waste philly", "cluster_gpu_util");
  folder.write("philly/cluster_gpu_util",
               "time,machineId,gpu0_util,gpu1_util,gpu2_util\n"
               "2017-10-07 01:10:00 PDT,m1,10,30,99,\n2017-10-07 01:11:00 PDT,m1,20,40,99,\n");
  measure("philly");
  expect("/util/mean", 25);
  expect("/requests/idle_gpu_hours", 1.5);
  EXPECT_EQ(at("/groups/0/name"), "v1");
  EXPECT_TRUE(at("/memory_time_wasted").is_null());
}

TEST_F(Waste, NamesWhatIsMissingOrWrong) {
  folder.write("pai/pai_task_table.csv", tasks);
  expect_refusal("waste pai", "pai_sensor_table");
  folder.write("pai/pai_sensor_table.csv", sensor("a", "worker", "-1", "2"));
  expect_refusal("waste pai", "pai_sensor_table.csv:1: column 'gpu_wrk_util': found '-1'");
  folder.write("jobs.csv", "submit,duration,gpu\n0,10,1\n");
  expect_refusal("waste jobs.csv", "column gpu_util");
  folder.write("dlrm.csv", dlrm_header + "i,HN,app,1,1,0,1,1,-1,0,0,9\n");
  expect_refusal("waste dlrm.csv", "the format 'dlrm' has no column for it");
  expect_refusal("waste jobs.csv --price cheap", "--price: found 'cheap'");
}

}  // namespace
}  // namespace berth::testing
