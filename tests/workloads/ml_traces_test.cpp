#include <algorithm>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/io/archives.hpp"
#include "tests/support/files.hpp"
#include "tests/workloads/describe.hpp"
#include "tests/workloads/reading.hpp"
#include "workloads/trace.hpp"

namespace berth {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Lines = std::vector<std::string>;

// All that is set in a job, with times in seconds and each task as COUNTx(CPU MEMORY GPU).
std::string described(const Trace& trace, JobId id) {
  const Workload& workload = trace.workload;
  const Job& job = workload.jobs()[id];
  std::string text = fmt::format("{} @{}", job.name, to_seconds(job.submit));
  const auto time = [&](const char* label, std::optional<Time> value) {
    if (value) text += fmt::format(" {}={}", label, to_seconds(*value));
  };
  const auto name = [&](const char* label, const NameTable& names, NameId value) {
    if (value != kNoName) text += fmt::format(" {}={}", label, names[value]);
  };
  const auto figure = [&](const char* label, std::optional<float> value) {
    if (value) text += fmt::format(" {}={}", label, *value);
  };
  for (const Task& task : workload.tasks(job)) {
    const Shape& shape = workload.shapes()[task.shape];
    text += fmt::format(" {}({} {} {})", job.totals_only ? "" : fmt::format("{}x", task.count),
                        shape.request.cpu, shape.request.memory, shape.request.gpu);
    name("on", workload.selectors, shape.gpu_models);
  }
  time("for", job.duration);
  time("until", job.deletion);
  time("limit", job.time_limit);
  time("estimate", job.estimate);
  time("start", job.recorded.start);
  time("end", job.recorded.end);
  name("status", workload.statuses, job.recorded.status);
  name("model", workload.selectors, job.recorded.gpu_model);
  name("role", workload.roles, job.role);
  name("user", workload.users, job.user);
  name("group", workload.groups, job.group);
  name("team", workload.teams, job.team);
  if (job.priority != 0) text += fmt::format(" priority={}", job.priority);
  const Usage usage = trace.usage.empty() ? Usage() : trace.usage[id];
  figure("gpu%", usage.gpu_percent);
  figure("gpu_peak", usage.peak_gpu_memory_gib);
  figure("cpu%", usage.host_cpu_percent);
  figure("memory", usage.memory_gib);
  return text;
}

// The format, each job, and each cause of the audit.
Lines described(const Trace& trace) {
  Lines lines{trace.format};
  for (JobId id = 0; id < trace.workload.jobs().size(); ++id) lines.push_back(described(trace, id));
  for (const auto& [cause, rows] : trace.audit.repaired)
    lines.push_back(fmt::format("repaired {} {}", rows, cause));
  for (const auto& [cause, rows] : trace.audit.left_out)
    lines.push_back(fmt::format("left out {} {}", rows, cause));
  return lines;
}

Lines read_text(const std::string& text, const TraceSource& source = {}) {
  return described(read_files({{"t", text}}, source));
}

constexpr const char* kPollux =
    "timestamp,duration,num_gpus,gpu_time,cluster\n"
    "2017-11-05 01:30:00,60.0,16,960.0,1234e5\n"
    "2017-11-05 01:10:00,5.0,1,5.0,001122\n"
    "2017-11-05 01:10:00,5.0,1,5.0,001122\n";

TEST(PhillyPollux, RowsAreNumberedAndKeepTheirOrder) {
  EXPECT_THAT(read_text(kPollux, {.estimate_column = "gpu_time"}),
              ElementsAre("philly-pollux", "0 @1200 (0 0 16000) for=60 estimate=960 team=1234e5",
                          "1 @0 (0 0 1000) for=5 estimate=5 team=001122",
                          "2 @0 (0 0 1000) for=5 estimate=5 team=001122"));
}

std::string pods(const std::string& rows) {
  return "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,pod_phase,creation_time,"
         "deletion_time,scheduled_time\n" +
         rows;
}

TEST(Openb, NoPodIsLeftOut) {
  EXPECT_THAT(
      read_text(
          pods("a,1500,64,1,250,T4|V100,LS,Failed,10,50,20\nb,1000,0,8,1000,,BE,Pending,5,90,\n"
               "c,1000,1,0,0,,,,1,2,3\nd,1000,1,2,500,,,,30,,40\n")),
      ElementsAre("openb",
                  "a @10 1x(1500 64 250) on=T4|V100 for=30 start=20 end=50 status=Failed role=LS",
                  "b @5 1x(1000 0 8000) until=90 end=90 status=Pending role=BE",
                  "c @1 1x(1000 1 0) until=2 end=2", "d @30 1x(1000 1 2000) for=50 start=40",
                  "repaired 1 never_scheduled", "repaired 1 scheduled_after_deletion",
                  "repaired 1 shares_of_several_gpus", "repaired 1 still_running"));
}

TEST(Openb, PodsWithoutTimesLiveForEver) {
  const Trace trace =
      read_files({{"t", "name,cpu_milli,memory_mib,num_gpu,gpu_milli\na,1,2,2,1000\nb,3,4,0,0\n"}});
  EXPECT_THAT(described(trace), ElementsAre("openb", "a @0 1x(1 2 2000)", "b @0 1x(3 4 0)"));
  EXPECT_THAT(trace.warnings, ElementsAre(HasSubstr("the file has no times")));
}

// 20:00 UTC is 13:00 PDT and 12:00 PST.
constexpr const char* kPhillyLog = R"([
{"jobid": "twice", "status": "Pass", "vc": "1234e5", "user": "007007",
 "submitted_time": "2017-10-01 20:00:00", "attempts": [
  {"start_time": "2017-10-01 20:01:00", "end_time": "2017-10-01 20:02:00",
   "detail": [{"ip": "m1", "gpus": ["gpu0"]}, {"ip": "m2", "gpus": ["gpu1"]}]},
  {"start_time": "None", "end_time": "", "detail": []},
  {"start_time": "2017-10-01 20:03:00", "end_time": "2017-10-01 20:05:00",
   "detail": [{"ip": "m1", "gpus": ["gpu0", "gpu1"]}]}]},
{"jobid": "queued", "submitted_time": "2017-10-01 20:00:10", "attempts": []},
{"jobid": "running", "submitted_time": "2017-10-01 20:00:20", "attempts": [
  {"start_time": "2017-10-01 20:04:00", "end_time": null,
   "detail": [{"ip": "m1", "gpus": ["gpu3"]}]}]},
{"jobid": "nowhere", "submitted_time": "2017-10-01 20:00:30", "attempts": [
  {"start_time": "2017-10-01 20:00:40", "end_time": "2017-10-01 20:00:50", "detail": []}]}
])";

