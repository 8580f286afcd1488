// Collects a fleet and its warnings on a reader's behalf.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/name_table.hpp"
#include "io/tables/cell.hpp"
#include "workloads/fleets/nodes.hpp"

namespace berth {

inline constexpr std::int64_t kMaxListedDevices = kMaxInputAmount / kWholeGpu;

// A count of GPUs or RNICs.
std::int32_t devices_in(const Cell& cell);
inline std::int32_t devices_or_none(const Cell& cell) {
  return cell.missing() ? 0 : devices_in(cell);
}

class FleetBuilder {
 public:
  explicit FleetBuilder(std::string_view file_name) : file_{file_name} {}

  // A type without a pool name gets one from its GPUs. A node past kMaxNodes is an InputError.
  void add(std::string_view name, NodeType type, const Place& place,
           std::optional<Location> location = {});
  // Adds "<prefix>-0", "<prefix>-1" and so on.
  void add_many(std::string_view prefix, std::int64_t count, NodeType type, const Place& place,
                std::optional<Location> location);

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

  std::uint32_t intern(NodeType type);
  void add_row(Row row);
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

}  // namespace berth
