// What a format of node lists provides, and what collects a fleet and its warnings on its behalf.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/name_table.hpp"
#include "io/tables/table.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth {

inline constexpr std::int64_t kMaxListedDevices = kMaxInputAmount / kWholeGpu;

// A count of GPUs or RNICs.
inline std::int32_t devices_in(const Cell& cell) {
  return static_cast<std::int32_t>(cell.integer(0, kMaxListedDevices));
}
inline std::int32_t devices_or_none(const Cell& cell) {
  return cell.missing() ? 0 : devices_in(cell);
}

class FleetBuilder {
 public:
  explicit FleetBuilder(std::string_view file_name) : file_{file_name} {}

  // A type without a pool name gets one from its GPUs. A node past kMaxNodes is an InputError. With
  // `copies`, adds "<name>-0", "<name>-1" and so on.
  void add(std::string_view name, NodeType type, const Place& place,
           std::optional<Location> location = {}, std::optional<std::int64_t> copies = {});

  // Numbers both by first appearance. Racks of one name in different pods are different racks.
  Location locate(std::string_view pod, std::string_view rack);

  // Each remark gives one warning, which counts and names its nodes.
  void note(std::string_view remark, std::string_view node);
  void leave_out(std::string_view reason, std::string_view node);
  void warn(std::string_view remark);

  // Throws InputError if there are no nodes, or two of one name.
  NodeFile finish() &&;

 private:
  struct TypeOrder {
    bool operator()(const NodeType& one, const NodeType& other) const;
  };

  // Nodes are made only at the end, so that too many are refused before they take memory.
  struct Row {
    Node node;
    std::optional<std::int64_t> copies;
    Place place;
  };

  void make_nodes();

  Place file_;
  NodeFile result_;
  std::map<NodeType, std::uint32_t, TypeOrder> types_;
  std::vector<Row> rows_;
  std::int64_t count_ = 0;
  std::map<std::string, std::uint32_t> pods_;
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> racks_;
  std::map<std::string, std::vector<std::string>> remarks_;
};

struct NodeFormat {
  std::string_view name;
  std::string_view summary;  // one line

  // As in Signature.
  TableLayout layout{};
  bool (*recognises)(const Member&) = nullptr;

  // It has one of these. The table is opened by the layout.
  void (*read)(const Member&, FleetBuilder&) = nullptr;
  void (*read_table)(Table&, FleetBuilder&) = nullptr;
};

// Reads a plain table of nodes.
void read_node_table(const Member& member, std::span<const ColumnMapping> mappings,
                     FleetBuilder& fleet);

NodeFormat plain_nodes_format();
NodeFormat kubernetes_nodes_format();
std::vector<NodeFormat> published_node_formats();

}  // namespace berth