std::string philly_archive() {
  return compressed(
      "gzip",
      archived("pax", {{"trace-data/cluster_gpu_util",
                        "time,machineId,gpu0_util,gpu1_util,gpu2_util,gpu3_util\n"
                        "2017-10-01 13:04:00 PDT,m1,30.0,NA,99,80,\n"
                        "2017-10-01 13:01:00 PDT,m1,10.0,99,99,99,\n"
                        "2017-10-01 13:02:00 PDT,m1,99,99,99,99,\n"
                        "2017-10-01 13:03:00 PDT,m1,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,\n"
                        "2017-10-01 12:01:00 PST,m2,99,50,\n"
                        "2017-10-01 13:01:00 PDT,m9,99,99,\n"},
                       {"trace-data/cluster_job_log", kPhillyLog},
                       {"trace-data/cluster_cpu_util",
                        "2017-10-01 13:03:00 PDT,m1,20\n2017-10-01 13:04:00 PDT,m1,40\n"
                        "2017-10-01 13:05:00 PDT,m1,NA\n"},
                       {"trace-data/cluster_mem_util",
                        "time,machine_id,mem_total,mem_free\n2017-10-01 13:03:00 PDT,m1,0,0\n"
                        "2017-10-01 13:04:00 PDT,m1,10485760.0,4194304\n"}}));
}

