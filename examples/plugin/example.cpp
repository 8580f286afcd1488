// A placement policy, a queue order and a whole scheduler, as a plugin.
#include <cmath>
#include <map>

#include <berth/plugin.hpp>

namespace {

using namespace berth::plugin;

// Leaves each node with as near as it can to `cores_per_gpu` free cores for every idle GPU.
Choice keep_ratio(const Instance& instance, const Node& node, Values values) {
  const auto cores = static_cast<double>(node.free.cpu - instance.request.cpu) / 1000;
  const auto gpus = static_cast<double>(node.free.gpu - instance.request.gpu) / 1000;
  return {.score = -std::abs(cores - values[0] * gpus)};
}

double gpu_time(const Job& job) {
  return static_cast<double>(job.total.gpu) * static_cast<double>(job.estimate);
}

// Jobs take turns: while any waits, one that has run for a whole quantum goes to the back.
class RoundRobin final : public Scheduler {
 public:
  explicit RoundRobin(Values values) : quantum_(std::llround(values[0] * 1000)) {}

  void on_instant(const Changes& /*changes*/, Cluster& cluster) override {
    start_what_fits(cluster);
    if (cluster.waiting(1).empty()) return;
    for (const JobId job : cluster.running()) {
      if (!cluster.job(job).is_service && turn_ends_[job] <= cluster.now()) cluster.suspend(job);
    }
    start_what_fits(cluster);
  }

 private:
  void start_what_fits(Cluster& cluster) {
    for (const JobId job : cluster.waiting()) {
      if (cluster.try_start(job)) cluster.wake_at(turn_ends_[job] = cluster.now() + quantum_);
    }
  }

  std::int64_t quantum_;
  std::map<JobId, std::int64_t> turn_ends_;
};

}  // namespace

BERTH_PLUGIN(registry) {
  registry.add_placement("keep-ratio", "keeps free cores in step with idle GPUs", keep_ratio,
                         {{.name = "cores_per_gpu", .preset = 12, .min = 0}});
  registry.add_queue_order("least-gpu-time", "the fewest GPU-hours first", gpu_time);
  registry.add_scheduler("round-robin", "batch jobs take turns", make_scheduler<RoundRobin>,
                         {{.name = "quantum_seconds", .preset = 3600, .min = 1}});
}
