// Goes through a finished run again, node by node, for figures that the engine does not keep.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sim/model/fleet.hpp"
#include "sim/model/result.hpp"

namespace berth {

// A moment at which instances took a node or left it.
struct Holding {
  Time time = 0;
  const Placement* placement = nullptr;
  ShapeId shape = 0;
  std::int32_t instances = 0;  // negative when they leave
};

// Of every attempt, in order of time; within an instant, in no particular order. An attempt that
// is still running at the end never leaves. `workload` has the jobs as they were placed.
std::vector<Holding> holdings_of(const Workload& workload, const RunResult& result,
                                 std::span<const JobId> jobs);
std::vector<Holding> holdings_of(const Workload& workload, const RunResult& result);

// By app id. Jobs without an app are in no list.
std::vector<std::vector<JobId>> jobs_by_app(const Workload& workload);

struct FinishedRun {
  const Workload& workload;  // as it was placed
  const Fleet& fleet;
  const RunResult& result;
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

// Tells `listener` of each node change and holding. After all those of an instant, from time 0 on,
// it calls on_instant(now, next): nothing changes until `next`, which is kForever at the run's end.
void replay(const FinishedRun& run, auto& listener) {
  const std::vector<Holding> holdings = holdings_of(run.workload, run.result);
  auto holding = holdings.begin();
  auto change = run.result.node_changes.begin();
  for (Time now = 0;;) {
    for (; change != run.result.node_changes.end() && change->time == now; ++change)
      listener.on_change(*change);
    for (; holding != holdings.end() && holding->time == now; ++holding)
      listener.on_holding(*holding);

    if (now == run.result.end) return listener.on_instant(now, kForever);
    Time next = run.result.end;
    if (change != run.result.node_changes.end()) next = std::min(next, change->time);
    if (holding != holdings.end()) next = std::min(next, holding->time);
    listener.on_instant(now, next);
    now = next;
  }
}

}  // namespace berth