TEST(Philly, ReplaySumsAttemptsAndReadsNoUtilisation) {
  const Trace trace = read_files({{"t.tar.gz", philly_archive()}}, {.path = "t.tar.gz"});
  EXPECT_EQ(trace.audit.rows_read, 4);
  EXPECT_THAT(
      described(trace),
      ElementsAre(
          "philly",
          "twice @0 (0 0 2000) for=180 start=60 end=300 status=Pass user=007007 team=1234e5",
          "running @20 (0 0 1000) for=60 start=240", "repaired 1 attempt_without_times",
          "repaired 1 still_running", "left out 1 never_started", "left out 1 no_request"));
}

TEST(Philly, AnalysisJoinsByMachineGpuAndMinute) {
  EXPECT_THAT(
      described(read_files({{"t.tar.gz", philly_archive()}},
                           {.path = "t.tar.gz", .purpose = Purpose::analysis})),
      ElementsAre("philly", ::testing::EndsWith("team=1234e5 gpu%=60 cpu%=30 memory=4"),
                  "queued @10 (0 0 0)", "running @20 (0 0 1000) start=240 gpu%=80 cpu%=40 memory=2",
                  "nowhere @30 (0 0 0) for=10 start=40 end=50", "repaired 1 attempt_without_times",
                  "repaired 1 no_request", "left out 1 too_many_readings"));
}

TEST(Philly, ARunningJobHasRunForTheSumOfItsAttempts) {
  const Trace trace = trace_of(R"([
{"jobid": "a", "num_gpus": 1, "submitted_time": "2017-10-01 20:00:00", "attempts": [
  {"start_time": "2017-10-01 20:01:00", "end_time": "2017-10-01 20:02:00"},
  {"start_time": "2017-10-01 20:08:00", "end_time": null}]},
{"jobid": "b", "num_gpus": 1, "submitted_time": "2017-10-01 20:00:00", "attempts": [
  {"start_time": "2017-10-01 20:09:00", "end_time": "2017-10-01 20:10:00"}]}])");
  EXPECT_THAT(lives_of(trace), ElementsAre("a at 0 for 180", "b at 0 for 60"));
}

std::string helios(const std::string& id) {
  return "job_id,user,vc,gpu_num,cpu_num,node_num,state,submit_time,start_time,end_time,duration,"
         "queue\n" +
         id +
         ",u1,vc1,16,4,2,TIMEOUT,2020-05-01 10:00:00,2020-05-01 10:00:07,2020-05-01 "
         "10:01:07,60,7\n";
}

TEST(Helios, APathIntoTheZipPicksACluster) {
  const Files zip{
      {"data.zip", archived("zip", {{"data/Earth/cluster_log.csv", helios("1")},
                                    {"data/Venus/cluster_gpu_number.csv", "date,vc1,total\n"},
                                    {"data/Venus/cluster_log.csv", helios("2")}})}};
  EXPECT_THAT(described(read_files(zip, {.path = "data.zip/data/Venus"})),
              ElementsAre("helios",
                          "2 @0 2x(2000 0 8000) for=60 start=7 end=67 status=TIMEOUT "
                          "user=u1 team=vc1"));
  EXPECT_THAT(input_error_of([&] { read_files(zip, {.path = "data.zip"}); }),
              HasSubstr("holds 2 traces; name one of them"));
}

