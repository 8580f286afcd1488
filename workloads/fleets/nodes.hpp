// Reading a fleet from a node list of any known format.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "sim/model/fleet.hpp"
#include "workloads/trace.hpp"

namespace berth {

struct NodeFile {
  Fleet fleet{};  // never empty; several types may have one pool name
  std::string format{};
  std::string sha256{};  // as for a trace
  std::vector<std::string> warnings{};
};

// `path` is a file, a folder or an archive. Throws InputError. Keeps to kMaxNodes and
// kMaxInputAmount; the tighter limits on a node that is not pooled are the caller's to check.
// With a mapping of columns, the list is a plain table.
NodeFile read_nodes(const std::filesystem::path& path, std::span<const ColumnMapping> columns = {});

// The fields of a plain table of nodes.
const std::vector<PlainField>& node_fields();

std::vector<FormatInfo> node_formats();

}  // namespace berth
