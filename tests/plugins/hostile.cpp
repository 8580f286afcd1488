// A plugin that makes every mistake, and tries the corners of the interface.
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include <berth/plugin.hpp>

namespace {

using namespace berth::plugin;

// Shows that the library was loaded, even if nothing in it is called.
[[gnu::constructor]] void leave_a_mark() {
  if (const char* file = std::getenv("MARK_OF_LOADING")) std::ofstream(file) << "loaded";
}

Choice fixed(const Instance& /*instance*/, const Node& /*node*/, Values values) {
  return {0, static_cast<std::int32_t>(values[0]), static_cast<std::int32_t>(values[1])};
}

Choice not_a_number(const Instance& /*instance*/, const Node& /*node*/, Values /*values*/) {
  return {NAN};
}

Choice throwing(const Instance& /*instance*/, const Node& /*node*/, Values /*values*/) {
  throw std::runtime_error("out of ideas");
}

class Wrong final : public Scheduler {
 public:
  explicit Wrong(Values values) : mistake_(static_cast<int>(values[0])) {}

  void on_instant(const Changes& /*changes*/, Cluster& cluster) override {
    if (mistake_ == 0) {
      for (const JobId job : cluster.waiting()) cluster.start(job);
    }
    if (mistake_ == 1) cluster.suspend(0);
    if (mistake_ == 2) cluster.wake_at(cluster.now());
    if (mistake_ == 3) cluster.job(7);
    if (mistake_ == 4) cluster.node(7);
    throw std::runtime_error("out of ideas");
  }

 private:
  int mistake_;
};

// Reads all that it can: each job goes to the last node with a free GPU, at that node's price as
// its speed.
class LastNode final : public Scheduler {
 public:
  explicit LastNode(Values /*values*/) {}

  void on_instant(const Changes& changes, Cluster& cluster) override {
    for (const JobId job : changes.arrived) {
      std::vector<NodeId> nodes{static_cast<NodeId>(cluster.node_count() - 1)};
      while (cluster.node(nodes[0]).free.gpu < cluster.instances(job).at(0).request.gpu) --nodes[0];
      cluster.start(job, nodes);
      cluster.set_speed(job, cluster.node(cluster.nodes_of(job).at(0)).price);
    }
  }
};

}  // namespace

BERTH_PLUGIN(registry) {
  registry.add_placement("fixed", "", fixed, {{"gpu", kAnyDevice}, {"rnic", kAnyDevice}});
  registry.add_placement("nan", "", not_a_number);
  registry.add_placement("throwing", "", throwing);
  registry.add_scheduler("wrong", "", make_scheduler<Wrong>, {{"mistake"}});
  registry.add_scheduler("last-node", "", make_scheduler<LastNode>);
  registry.add_queue_order("nan", "", [](const Job& /*job*/) -> double { return NAN; });
}
