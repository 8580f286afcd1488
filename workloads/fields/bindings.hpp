// Which column of a user's table holds which field, and in what unit: for jobs and nodes alike.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "io/tables/table.hpp"
#include "workloads/trace.hpp"

namespace berth {

struct UnitNames {
  Unit unit;
  std::string_view others{};  // between spaces
};

// The unit that is assumed comes first.
using Units = std::span<const UnitNames>;

// clang-format off
inline constexpr auto kTimeUnits = std::to_array<UnitNames>({
    {kInSeconds, "s sec secs second"},    {{"ms", 1}, "millis milliseconds"},
    {kInMinutes, "m min mins minute"}, {{"hours", kHour}, "h hr hrs hour"},
    {{"days", kDay}, "d day"}});
inline constexpr auto kSizeUnits = std::to_array<UnitNames>({
    {kInGiB, "Gi G"}, {kInBytes, "B"},
    {{"KiB", 0x1p-10}, "Ki K"}, {kInMiB, "Mi M"}, {{"TiB", 0x1p20}, "Ti T"}, {{"PiB", 0x1p30}, "Pi"},
    {{"kB", 1e3 / 0x1p20}}, {{"MB", 1e6 / 0x1p20}}, {{"GB", 1e9 / 0x1p20}}, {{"TB", 1e12 / 0x1p20}},
    {{"PB", 1e15 / 0x1p20}}});
inline constexpr auto kCpuUnits = std::to_array<UnitNames>({
    {kInCores, "core"}, {{"milli", 1}, "m millicores"}, {{"percent", kCore / 100.0}, "%"}});
inline constexpr auto kGpuUnits = std::to_array<UnitNames>({
    {kInGpus, "GPU"}, {{"milli", 1}, "m"}, {{"percent", kWholeGpu / 100.0}, "%"}});
inline constexpr auto kPercentUnits = std::to_array<UnitNames>({
    {{"percent", 1}, "% pct"}, {{"fraction", 100}}});
// clang-format on

// What a column of each resource is called, in a table of jobs or of nodes.
inline constexpr std::string_view kCpuNames =
    "cpu cpus cores num_cpus num_cpu cpu_num cpu_count ncpus num_cores vcpus cpu_request cpus_req "
    "processors processors_req";
inline constexpr std::string_view kMemoryNames = "memory mem ram memory_request mem_req";
inline constexpr std::string_view kDiskNames = "disk disk_request";
inline constexpr std::string_view kGpuNames =
    "gpu gpus num_gpus num_gpu gpu_num gpu_count ngpus gpu_request gpus_req gpu_capacity_num";
inline constexpr std::string_view kGpuMemoryNames = "gpu_memory gpu_mem vram";

struct FieldSpec {
  std::string_view name;   // in a mapping
  std::string_view names;  // of its column, the best first, between spaces
  Units units;
  std::string_view help;
};

// All fields of one kind of table.
struct FieldSet {
  std::span<const FieldSpec> specs;
  std::string_view key;  // under which a scenario maps them

  std::vector<PlainField> described() const;
};

// A position in a FieldSet, from the enumeration that lists its fields.
struct FieldId {
  template <class Field>
    requires std::is_enum_v<Field>
  [[gnu::always_inline]] constexpr FieldId(Field field) : at(static_cast<std::size_t>(field)) {}

  std::size_t at;
};

std::optional<Unit> unit_named(std::string_view name, Units units);

struct FieldBinding {
  std::string column{};  // empty if the table lacks the field
  Unit unit{};           // of a bare number
  bool states_unit = false;
};

// The binding of `column`, if it is `name` alone or with a unit: memory_mib, "Memory (MiB)".
std::optional<FieldBinding> binding_if_named(const std::string& column, std::string_view name,
                                             Units units);

class Bindings {
 public:
  // A field that `mappings` leaves out is found by its usual names. Throws InputError for a mapping
  // to an unknown field or unit.
  Bindings(const FieldSet& set, std::span<const std::string> header,
           std::span<const ColumnMapping> mappings = {});

  const FieldBinding& operator[](FieldId field) const { return fields_[field.at]; }
  FieldBinding& operator[](FieldId field) { return fields_[field.at]; }
  std::span<const FieldBinding> all() const { return fields_; }

  bool has(FieldId field) const { return !(*this)[field].column.empty(); }
  bool uses(std::string_view column) const;
  std::ptrdiff_t count() const;

 private:
  void bind(const FieldSet& set, const ColumnMapping& mapping);

  std::vector<FieldBinding> fields_;
};

// How to find the header among the member's first lines.
TableLayout layout_of(const FieldSet& set, const Member& member,
                      std::span<const ColumnMapping> mappings = {});

}  // namespace berth
