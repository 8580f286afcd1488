// What a format of node lists provides. Each has a file in this folder and a line in nodes.cpp.
#pragma once

#include <string_view>

#include "io/tables/layout.hpp"
#include "workloads/fleets/builder.hpp"

namespace berth {

struct NodeFormat {
  std::string_view name;
  std::string_view summary;  // one line

  // As in Signature.
  TableLayout layout{};
  bool (*recognises)(const Member&) = nullptr;

  void (*read)(const Member&, FleetBuilder&) = nullptr;
};

NodeFormat berth_nodes_format();
NodeFormat kubernetes_nodes_format();
NodeFormat lingjun_nodes_format();
NodeFormat openb_nodes_format();
NodeFormat pai_nodes_format();
NodeFormat philly_nodes_format();

}  // namespace berth
