// The decisions that the engine leaves to policies. It checks resources and rules itself.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sim/model/job_view.hpp"
#include "sim/model/workload.hpp"
#include "sim/scoring/batch.hpp"

namespace berth {

// A waiting job moves on by one stage at each timeout, and accepts more node types at each.
using Stage = std::uint32_t;

// How long jobs hold out for the nodes that a policy prefers.
struct Patience {
  // By node type: the stage from which an instance accepts it.
  using Plan = std::vector<Stage>;

  Time timeout = 0;  // must be positive
  std::vector<Plan> plans{};
  std::vector<std::uint32_t> plan_of_shape{};

  const Plan& plan(ShapeId shape) const { return plans[plan_of_shape[shape]]; }

  // From this stage on, the shape accepts every node type.
  Stage last_stage(ShapeId shape) const { return std::ranges::max(plan(shape)); }

  Stage stage_count() const {
    Stage last = 0;
    for (const Plan& each : plans) last = std::max(last, std::ranges::max(each));
    return last + 1;
  }
};

// How a node is picked among those that pass every rule.
enum class Pick : std::uint8_t {
  best_score,    // equal scores go by the scenario's `ties`
  lowest_index,  // whatever `ties` says; all nodes that fit must score the same
  at_random,     // uniformly, as is the GPU for a share
};

class PlacementPolicy {
 public:
  virtual ~PlacementPolicy() = default;

  // Fills scores[i] from nodes[i], lane by lane, with if_it_fits() of a score of 0 or more. Scores
  // are cached, so each must depend on the demand and on that one node's state alone.
  virtual void score(const Demand& demand, std::span<const NodeBlock> nodes,
                     std::span<ScoreBlock> scores) const = 0;

  // If true, score() only tells which nodes fit, and choose() scores those.
  virtual bool scores_devices() const { return false; }

  // Asked only about a node with room for the request, GPU memory included. The score must be 0 or
  // more, any device that it names must hold its share, and both must depend on the arguments
  // alone.
  virtual Choice choose(const Request& /*request*/, const NodeView& /*node*/) const { return {}; }

  virtual Pick pick() const { return Pick::best_score; }

  // Hears of each job that joins the queue. Scores may change only with the epoch, and that only
  // here.
  virtual void observe_arrival(std::span<const Task> /*tasks*/) {}
  std::uint32_t epoch() const { return epoch_; }

  // A scorer for the batches that reach its break-even, if there is one besides the CPU. It keeps
  // references to the policy and the nodes.
  virtual std::unique_ptr<BatchScorer> accelerator(const NodeSource& /*nodes*/) const {
    return nullptr;
  }

  // Null unless jobs hold out for some nodes.
  virtual const Patience* patience() const { return nullptr; }

  // A score in the policy's own units, for people to read.
  virtual double value_of(Score score) const { return score; }

 protected:
  void start_epoch() { ++epoch_; }

 private:
  std::uint32_t epoch_ = 0;
};

class Estimator {
 public:
  virtual ~Estimator() = default;

  // How long the job will run, from 0 to kForever. Asked once, on its arrival. This is the only way
  // by which the real duration can reach a scheduler.
  virtual Time estimate(const JobView& job, Time real_duration) = 0;

  virtual void observe_finish(const JobView& /*job*/, Time /*ran_for*/) {}
};

// A job's place in the queue: the lowest goes first, and equal ranks go in file order.
struct QueueRank {
  std::int64_t major = 0;
  std::int64_t minor = 0;

  auto operator<=>(const QueueRank&) const = default;
};

struct QueueOrder {
  // Asked whenever the job joins the queue, and must give the same each time.
  std::function<QueueRank(const JobView& job, Time estimate)> rank{};

  // If true, `major` must be 0, and the queue puts in its place the dominant share of the cluster
  // that the job's user holds at each moment.
  bool is_fair_share = false;
};

}  // namespace berth
