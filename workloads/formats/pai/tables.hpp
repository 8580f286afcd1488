// PAI's tables, and how they are found among the files of an input.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/input.hpp"
#include "io/tables/layout.hpp"

namespace berth::pai {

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
                                               std::span<const Kind> kinds);

// If `file` is a job or task table under its published name with the other beside it, their folder.
std::optional<std::filesystem::path> folder_of_pair(const std::filesystem::path& file);

// The tables of one trace: those that lie least deep in the input.
class Tables {
 public:
  // Throws InputError if there are two different files for one table, or only pieces of one.
  explicit Tables(const Input& input);

  // Null if there is none that can be read.
  const Member* operator[](Kind kind) const { return members_[static_cast<std::size_t>(kind)]; }

  // The columns are in the order of the table's .header file, if there is one.
  TableLayout layout(Kind kind) const;

  // About the tables that lie deeper, if there are any.
  std::optional<std::string> warning() const;

 private:
  const Input* input_;
  std::array<const Member*, kSchemas.size()> members_{};
  std::vector<std::string_view> passed_over_;
};

}  // namespace berth::pai
