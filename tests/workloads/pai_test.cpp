#include <string>

#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/support/files.hpp"
#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Pai100k, RequestsArePerInstanceWhereThereIsACount) {
  const Trace trace =
      read_files({{"t.csv",
                   "job_id,num_inst,submit_time,num_cpu,num_gpu,gpu_type,duration,user\n"
                   "0,12.0,0,6.0,0.25,T4,70,ann\n1,1.0,3,2.5,,CPU,0,bob\n"}});
  EXPECT_EQ(trace.format, "pai-100k");
  EXPECT_THAT(lines_of(trace), ElementsAre("0  0 -..- 70 ann// @T4 | 12  6000 0 250",
                                           "1  3 -..- 0 bob// @ | 1  2500 0 0"));
  EXPECT_FALSE(trace.workload.jobs()[0].totals_only);
  EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"empty_request", 1}}));
}

TEST(Pai100k, RequestsAreTotalsInTheLayoutWithEstimates) {
  const Files files{{"t.csv",
                     "job_id,user,num_gpu,num_cpu,num_pod,duration,submit_time,group,gpu_type,"
                     "wait_time,group_dur\n7,ann,2.5,60.0,10,30,5,g,MISC,4.0,28.5\n"}};
  const Trace trace = read_files(files, {.estimate_column = "group_dur"});
  EXPECT_THAT(lines_of(trace), ElementsAre("7  5 9..39 30 ann/g/ @MISC | 1  60000 0 2500"));
  EXPECT_TRUE(trace.workload.jobs()[0].totals_only);
  EXPECT_EQ(trace.workload.jobs()[0].estimate, 28'500);
  EXPECT_THAT(input_error_of([&] { read_files(files, {.estimate_column = "grup_dur"}); }),
              HasSubstr("did you mean 'group_dur'?"));
}

constexpr const char* kJobs = "a,A,ann,Terminated,100.0,200.0\nb,B,,Terminated,50.0,90.0\n";
constexpr const char* kTasks =
    "a,ps,3.0,Terminated,101.0,199.0,400.0,1.953125,,\n"
    "b,tensorflow,1.0,Terminated,50.0,89.0,50.0,1.0,800.0,V100\n"
    "a,worker,2.0,Terminated,102.0,198.0,600.0,29.296875,25.0,T4\n";

Files pair_of_tables() { return {{"pai_job_table.csv", kJobs}, {"pai_task_table.csv", kTasks}}; }

TEST(Pai, JobAndTaskTablesSuffice) {
  const Trace trace = read_files(pair_of_tables());
  EXPECT_EQ(trace.format, "pai");
  EXPECT_EQ(trace.origin, 8 * kHour);
  EXPECT_THAT(
      lines_of(trace),
      ElementsAre("a Terminated 100 101..199 98 ann// worker@T4 | 3 ps 4000 2000 0 | 2 worker 6000 "
                  "30000 250",
                  "b Terminated 50 50..89 39 // tensorflow@V100 | 1 tensorflow 500 1024 8000"));
  EXPECT_THAT(trace.usage, ElementsAre());
}

TEST(Pai, TheOtherTablesAddTimesTagsAndUsage) {
  Files files = pair_of_tables();
  files["pai_instance_table.csv"] =
      "a,worker,i,w,A,Failed,120.0,,m\nx,ps,i,w,X,Waiting,,,\na,ps,j,w,A,Terminated,110.0,190.0,m\n"
      "a,worker,i,w,A,Interrupted,0.0,195.0,m\n";
  files["pai_group_tag_table.csv"] = "B,bob,,h,\nA,,T4,g,bert\nA,,P100,g,\nX,,,g,\n";
  files["pai_sensor_table.csv"] =
      "a,worker,w,A,m,/dev/nvidia0,150.0,10.0,1.0,2.0,3.0,4.0,,,,\n"
      "x,worker,w,X,m,/dev/nvidia0,1.0,1.0,1.0,1.0,1.0,1.0,,,,\n"
      "a,worker,w,A,m,/dev/nvidia1,,20.0,3.0,4.0,5.0,6.0,1.0,1.0,1.0,1.0\n";
  const Trace without_usage = read_files(files);
  EXPECT_THAT(without_usage.usage, ElementsAre());
  EXPECT_EQ(without_usage.audit.rows_read, 13);
  const Trace trace = read_files(files, {.with_usage = true});
  EXPECT_EQ(lines_of(trace), lines_of(without_usage));
  EXPECT_THAT(lines_of(trace),
              ElementsAre("a Terminated 100 110..195 85 ann/g/bert worker@T4 | 3 ps 4000 2000 0 | "
                          "2 worker 6000 30000 250T4",
                          "b Terminated 50 50..89 39 bob/h/ tensorflow@V100 | 1 tensorflow 500 "
                          "1024 8000"));
  ASSERT_EQ(trace.usage.size(), 2);
  const auto& [gpu, gpu_memory, peak_gpu_memory, cores, memory, peak_memory, host_cpu, by_task] =
      trace.usage[0];
  EXPECT_THAT((std::vector{gpu, gpu_memory, peak_gpu_memory, cores, memory, peak_memory}),
              ElementsAre(15, 4, 5, 1.5, 2, 3));
  EXPECT_EQ(trace.usage[1].gpu_percent, std::nullopt);
  EXPECT_EQ(trace.audit.rows_read, 16);
  EXPECT_EQ(
      trace.audit.repaired,
      (Audit::ByCause{{"empty_measure", 1}, {"empty_plan_gpu", 1}, {"job_without_instances", 1}}));
  EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"group_tag_without_job", 1},
                                                  {"instance_without_job", 1},
                                                  {"repeated_group_tag", 1},
                                                  {"sensor_row_without_job", 1}}));
}