TEST(Acme, RunTimeComesFromTimestampsAndMemoryIsPerPod) {
  EXPECT_THAT(
      read_text(
          "job_id,user,node_num,gpu_num,cpu_num,mem_per_pod_GB,type,state,submit_time,"
          "start_time,end_time,duration\n"
          "a,u,2,16,8,100,SFT,FAILED,2023-06-01 08:00:00+08:00,2023-06-01 00:00:10+00:00,"
          "2023-06-01 00:00:40+00:00,40\n"
          "b,u,1,0,1,,Eval,RUNNING,2023-06-01 00:00:05+00:00,2023-06-01 00:00:15+00:00,,\n"
          "c,u,1,0,1,1,Eval,CANCELLED,2023-06-01 00:00:05+00:00,,2023-06-01 00:00:09+00:00,4\n"),
      ElementsAre("acme",
                  "a @0 2x(4000 102400 8000) for=30 start=10 end=40 status=FAILED role=SFT user=u",
                  "b @5 1x(1000 0 0) for=25 start=15 status=RUNNING role=Eval user=u",
                  "repaired 1 still_running", "left out 1 never_started"));
}

constexpr const char* kLingjunJobs =
    "id,job_name,kind,model,status,reason,,,user_id,workspace_id,priority,"
    "job_max_running_time_minutes,gmt_job_submitted,gmt_job_running,gmt_job_stopped,"
    "gmt_job_finished\n"
    "1,a,PyTorchJob,gpt,Stopped,\"oh,\nno\",x,y,7,8,9,60,2023/7/20 9:00,2023/07/20 09:02,"
    "2023/7/20 9:30,\n"
    "2,b,,unknown,Failed,,,,,,,0,2023/7/20 9:05,2023/7/1 0:00,2023/7/20 9:50,2023/7/20 9:10\n"
    "3,c,,,Failed,,,,,,,,2023/7/20 9:05,2023/7/20 9:06,,2023/7/20 9:07\n";

constexpr const char* kLingjunWorkers = R"(job_name,worker_name,replica_type,gmt_pod_running,RES
a,a-master-0,master,,"{""cpu"":""500m"",""memory"":""1G""}"
a,a-worker-0,worker,,"{""cpu"":""4"",""memory"":""2Gi"",""nvidia.com/gpu"":""8""}"
a,a-worker-1,worker,,"{""cpu"":""4"",""memory"":""2Gi"",""nvidia.com/gpu"":""8""}"
a,a-worker-1,worker,,"{""cpu"":""4"",""memory"":""2Gi"",""nvidia.com/gpu"":""8""}"
b,b-master-0,master,2023/7/20 9:06,"{""nvidia.com/gpu"":1,""koordinator.sh/rdma"":""1""}"
c,c-master-0,master,,
z,z-master-0,master,,"{""cpu"":""1""}"
)";

TEST(Lingjun, WorkersMakeAGang) {
  EXPECT_THAT(
      described(read_files({{"job.csv", kLingjunJobs}, {"worker.csv", kLingjunWorkers}})),
      ElementsAre("lingjun",
                  "a @0 1x(500 954 0) 2x(4000 2048 8000) for=1680 limit=3600 start=120 end=1800 "
                  "status=Stopped role=PyTorchJob user=7 group=gpt team=8 priority=9",
                  "b @300 1x(0 0 1000) for=240 start=360 end=600 status=Failed",
                  "repaired 1 restarted_worker", "repaired 1 start_from_workers",
                  "left out 1 no_request", "left out 1 worker_without_job",
                  "left out 1 worker_without_request"));
}

std::string slurm_log(const std::string& rows) {
  return "id_user,cpus_req,mem_req,state,timelimit,time_submit,time_start,time_end,tres_alloc,"
         "tres_req,id_job\n" +
         rows;
}

