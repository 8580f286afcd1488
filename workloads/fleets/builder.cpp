#include "workloads/fleets/builder.hpp"

#include <tuple>

#include <fmt/core.h>

#include "workloads/input/layout.hpp"
#include "workloads/text.hpp"

namespace berth {
namespace {

std::string pool_name_for(const NodeType& type) {
  if (type.gpus == 0) return "cpu";
  return fmt::format("{}x{}", type.gpus, type.gpu_model.empty() ? "GPU" : type.gpu_model);
}

// The number of `key`, which is the next one if it is new.
template <class Map>
std::uint32_t number_in(Map& numbers, typename Map::key_type key) {
  return numbers.try_emplace(std::move(key), static_cast<std::uint32_t>(numbers.size()))
      .first->second;
}

}  // namespace

std::int32_t devices_in(const Cell& cell) {
  return static_cast<std::int32_t>(cell.integer(0, kMaxListedDevices));
}

bool FleetBuilder::TypeOrder::operator()(const NodeType& one, const NodeType& other) const {
  // The binding stops compiling if NodeType gains a field.
  const auto fields = [](const NodeType& type) {
    const auto& [pool, cpu, memory, disk, gpus, model, gpu_memory, rnics, accepts, labels, price,
                 power] = type;
    return std::tie(cpu, memory, disk, gpus, gpu_memory, rnics, price, power, pool, model, accepts,
                    labels);
  };
  return fields(one) < fields(other);
}

std::uint32_t FleetBuilder::intern(NodeType type) {
  if (type.pool.empty()) type.pool = pool_name_for(type);
  return number_in(types_, std::move(type));
}

void FleetBuilder::check_row(std::string_view name, std::int64_t count, const Place& place) const {
  // A spreadsheet's sum of the rows above it would double the fleet.
  for (const std::string_view word : {"total", "totals", "grand total", "sum"}) {
    if (lines_.empty() || !same_column_name(name, word)) continue;
    place.fail(
        fmt::format("found {}, expected a node's name; remove the row of totals", in_quotes(name)));
  }
  if (count > kMaxNodes - std::ssize(lines_)) {
    place.fail(fmt::format("the fleet has more than the limit of {} nodes", kMaxNodes));
  }
}

void FleetBuilder::add_node(Node node, const Place& place) {
  const std::size_t first = names_.intern(node.name) - 1;
  if (first < lines_.size()) {
    place.fail(fmt::format("found the node name {}, which line {} has too; expected unique names",
                           in_quotes(node.name), lines_[first]));
  }
  lines_.push_back(place.line);
  result_.fleet.nodes.push_back(std::move(node));
}

void FleetBuilder::add(std::string_view name, NodeType type, const Place& place,
                       std::optional<Location> location) {
  check_row(name, 1, place);
  add_node({std::string(name), intern(std::move(type)), location}, place);
}

void FleetBuilder::add_many(std::string_view prefix, std::int64_t count, NodeType type,
                            const Place& place, std::optional<Location> location) {
  check_row(prefix, count, place);
  const std::uint32_t shared = intern(std::move(type));
  for (std::int64_t index = 0; index < count; ++index) {
    add_node({fmt::format("{}-{}", prefix, index), shared, location}, place);
  }
}

Location FleetBuilder::locate(std::string_view pod, std::string_view rack) {
  const std::uint32_t pod_number = number_in(pods_, std::string(pod));
  return {number_in(racks_, {pod_number, std::string(rack)}), pod_number};
}

void FleetBuilder::note(std::string_view remark, std::string_view node) {
  remarks_[std::string(remark)].emplace_back(node);
}

void FleetBuilder::leave_out(std::string_view reason, std::string_view node) {
  note(fmt::format("left out, since {}", reason), node);
}

void FleetBuilder::warn(std::string_view remark) {
  result_.warnings.push_back(fmt::format("{}: {}", file_.text(), remark));
}

NodeFile FleetBuilder::finish() && {
  std::string reasons;
  for (const auto& [remark, nodes] : remarks_) {
    const std::vector<std::string_view> names(nodes.begin(), nodes.end());
    const std::string line = fmt::format("{} node{} ({}): {}", names.size(),
                                         names.size() == 1 ? "" : "s", list_of(names), remark);
    warn(line);
    reasons += "\n  " + line;
  }
  if (lines_.empty())
    file_.fail(reasons.empty() ? "lists no nodes" : "has no usable node" + reasons);

  result_.fleet.types.resize(types_.size());
  for (const auto& [type, number] : types_) result_.fleet.types[number] = type;
  return std::move(result_);
}

}  // namespace berth