TEST(Pai, EveryQuirkIsAudited) {
  const Files files{{"pai_job_table.csv",
                     "a,A,u,Running,10,30\nb,B,u,Running,10,\nc,C,u,Waiting,,\nd,D,u,Failed,10,0\n"
                     "e,E,u,Terminated,0,40\nf,F,u,Failed,10,20\na,A,u,Failed,1,2\n"},
                    {"pai_task_table.csv",
                     "a,w,,Running,11,,,,,CPU\nb,w,1,Terminated,11,15,100,1,0,\n"
                     "c,w,1,Waiting,,,100,1,0,\nd,w,1,Failed,11,,100,1,0,\n"
                     "e,w,1,Terminated,12,40,100,1,0,\nf,w,0,Failed,11,20,100,1,0,\n"
                     "x,w,1,Failed,11,20,100,1,0,\n"},
                    {"pai_group_tag_table.csv", "A,u,,,\n"}};
  const Trace replayed = read_files(files);
  EXPECT_THAT(lines_of(replayed),
              ElementsAre("a Running 10 11..30 19 u// w@ | 1 w 0 0 0",
                          "e Terminated 12 12..40 28 u// w@ | 1 w 1000 1024 0"));
  EXPECT_EQ(replayed.audit.repaired, (Audit::ByCause{{"empty_inst_num", 1},
                                                     {"empty_plan_cpu", 1},
                                                     {"empty_plan_gpu", 1},
                                                     {"empty_plan_mem", 1},
                                                     {"job_without_group_tag", 1},
                                                     {"no_submission_time", 1},
                                                     {"running_with_end", 1}}));
  EXPECT_EQ(replayed.audit.left_out, (Audit::ByCause{{"job_without_tasks", 1},
                                                     {"no_end_time", 1},
                                                     {"no_times", 1},
                                                     {"repeated_job", 1},
                                                     {"running_without_end", 1},
                                                     {"task_without_job", 1},
                                                     {"zero_inst_num", 1}}));

  const Trace analysed = read_files(files, {.purpose = Purpose::analysis});
  EXPECT_THAT(lines_of(analysed),
              ElementsAre(HasSubstr("a Running"), HasSubstr("b Running 10 11..- - "),
                          HasSubstr("c Waiting - -..- - "), HasSubstr("d Failed 10 11..- - "),
                          HasSubstr("e Terminated")));
  for (const Job& job : analysed.workload.jobs())
    EXPECT_EQ(job.recorded.end_is_lost, !job.duration) << job.name;
}

TEST(Pai, InstancesAloneGiveJobsWithoutRequests) {
  const Files files{{"pai_instance_table.csv",
                     "a,ps,i,w,A,Terminated,12,30,m\na,worker,i,w,A,Failed,10,,m\n"
                     "b,worker,i,,B,Waiting,,,\na,worker,i,w,A,Terminated,14,31,m\n"
                     "a,worker,j,w,A,Terminated,11,29,m\n"}};
  const Trace trace = read_files(files, {.purpose = Purpose::analysis});
  EXPECT_THAT(lines_of(trace),
              ElementsAre("a Terminated 10 10..31 21 // worker@ | 1 ps 0 0 0 | 2 worker 0 0 0",
                          "b Waiting - -..- - // worker@ | 1 worker 0 0 0"));
  EXPECT_EQ(trace.audit.repaired, (Audit::ByCause{{"no_times", 1}, {"repeated_instance", 1}}));
  EXPECT_THAT(input_error_of([&] { read_files(files); }),
              HasSubstr("requests are in the task table"));
}

