// A placement policy and a queue order, as a plugin.
#include <cmath>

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

}  // namespace

BERTH_PLUGIN(registry) {
  registry.add_placement("keep-ratio", "keeps free cores in step with idle GPUs", keep_ratio,
                         {{.name = "cores_per_gpu", .preset = 12, .min = 0}});
  registry.add_queue_order("least-gpu-time", "the fewest GPU-hours first", gpu_time);
}
