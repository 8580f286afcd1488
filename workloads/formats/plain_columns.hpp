// Which column of a plain table holds which field, and in what unit.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "io/tables/table.hpp"
#include "workloads/trace.hpp"

namespace berth::plain {

// In the order of plain_fields().
enum class Field : std::uint8_t {
  job,
  submit,
  duration,
  start,
  end,
  deletion,
  preexisting,
  instances,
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

struct Binding {
  std::string column{};  // empty if the table lacks the field
  Unit unit{};           // of a bare number
};

class Bindings {
 public:
  // A field that `mappings` leaves out is found by its usual names. Throws InputError for a mapping
  // to an unknown field or unit.
  Bindings(std::span<const std::string> header, std::span<const ColumnMapping> mappings);

  const Binding& operator[](Field field) const { return fields_[static_cast<std::size_t>(field)]; }
  bool has(Field field) const { return !(*this)[field].column.empty(); }
  bool uses(std::string_view column) const;
  std::ptrdiff_t count() const;

  // What every table needs and this one lacks, in words; empty if nothing.
  std::string lacking() const;

 private:
  void bind(const ColumnMapping& mapping);

  std::array<Binding, kFieldCount> fields_;
};

// How to find the header among the member's first lines.
TableLayout layout_of(const Member& member, std::span<const ColumnMapping> mappings);

// The number in `cell`, and the unit that is written after it or else `bare`.
std::pair<Cell, Unit> number_and_unit(const Cell& cell, Field field, Unit bare);

}  // namespace berth::plain
