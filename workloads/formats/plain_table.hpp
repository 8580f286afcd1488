// The fields of a plain table of jobs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workloads/fields/field_table.hpp"
#include "workloads/formats/format.hpp"

namespace berth::plain {

// In the order of plain_fields().
enum class Field : std::uint8_t {
  job,
  submit,
  eligible,
  duration,
  start,
  wait,
  end,
  deletion,
  preexisting,
  instances,
  nodes,
  exclusive,
  cpu,
  memory,
  disk,
  gpu,
  gpu_memory,
  rdma,
  gpu_models,
  labels,
  app,
  role,
  user,
  group,
  team,
  partition,
  qos,
  priority,
  max_per_node,
  time_limit,
  status,
  assigned_gpu_model,
  gpu_util,
  gpu_memory_used,
  peak_gpu_memory_used,
  cpu_used,
  memory_used,
  peak_memory_used
};

inline constexpr std::size_t kFieldCount = static_cast<std::size_t>(Field::peak_memory_used) + 1;

// The fields that a member's header has, by their usual names.
Bindings job_fields_of(const Member& member);

// What every table of jobs needs and this one lacks, in words; empty if nothing.
std::string lacking_in(const Bindings& bindings);

// Throws InputError. The member must outlive it.
class JobTable : public FieldTable {
 public:
  explicit JobTable(const Reading& reading);

  std::vector<std::string_view> unused_columns() const;

  std::optional<Time> instant(Field field) {
    return is_given(field) ? given_instant(field) : std::nullopt;
  }
  std::optional<Time> estimate() const { return (*this)[estimate_].optional_time(); }

  // Whether the instants so far were dates or Unix times, and not offsets from a time 0.
  bool has_dates() const { return saw_date_ || !saw_offset_; }

  // One of the dates that were read since the last call, as it is written; empty if there was none.
  std::string_view take_sample_date() { return std::exchange(sample_date_, {}); }

  // Whether this is Slurm's database as NREL publishes it, in which the tasks of an array share an
  // id.
  bool is_nrel_export() const { return is_nrel_export_; }

  // After the last row: asks for the unit of a column whose numbers make no sense in the assumed
  // one.
  void check_units() const;

 private:
  std::optional<Time> given_instant(Field field);

  Column estimate_;
  std::string_view sample_date_;
  bool is_nrel_export_ = false;
  bool saw_date_ = false;
  bool saw_offset_ = false;
  bool saw_part_of_day_ = false;
  bool saw_other_than_day_ = false;
};

}  // namespace berth::plain
