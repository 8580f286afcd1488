#include "analysis/node_replay.hpp"

#include <algorithm>

namespace berth {

void NodeCondition::apply(const NodeChange& change) {
  using Kind = NodeChange::Kind;
  const bool opens = change.kind == Kind::open;
  const Kind kind = opens ? change.ends : change.kind;
  (kind == Kind::absent ? absent : kind == Kind::drain ? drained : failed) += opens ? -1 : 1;
}

void replay(const FinishedRun& run, NodeListener& listener) {
  const std::vector<Holding> holdings = holdings_of(run.workload, run.result);
  auto holding = holdings.begin();
  auto change = run.node_changes.begin();
  for (Time now = 0;;) {
    for (; change != run.node_changes.end() && change->time == now; ++change)
      listener.on_change(*change);
    for (; holding != holdings.end() && holding->time == now; ++holding)
      listener.on_holding(*holding);

    Time next = horizon_of(run.result);
    if (change != run.node_changes.end()) next = std::min(next, change->time);
    if (holding != holdings.end()) next = std::min(next, holding->time);
    listener.on_instant(now, next - now);
    if (now == run.result.end) return;
    now = next;
  }
}

}  // namespace berth