TEST(Pai, TablesAreFoundHoweverTheyArePacked) {
  const auto tar_gz = [](const NamedFiles& files) {
    return compressed("gzip", archived("pax", files));
  };
  const std::string job_archive = tar_gz({{"pai_job_table.csv", kJobs}});
  const std::string task_archive = tar_gz({{"pai_task_table.csv", kTasks}});
  struct Case {
    const char* name;
    Files files;
    const char* path = "";
  };
  const std::vector<Case> cases{
      {"the job table finds the task table", pair_of_tables(), "pai_job_table.csv"},
      {"published archives",
       {{"pai_job_table.tar.gz", job_archive}, {"pai_task_table.tar.gz", task_archive}},
       "pai_task_table.tar.gz"},
      {"an archive beside its content",
       {{"pai_job_table.tar.gz", job_archive},
        {"pai_job_table.csv", kJobs},
        {"pai_task_table/pai_task_table.csv", kTasks}}},
      {"one archive",
       {{"all.zip",
         archived("zip", {{"d/pai_task_table.csv", kTasks}, {"d/pai_job_table.csv", kJobs}})}},
       "all.zip"},
      {"an inline header under another name",
       {{"x.csv", std::string("job_name,inst_id,user,status,start_time,end_time\n") + kJobs},
        {"pai_task_table.csv", kTasks}}},
      {"a header file with another order",
       {{"pai_job_table.header", "user,job_name,inst_id,status,start_time,end_time\n"},
        {"pai_job_table.csv", "ann,a,A,Terminated,100,200\n,b,B,Terminated,50,90\n"},
        {"pai_task_table.csv", kTasks}}},
      {"other tables further down",
       {{"pai_job_table.csv", kJobs},
        {"pai_task_table.csv", kTasks},
        {"old/pai_job_table.csv", "z,Z,u,Failed,1,2\n"}}}};
  const std::vector<std::string> expected = lines_of(read_files(pair_of_tables()));
  for (const auto& [name, files, path] : cases)
    EXPECT_EQ(lines_of(read_files(files, {path})), expected) << name;
}

TEST(Pai, SaysWhatIsWrong) {
  const std::string jobs = "pai_job_table.csv";
  const std::string tasks = "pai_task_table.csv";
  const std::vector<std::pair<Files, const char*>> cases{
      {{{"t.csv", "job_id,submit_time,duration,num_cpu,num_gpu,gpu_type\nTotal,1,1,1,1,\n"}},
       "remove the row of totals"},
      {{{jobs, kJobs}}, "has no pai_task_table; give a folder"},
      {{{"pai_machine_spec.csv", "m,T4,96,512,2\n"}}, "pai_machine_spec lists machines"},
      {{{jobs, kJobs}, {tasks, "version https://git-lfs\noid sha256:0\n"}}, "Git LFS pointer"},
      {{{jobs, kJobs}, {"pai_task_table.tar.gz.partab", "\1\2\3"}},
       "cat pai_task_table.tar.gz.part*"},
      {{{jobs, "z,Z,u,Failed,1,2\n"}, {tasks, kTasks}}, "no task belongs to a job of"},
      {{{"a/" + jobs, kJobs}, {"b/" + jobs, "z,Z,u,Failed,1,2\n"}}, "different versions"},
      {{{jobs, kJobs}, {tasks, "a,w,1,Failed,1,2,-5,1,1,\n"}},
       "pai_task_table.csv:1: column 'plan_cpu': found '-5', expected a number of percent of a"}};
  for (const auto& wrong : cases)
    EXPECT_THAT(input_error_of([&] { read_files(wrong.first); }), HasSubstr(wrong.second));
}

TEST(Pai, RealInstanceRowsGiveThePublishedCounts) {
  SKIP_WITHOUT_REAL_DATA();
  for (const char* path : {"pai-v2020", "pai-v2020/pai_instance_table.tail.csv.gz"}) {
    const Trace trace = read_trace({.path = real_data(path), .purpose = Purpose::analysis});
    EXPECT_EQ(trace.audit.rows_read, 27'587);
    EXPECT_EQ(trace.workload.jobs().size(), 5164);
    EXPECT_EQ(trace.audit.repaired.at("repeated_instance"), 1590);
    EXPECT_THAT(trace.audit.left_out, ElementsAre());
  }
  const Trace example =
      read_trace({.path = real_data("pai-v2020/doc-examples/pai_instance_table.csv"),
                  .purpose = Purpose::analysis});
  EXPECT_EQ(example.workload.jobs()[0].duration, 2553 * kSecond);
  EXPECT_THAT(input_error_of([] { read_trace({real_data("pai-v2020/doc-examples")}); }),
              HasSubstr("no task belongs to a job of"));
}

}  // namespace
}  // namespace berth
