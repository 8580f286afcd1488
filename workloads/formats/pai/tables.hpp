// PAI's tables: their rows, and how they are found among the files of an input.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "base/units.hpp"
#include "io/files/input.hpp"
#include "io/tables/layout.hpp"

namespace berth::pai {

inline constexpr std::string_view kTerminated = "Terminated";
inline constexpr std::string_view kFailed = "Failed";
inline constexpr std::string_view kRunning = "Running";
inline constexpr std::string_view kWaiting = "Waiting";
inline constexpr std::string_view kInterrupted = "Interrupted";
inline constexpr std::string_view kReady = "Ready";

inline constexpr std::size_t kJobNameLength = 24;
inline constexpr std::size_t kJobIdLength = 60;

// The local time of the trace's time 0: its times are Unix times, and its cluster is in UTC+8.
inline constexpr Time kOrigin = 8 * kHour;

// Where a model is expected, "CPU" stands for a machine without GPUs.
inline std::string_view gpu_model_of(std::string_view type) {
  return equal_ignoring_case(type, "CPU") ? std::string_view() : type;
}

struct Period {
  std::optional<Time> start{};
  std::optional<Time> end{};
};

// Rows are in berth's units, as far as berth uses them. Texts are views that last only as long as
// the row.
struct JobRow {
  std::string_view job{};
  std::string_view id{};  // inst_id, which despite its name is a second name of the job
  std::string_view user{};
  std::string_view status{};
  Period period{};  // starts at the submission
  std::optional<Time> estimate{};
};

struct TaskRow {
  std::string_view job{};
  std::string_view role{};
  std::optional<std::int64_t> instances{};
  Period period{};
  std::optional<Amount> cpu{};
  std::optional<Amount> memory{};
  std::optional<Amount> gpu{};
  std::string_view gpu_model{};  // as assigned
};

struct InstanceRow {
  std::string_view job{};
  std::string_view role{};
  std::string_view name{};  // shared by the attempts of one instance
  std::string_view job_id{};
  std::string_view status{};
  Period period{};
};

struct GroupRow {
  std::string_view job_id{};
  std::string_view user{};
  std::string_view gpu_model{};  // as asked for
  std::string_view group{};
  std::string_view app{};
};

// In the order of the table, and in its units.
inline constexpr std::array<std::string_view, 6> kMeasures{
    "cpu_usage", "gpu_wrk_util", "avg_mem", "max_mem", "avg_gpu_wrk_mem", "max_gpu_wrk_mem"};

struct SensorRow {
  std::string_view job{};
  std::array<std::optional<double>, kMeasures.size()> measures{};
};

enum class Kind : std::uint8_t { job, task, group_tag, instance, sensor, machine };

struct Schema {
  std::string_view name;    // of its files, without the extension
  std::string_view header;  // as published
};

inline constexpr std::array kSchemas{
    Schema{"pai_job_table", "job_name,inst_id,user,status,start_time,end_time"},
    Schema{"pai_task_table",
           "job_name,task_name,inst_num,status,start_time,end_time,plan_cpu,plan_mem,plan_gpu,"
           "gpu_type"},
    Schema{"pai_group_tag_table", "inst_id,user,gpu_type_spec,group,workload"},
    Schema{"pai_instance_table",
           "job_name,task_name,inst_name,worker_name,inst_id,status,start_time,end_time,machine"},
    Schema{"pai_sensor_table",
           "job_name,task_name,worker_name,inst_id,machine,gpu_name,cpu_usage,gpu_wrk_util,avg_mem,"
           "max_mem,avg_gpu_wrk_mem,max_gpu_wrk_mem,read,write,read_count,write_count"},
    Schema{"pai_machine_spec", "machine,gpu_type,cap_cpu,cap_mem,cap_gpu"}};

constexpr const Schema& schema_of(Kind kind) { return kSchemas[static_cast<std::size_t>(kind)]; }

// As published.
std::vector<std::string> columns_of(Kind kind);

// Also true for the files that hold no jobs, so that their reader can say what is missing.
bool is_part_of_trace(const Member& member);

// If `file` is one of these tables under its published name, with the others beside it, their
// folder.
std::optional<std::filesystem::path> folder_of(const std::filesystem::path& file,
                                               std::initializer_list<Kind> kinds);

// The tables of one trace: those that lie least deep in the input.
class Tables {
 public:
  // Throws InputError if there are two different files for one table, or only pieces of one.
  explicit Tables(const Input& input);

  // Null if there is none that can be read.
  const Member* operator[](Kind kind) const { return members_[static_cast<std::size_t>(kind)]; }

  // The columns are in the order of the table's .header file, if there is one.
  TableLayout layout(Kind kind) const;

  // A further line for a message, if the input has a file of this table that cannot be read.
  std::string problem(Kind kind) const;

  // About the tables that lie deeper, if there are any.
  std::optional<std::string> warning() const;

 private:
  const Input* input_;
  std::array<const Member*, kSchemas.size()> members_{};
  std::vector<std::string_view> passed_over_;
};

}  // namespace berth::pai