TEST(SuperCloud, RequestsComeFromTheBestColumn) {
  EXPECT_THAT(
      read_text(slurm_log(
          "5.0,1,9.22337e+18,11,2,1600000000,1600000001,1600000003,"
          "\"1002=2,1=40,2=900,3=18446744073709551614,11=7\",\"1=1,2=9\",12345600000000.0\n"
          "5,3,9223372036854775908,6,4294967295,1600000000,1600000001,1600000002,,1001=1,2\n"
          "5,3,100,1024,,1600000000,1600000001,1600000002,\\N,4=2,3\n"
          "5,3,9.22337e+18,5,,1600000000,1600000001,1600000002,,,4\n"
          "5,1,1,4,,1600000000,0,1600000002,,1=1,5\n"
          "5,1,1,4,,1600000000,1600000002,1600000002,,1=1,6\n")),
      ElementsAre("supercloud",
                  "12345600000000 @0 (40000 900 2000) for=2 limit=120 start=1 end=3 "
                  "status=OUT_OF_MEMORY model=Volta user=5",
                  "2 @0 (3000 300 1000) for=1 start=1 end=2 status=TIMEOUT user=5",
                  "3 @0 1x(2000 100 0) 1x(1000 100 0) for=1 start=1 end=2 status=REQUEUED user=5",
                  "4 @0 (3000 0 0) for=1 start=1 end=2 status=FAILED user=5",
                  "repaired 1 memory_unknown", "left out 2 never_started"));
}

TEST(SuperCloud, OffsetsStayAndDcgmGoesToTheCompletedRun) {
  const Files files{
      {"scheduler_data.csv", slurm_log(",1,0,7,,10,11,12,1002=2,,9\n,1,0,3,,20,21,22,1002=2,,9\n"
                                       ",1,0,4,,20,-1,22,,,8\n")},
      {"dcgm.csv",
       "Node,avgsmutilization_pct,gpu_id,maxgpumemoryused_bytes,id_job\n"
       "n,20,0,1073741824,9\nn,50,1,2147483648,9\nn,1,0,1,77\n"}};
  EXPECT_TRUE(read_files(files).usage.empty());
  EXPECT_THAT(
      described(read_files(files, {.with_usage = true})),
      ElementsAre("supercloud",
                  "9 @10 (1000 0 2000) for=1 start=11 end=12 status=NODE_FAIL model=Volta",
                  "9#2 @20 (1000 0 2000) for=1 start=21 end=22 status=COMPLETED model=Volta "
                  "gpu%=70 gpu_peak=3",
                  "repaired 1 repeated_job_name", "left out 1 never_started",
                  "left out 1 usage_without_job"));
}

TEST(SuperCloud, EligibilityNodesAndSuspensions) {
  const Trace trace = read_files(
      {{"scheduler_data.csv",
        "id_job,id_user,cpus_req,mem_req,state,time_submit,time_eligible,time_start,time_end,"
        "time_suspended,tres_alloc,tres_req\n"
        "1,5,4,900,3,10,30,40,100,20,\"1=4,4=2,1002=4\",\"1=4,2=1800,4=2,1002=4\"\n"
        "2,5,1,9,3,10,10,10,20,-1,\"1=40,2=9,4=1,1002=2\",\"1=1,2=9,4=1,1002=1\"\n"
        "3,5,1,9,0,10,12,0,0,0,,\"1=1,2=9,4=1\"\n4,5,1,9,0,10,0,0,0,0,,\"1=1,2=9,4=1\"\n"},
       {"dcgm.csv", "id_job,avgsmutilization_pct\n1,20\n1,40\n"}},
      {.with_usage = true});
  EXPECT_THAT(lives_of(trace), ElementsAre("1 at 10 held 20 for 40", "2 at 10 for 10",
                                           "3 at 10 held 2 for about 40"));
  EXPECT_EQ(request_of(trace, 0), "2 x 2/0/2 apart");
  EXPECT_EQ(request_of(trace, 1), "1 x 40/9/2 alone");
  EXPECT_EQ(trace.usage[0].gpu_percent, 60);
  EXPECT_EQ(trace.audit.left_out, (Audit::ByCause{{"not_eligible", 1}}));
}

