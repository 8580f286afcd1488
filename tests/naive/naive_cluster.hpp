// Nodes as plain records, and placement by looking at every one of them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "sim/engine/engine.hpp"

namespace berth::naive {

// The stage of a job that accepts every node.
inline constexpr Stage kImpatient = UINT32_MAX;

// Copyable, which is its only form of undo.
class Cluster {
 public:
  // `stages` holds how far each job's patience has run out.
  Cluster(const Simulation& simulation, const std::vector<Stage>& stages);

  // All of the job's instances or none.
  std::optional<std::vector<Placement>> place(JobId job, std::uint64_t draw,
                                              std::span<const Placement> avoid = {});
  void occupy(JobId job, std::span<const Placement> placements) { change(job, placements, 1); }
  void vacate(JobId job, std::span<const Placement> placements) { change(job, placements, -1); }

  void close(NodeId node, int times) { nodes_[node].closures += times; }
  bool keeps_every_rule() const;
  bool could_share_a_node(JobId one, JobId other) const;

  std::optional<WaitCause> why_not(JobId job, std::uint64_t draw) const;
  Resources held_by(JobId job) const;
  Resources allocated() const;
  StrandedGpus stranded() const;

 private:
  struct Instance {
    NameId app;
    ShapeId shape_id;
    Shape shape;
    std::int32_t cap;
    Stage stage;
    JobId job = kNoJob;
    bool one_per_node = false;
    bool exclusive = false;
  };
  struct Node {
    std::uint32_t type = 0;
    std::optional<Location> location;
    Resources capacity;
    Resources used;
    std::vector<Amount> gpus;  // free on each device, as are the next two
    std::vector<Amount> gpu_memory;
    std::vector<Amount> rnics;
    std::vector<Amount> held_whole;
    std::vector<Instance> residents;
    int closures = 0;
    Amount exclusive_instances = 0;
  };

  // The rack or pod that a job is kept within, if any.
  using Home = std::optional<std::uint32_t>;

  Instance instance_of(JobId job, std::uint32_t task) const;
  std::vector<std::uint32_t> placing_order(JobId job) const;
  bool gets_second_draw(JobId job) const;
  std::optional<Reason> admission(const Node& node, const Instance& instance) const;
  std::optional<Reason> refusal(const Node& node, const Instance& instance) const;
  static bool is_held(const Node& node, JobId but_by = kNoJob);
  bool could_use(const Node& node, JobId job) const;
  std::optional<NodeId> own_node_for(const Instance& instance,
                                     std::span<const Placement> rows) const;
  bool too_dense(const Node& node, const Instance& instance, std::int32_t added) const;
  static std::optional<std::uint32_t> domain_of(const Node& node, Domain level);
  bool breaks_anti_affinity(const Node& node, NameId app, std::int32_t added) const;
  std::set<std::uint32_t> homes_of(NameId app) const;
  std::vector<NodeId> within(std::span<const NodeId> nodes,
                             const std::set<std::uint32_t>& domains) const;
  std::vector<Home> homes_to_try(JobId job) const;
  bool is_coupled(JobId job) const;
  Choice look_inside(const Node& node, const Instance& instance) const;
  NodeId best_scoring(std::span<const NodeId> fitting, const Instance& instance) const;
  Placement take_devices(NodeId chosen, const Instance& instance, Random& random) const;
  std::optional<NodeId> choose(const Instance& instance, Random& random,
                               std::span<const Placement> avoid, Home home) const;
  // Stops at the first instance that finds no node, and returns the rule that it got furthest to.
  std::optional<Reason> place_tasks(JobId job, std::span<const std::uint32_t> tasks,
                                    std::uint64_t draw, std::span<const Placement> avoid,
                                    std::vector<Placement>* rows, Home home = {});
  Resources free_for(const std::optional<Instance>& instance) const;
  void change(JobId job, std::span<const Placement> placements, int sign);

  // By shape and node type, so that the baseline is not slowed by comparing names.
  using Admissions = std::vector<std::vector<std::optional<Reason>>>;

  const Simulation* simulation_;
  const std::vector<Stage>* stages_;
  std::shared_ptr<const Admissions> admissions_;
  std::vector<Node> nodes_;
  std::vector<NodeId> tie_order_;
};

}  // namespace berth::naive
