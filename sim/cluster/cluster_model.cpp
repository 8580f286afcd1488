#include "sim/cluster/cluster_model.hpp"

#include <algorithm>

namespace berth {

ClusterModel::ClusterModel(const Workload& workload, const Fleet& fleet,
                           const PlacementPolicy& policy, const SchedulerSettings& settings,
                           const Options& options)
    : fleet_(fleet),
      policy_(policy),
      settings_(settings),
      score_cache_bytes_(options.score_cache_bytes),
      patience_(options.lets_jobs_hold_out && !fleet.pooled ? policy.patience() : nullptr),
      layout_(fleet.pooled ? std::nullopt
                           : std::make_optional<Layout>(
                                 fleet, workload,
                                 std::vector(options.tie_order.begin(), options.tie_order.end()),
                                 patience_)),
      classes_(workload, settings,
               {.pooled = fleet.pooled,
                .by_user = options.by_user,
                .stages = layout_ ? layout_->stage_count() : 1}),
      empty_cluster_(make_allocator(SIZE_MAX)),
      empty_fits_(classes_.size()) {}

std::unique_ptr<Allocator> ClusterModel::make_allocator(std::size_t cache_divisor) const {
  return layout_
             ? make_node_allocator(*layout_, policy_, settings_, score_cache_bytes_ / cache_divisor)
             : make_pooled_allocator(fleet_);
}

std::optional<Reason> ClusterModel::never_fits(ClassId id) {
  Fit& fit = empty_fits_[id];
  const JobClass& job = classes_[id];
  // What the policy has learned matters only to the packing of unlike tasks.
  const std::uint32_t epoch = job.tasks.size() == 1 ? 0 : policy_.epoch();
  if (fit.epoch != epoch) {
    const auto cause = empty_cluster_->why_not(job, 0);
    fit = {epoch, cause ? std::optional(cause->reason) : std::nullopt};
  }
  return fit.refusal;
}

std::optional<Reason> ClusterModel::admit(JobId job, std::optional<Reason> refusal) {
  // A job does not hold out for nodes that could never take it.
  for (;; widen(job)) {
    const auto reason = refusal ? refusal : never_fits(classes_.id_of(job));
    if (!reason || !holds_out(job)) return reason;
  }
}

bool ClusterModel::holds_out(JobId job) const {
  return patience_ != nullptr &&
         std::ranges::any_of(classes_.of(job).tasks, [&](const TaskPlan& task) {
           return patience_->last_stage(task.shape) > classes_.stage_of(job);
         });
}

}  // namespace berth