TEST(MlTraces, FaultsNameTheirCause) {
  struct Case {
    std::string text;
    const char* message;
    TraceSource source{};
  };
  const std::vector<Case> cases{
      {pods("a,1,1,1,1001,,,,1,2,1\n"), "t:2: column 'gpu_milli': found '1001'"},
      {pods("a,1,1,1,1000,,,,5,2,\n"), "column 'deletion_time': found '2', expected a time no"},
      {"name,cpu_milli,memory_mib,num_gpu,gpu_milli,creation_time\n", "no column 'scheduled_time'"},
      {slurm_log("1,1,1,3,,1,2,3,cpu,,1\n"), "t:2: column 'tres_alloc': found 'cpu', expected a"},
      {kLingjunJobs, "found no worker.csv"},
      {"[\n{\"jobid\": \"a\", \"attempts\": []}]", "t:2: column 'submitted_time': found nothing"},
      {kPhillyLog, "cannot take estimates from column 'x'", {.estimate_column = "x"}},
      {kPollux, "no column 'x'", {.estimate_column = "x"}},
  };
  for (const Case& one : cases)
    EXPECT_THAT(input_error_of([&] { read_text(one.text, one.source); }), HasSubstr(one.message));
}

TEST(MlTraces, RealFilesHaveTheirCounts) {
  SKIP_WITHOUT_REAL_DATA();
  struct Case {
    std::string file;
    const char* format;
    std::size_t jobs;
  };
  std::vector<Case> cases{
      {"philly/derived/pollux_philly.csv", "philly-pollux", 82'247},
      {"philly/derived/marwage_jobs.json", "philly", 3034},
      {"philly/doc-examples", "philly", 1},
      {"helios/Venus", "helios", 36},
      {"helios/doc-examples", "helios", 3},
      {"acme/doc-examples/trace_kalos.csv", "acme", 2},
      {"acme/doc-examples/trace_seren.csv", "acme", 2},
      {"supercloud/derived", "supercloud", 9628},
  };
  const std::vector<std::pair<const char*, std::size_t>> pod_lists{
      {"default", 8152},    {"cpu050", 7439},     {"cpu100", 7853},     {"cpu200", 8832},
      {"cpu250", 9420},     {"gpushare40", 8152}, {"gpushare60", 8152}, {"gpushare80", 8152},
      {"gpuspec10", 8152},  {"gpuspec20", 8152},  {"gpuspec25", 8152},  {"gpuspec33", 8152},
      {"multigpu20", 8324}, {"multigpu30", 8508}, {"multigpu40", 8746}, {"multigpu50", 9061},
      {"gpushare100", 8152}};
  for (const auto& [name, count] : pod_lists)
    cases.push_back({fmt::format("openb-v2023/openb_pod_list_{}.csv", name), "openb", count});
  for (const Case& one : cases) {
    for (const Purpose purpose : {Purpose::replay, Purpose::analysis}) {
      const Trace trace = read_trace({.path = real_data(one.file), .purpose = purpose});
      EXPECT_EQ(trace.format, one.format) << one.file;
      EXPECT_EQ(trace.workload.jobs().size(), one.jobs) << one.file;
      EXPECT_THAT(trace.audit.left_out, ElementsAre()) << one.file;
    }
  }
}

TEST(MlTraces, RealFilesHaveTheirFigures) {
  SKIP_WITHOUT_REAL_DATA();
  const Workload pollux = read_trace({real_data("philly/derived/pollux_philly.csv")}).workload;
  EXPECT_EQ(pollux.teams.size(), 1 + 15);
  EXPECT_EQ(std::ranges::max(pollux.jobs(), {}, &Job::duration).duration, 4'628'226 * kSecond);

  const Trace slurm = read_trace({real_data("supercloud/derived")});
  const auto has_gpus = [&](const Job& job) { return slurm.workload.total_request(job).gpu > 0; };
  EXPECT_EQ(std::ranges::count_if(slurm.workload.jobs(), has_gpus), 2401);
  EXPECT_EQ(slurm.audit.repaired, (Audit::ByCause{{"repeated_job_name", 9628 - 9582}}));

  const Workload kalos = read_trace({real_data("acme/doc-examples/trace_kalos.csv")}).workload;
  EXPECT_EQ(kalos.jobs()[0].duration, 8 * kSecond);
  EXPECT_EQ(kalos.jobs()[1].duration, 70 * kSecond);
}

}  // namespace
}  // namespace berth
