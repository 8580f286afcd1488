// A plugin's scheduler, as one of the engine's.
#include <utility>

#include <fmt/core.h>

#include "policies/plugins/adapters.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/engine/scheduler.hpp"

namespace berth {
namespace {

static_assert(plugin::kForever == kForever);

class PluginCluster final : public plugin::Cluster {
 public:
  PluginCluster(const State& state, Actions& actions) : state_(state), actions_(actions) {}

  Time now() const override { return state_.now(); }
  std::vector<JobId> waiting(std::size_t limit) const override { return state_.waiting(limit); }
  std::vector<JobId> running() const override { return state_.running(); }
  plugin::Job job(JobId id) const override {
    const Time estimate = state_.estimate(live(id));
    return plugin_view(state_.job(id), estimate);
  }
  Time run_time(JobId job) const override { return state_.run_time(live(job)); }
  Time work_done(JobId job) const override { return state_.work_done(live(job)); }
  Time remaining(JobId job) const override { return state_.remaining(live(job)); }

  std::vector<plugin::Instance> instances(JobId id) const override {
    const JobView job = state_.job(live(id));
    std::vector<plugin::Instance> all;
    for (const Task& task : job.tasks()) {
      const Shape& shape = job.shape(task);
      const Resources request =
          state_.fleet().pooled ? shape.request : demand_of(shape).as<Amount>();
      all.insert(all.end(), task.count, {amounts_of(request), shape.gpu_memory, job.role_of(task)});
    }
    return all;
  }

  std::vector<NodeId> nodes_of(JobId job) const override {
    std::vector<NodeId> nodes;
    if (!state_.is_running(live(job))) return nodes;
    for (std::size_t task = 0; task < state_.job(job).tasks().size(); ++task) {
      for (const Placement& row : state_.placements(job)) {
        if (row.task == task) nodes.insert(nodes.end(), row.count, row.node);
      }
    }
    return nodes;
  }

  std::size_t node_count() const override {
    return state_.fleet().pooled ? 1 : state_.fleet().nodes.size();
  }

  plugin::Node node(NodeId id) const override {
    if (id >= node_count())
      actions_.refuse(
          fmt::format("asked for node number {}; expected 0 to {}", id, node_count() - 1));
    if (const berth::Cluster* nodes = state_.capacity().nodes()) {
      const Slot slot = nodes->layout().slot_of(id);
      return plugin_view(nodes->view(slot), state_.fleet().type_of(id), nodes->is_closed(slot));
    }
    Resources free = state_.capacity().free();
    for (const Resource resource : kResources) free[resource] %= kUnlimited;
    return {.capacity = amounts_of(free + state_.capacity().allocated()),
            .free = amounts_of(free),
            .gpus = {},
            .rnics = {},
            .gpu_memory = {},
            .pool = "pooled",
            .gpu_model = {},
            .price = 0,
            .is_closed = false};
  }

  bool try_start(JobId job, std::span<const NodeId> nodes) override {
    return actions_.try_start(job, nodes);
  }
  void start(JobId job, std::span<const NodeId> nodes) override { actions_.start(job, nodes); }
  void suspend(JobId job) override { actions_.suspend(job); }
  void drop(JobId job) override { actions_.drop(job); }
  void set_speed(JobId job, double speed) override { actions_.set_speed(job, speed); }
  void wake_at(Time time) override { actions_.wake_at(time); }
  void cancel_wake(Time time) override { actions_.cancel_wake(time); }

 private:
  // To look at a job that is still to arrive would be foresight.
  JobId live(JobId job) const {
    if (job >= state_.job_count() || !state_.is_live(job))
      actions_.refuse(
          fmt::format("asked about job number {}; expected one that has arrived, and had not left "
                      "before this call",
                      job));
    return job;
  }

  const State& state_;
  Actions& actions_;
};

class PluginScheduler final : public Scheduler {
 public:
  PluginScheduler(std::string title, plugin::MakeScheduler make, std::vector<double> values)
      : title_(std::move(title)),
        values_(std::move(values)),
        scheduler_(call_plugin(title_, [&] { return make(values_); })) {
    if (!scheduler_) throw InputError(title_ + " was made as null; expected a scheduler");
  }

  void on_instant(const Changes& changes, const State& state, Actions& actions) override {
    PluginCluster cluster(state, actions);
    call_plugin(title_, [&] {
      scheduler_->on_instant(
          {changes.arrived, changes.finished, changes.cancelled, changes.evicted}, cluster);
    });
  }

 private:
  std::string title_;
  std::vector<double> values_;  // the plugin may keep its view of them
  std::unique_ptr<plugin::Scheduler> scheduler_;
};

}  // namespace

SchedulerFactory adapt_scheduler(const std::string& title, plugin::MakeScheduler make,
                                 const ParameterValues& values) {
  return {.title = title, .make = [title, make, values = values.numbers](const State&) {
            return std::make_unique<PluginScheduler>(title, make, values);
          }};
}

}  // namespace berth
