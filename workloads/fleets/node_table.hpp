// The fields of a plain table of nodes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "workloads/fields/field_table.hpp"

namespace berth {

// In the order of node_fields().
enum class NodeField : std::uint8_t {
  node,
  count,
  pool,
  status,
  ready,
  cpu,
  memory,
  disk,
  gpus,
  gpu_model,
  gpu_memory,
  rnics,
  accepts,
  labels,
  rack,
  pod,
  price,
  idle_power,
  peak_power
};

// Whether the member's header names nodes and a resource, and nothing that only jobs have.
bool is_node_table(const Member& member);

// Throws InputError. The member must outlive it.
class NodeListTable : public FieldTable {
 public:
  NodeListTable(const Member& member, std::span<const ColumnMapping> mappings);

  // As Table::next. Where a field has columns in two units, such as cpu and cpu_milli, each row may
  // fill either.
  bool next_node();

  std::vector<std::string_view> unused_columns() const;

  // A node's capacity; none where it is not modelled. Once a column has an amount, each row must
  // have one or say `unlimited`, so that a gap does not become a node without a limit.
  std::optional<Amount> capacity(NodeField field);

 private:
  struct Twin {
    NodeField field;
    FieldBinding binding;
    Column column;
  };
  struct Seen {
    bool amount = false;
    std::optional<Place> gap{};
  };

  std::vector<Twin> twins_;
  std::vector<Seen> seen_;  // by field
  bool is_of_a_run_;        // whose empty cells are known to mean that there is no limit
};

}  // namespace berth
