// Finds a node list's format, and hands the list to its reader.
#include "workloads/fleets/nodes.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/error.hpp"
#include "io/tables/detect.hpp"
#include "workloads/fleets/builder.hpp"

namespace berth {
namespace {

constexpr std::string_view kKind = "node list";

const std::vector<NodeFormat>& known_node_formats() {
  static const std::vector<NodeFormat> formats = [] {
    std::vector<NodeFormat> all = published_node_formats();
    all.insert(all.begin(), {plain_nodes_format(), kubernetes_nodes_format()});
    return all;
  }();
  return formats;
}

// A folder may hold one table three times: packed, unpacked, and as its header alone.
std::vector<const Member*> without_copies(const std::vector<const Member*>& members) {
  std::vector<const Member*> tables;
  for (const Member* member : members) {
    const bool is_copy = std::ranges::any_of(tables, [&](const Member* table) {
      return table->file != member->file &&
             table->file.parent_path() == member->file.parent_path() &&
             table->file_name() == member->file_name() && table->size == member->size &&
             table->head == member->head;
    });
    if (!is_copy && !member->file_name().ends_with(".header")) tables.push_back(member);
  }
  return tables.empty() ? members : tables;
}

// A mapping's columns identify its table.
Detection detect_node_list(const Input& input, std::span<const ColumnMapping> columns) {
  if (!columns.empty()) {
    TableLayout layout;
    for (const ColumnMapping& mapping : columns) layout.columns.push_back(mapping.column);
    return {0, members_for(input, {known_node_formats().front().name, &layout, nullptr})};
  }
  std::vector<Signature> signatures;
  for (const NodeFormat& format : known_node_formats()) signatures.push_back(signature_of(format));
  try {
    return detect_format(input, signatures, kKind);
  } catch (const InputError& unknown) {
    throw InputError(std::string(unknown.what()) +
                     "\n  a plain table needs a node's name and a resource; if it has them under "
                     "names of its own, map them with cluster.columns");
  }
}

}  // namespace

NodeFile read_nodes(const std::filesystem::path& path, std::span<const ColumnMapping> columns) {
  const Input input(path);
  const Detection found = detect_node_list(input, columns);
  const NodeFormat& format = known_node_formats()[found.format];
  const Member& member = only_one_of(without_copies(found.members), input, kKind);

  FleetBuilder builder(member.name);
  if (!columns.empty()) {
    read_node_table(member, columns, builder);
  } else if (format.read != nullptr) {
    format.read(member, builder);
  } else {
    Table table(member, format.layout);
    format.read_table(table, builder);
  }
  NodeFile nodes = std::move(builder).finish();
  nodes.format = format.name;
  nodes.sha256 = input.sha256();
  std::ranges::move(damage_warnings(input), std::back_inserter(nodes.warnings));
  return nodes;
}

std::vector<FormatInfo> node_formats() {
  std::vector<FormatInfo> infos;
  for (const NodeFormat& format : known_node_formats())
    infos.push_back({format.name, format.summary});
  return infos;
}

}  // namespace berth
