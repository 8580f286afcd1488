#include "workloads/fleets/builder.hpp"

#include <tuple>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/tables/layout.hpp"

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

bool FleetBuilder::TypeOrder::operator()(const NodeType& one, const NodeType& other) const {
  // The binding stops compiling if NodeType gains a field.
  const auto fields = [](const NodeType& type) {
    const auto& [pool, cpu, memory, disk, gpus, model, gpu_memory, rnics, accepts, labels, price,
                 power, aliases] = type;
    return std::tie(cpu, memory, disk, gpus, gpu_memory, rnics, price, power, pool, model, accepts,
                    labels);
  };
  return fields(one) < fields(other);
}

void FleetBuilder::add(std::string_view name, NodeType type, const Place& place,
                       std::optional<Location> location, std::optional<std::int64_t> copies) {
  // No machine is called `sum`, though a job may be.
  if (!rows_.empty() && (names_a_row_of_sums(name) || same_column_name(name, "sum"))) {
    place.fail(
        fmt::format("found {}, expected a node's name; remove the row of totals", in_quotes(name)));
  }
  count_ += copies.value_or(1);
  if (count_ > kMaxNodes)
    place.fail(fmt::format("the fleet has more than the limit of {} nodes", kMaxNodes));
  if (type.pool.empty()) type.pool = pool_name_for(type);
  rows_.push_back(
      {{std::string(name), number_in(types_, std::move(type)), location}, copies, place});
}

void FleetBuilder::make_nodes() {
  NameTable names;
  std::vector<std::int64_t> lines;  // by node
  lines.reserve(count_);
  result_.fleet.nodes.reserve(count_);
  for (const auto& [pattern, copies, place] : rows_) {
    for (std::int64_t index = 0; index < copies.value_or(1); ++index) {
      Node& node = result_.fleet.nodes.emplace_back(pattern);
      if (copies) node.name += fmt::format("-{}", index);
      if (const std::size_t first = names.intern(node.name) - 1; first < lines.size()) {
        place.fail(
            fmt::format("found the node name {}, which line {} has too; expected unique names",
                        in_quotes(node.name), lines[first]));
      }
      lines.push_back(place.line);
    }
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
  if (rows_.empty())
    file_.fail(reasons.empty() ? "lists no nodes" : "has no usable node" + reasons);

  make_nodes();
  result_.fleet.types.resize(types_.size());
  for (const auto& [type, number] : types_) result_.fleet.types[number] = type;
  return std::move(result_);
}

}  // namespace berth
