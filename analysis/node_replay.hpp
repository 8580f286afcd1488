// Goes through a finished run again, node by node, for figures that the engine does not keep.
#pragma once

#include <span>
#include <vector>

#include "analysis/holdings.hpp"
#include "sim/model/node_change.hpp"

namespace berth {

struct FinishedRun {
  const Workload& workload;  // as it was placed
  const Fleet& fleet;
  const RunResult& result;
  std::span<const NodeChange> node_changes{};
};

// How many of each kind of change are in force on a node.
struct NodeCondition {
  std::int32_t absent = 0;
  std::int32_t drained = 0;
  std::int32_t failed = 0;

  void apply(const NodeChange& change);
  bool is_powered() const { return absent == 0 && failed == 0; }
  bool is_open() const { return is_powered() && drained == 0; }
};

class NodeListener {
 public:
  virtual void on_holding(const Holding& holding) = 0;
  virtual void on_change(const NodeChange& change) = 0;

  // After all of an instant's calls, from time 0 on. Nothing changes for `span`, which is 0 at the
  // end of the run.
  virtual void on_instant(Time now, Time span) = 0;

 protected:
  ~NodeListener() = default;
};

void replay(const FinishedRun& run, NodeListener& listener);

}  // namespace berth
