// The machines of Alibaba's PAI v2020 trace, published without a header.
#include "io/tables/table.hpp"
#include "workloads/fleets/format.hpp"
#include "workloads/formats/pai/tables.hpp"

namespace berth {
namespace {

constexpr std::size_t kColumns = 5;

TableLayout pai_layout() {
  const std::vector<std::string> columns = pai::columns_of(pai::Kind::machine);
  return {.columns = columns, .headerless = columns};
}

// A machine id, a model and numbers. One bad number is left for the reader to report.
bool is_machine(const Row& row) {
  constexpr std::size_t kIdLength = 24;
  return row.empty_from(kColumns) && row[0].size() == kIdLength &&
         row[0].find_first_not_of("0123456789abcdef") == std::string_view::npos &&
         !parse_number(row[1]) && parse_number(row[3]) &&
         (parse_number(row[2]) || parse_number(row[4]));
}

// By its published name, or by its first full row.
bool is_pai(const Member& member) {
  if (member.stem() == pai::schema_of(pai::Kind::machine).name) return true;
  const Dialect dialect = find_header(member, pai_layout()).dialect;
  LineReader lines(stream_of(member.head), member.name);
  Row row;
  while (const auto line = lines.next()) {
    row.split(*line, dialect);
    if (!row.empty_from(kColumns - 1)) return is_machine(row);
  }
  return false;
}

void read_pai(const Member& member, FleetBuilder& fleet) {
  Table table(member, pai_layout());
  const Column machine = table.column("machine");
  const Column model = table.column("gpu_type");
  const Column cpu = table.column("cap_cpu");
  const Column memory = table.column("cap_mem");
  const Column gpus = table.column("cap_gpu");
  while (table.next()) {
    const std::int32_t devices = devices_in(table[gpus]);
    const std::string_view type = table[model].text();
    fleet.add(
        table[machine].name(),
        {.cpu = table[cpu].amount(kInCores),
         .memory = table[memory].amount(kInGiB),
         .gpus = devices,
         .gpu_model = std::string(devices == 0 || equal_ignoring_case(type, "CPU") ? "" : type)},
        table.place());
  }
}

}  // namespace

NodeFormat pai_nodes_format() {
  return {.name = "pai-machines",
          .summary = "Alibaba PAI v2020: pai_machine_spec",
          .layout = pai_layout(),
          .recognises = is_pai,
          .read = read_pai};
}

}  // namespace berth
