#include "run/estimates.hpp"

#include <algorithm>
#include <utility>

namespace berth {
namespace {

class RecordedEstimator final : public Estimator {
 public:
  RecordedEstimator(std::unique_ptr<Estimator> inner, std::span<Time> estimates)
      : inner_(std::move(inner)), estimates_(estimates) {}

  Time estimate(const JobView& job, Time real_duration) override {
    return estimates_[job.id()] = inner_->estimate(job, real_duration);
  }
  void observe_finish(const JobView& job, Time ran_for) override {
    inner_->observe_finish(job, ran_for);
  }

 private:
  std::unique_ptr<Estimator> inner_;
  std::span<Time> estimates_;
};

bool keeps_to_its_limit(const Job& job) {
  const Time lifetime =
      job.duration.value_or(job.deletion ? *job.deletion - job.eligible() : kForever);
  return job.time_limit && lifetime <= *job.time_limit;
}

}  // namespace

bool goes_by_estimates(const SchedulerSpec& spec) {
  if (spec.kind != kQueueKind) return spec.policies->kind(spec.kind).uses_estimator;
  return spec.queue == "sjf" || spec.rules.blocking == Blocking::easy ||
         std::ranges::count(queue_orders(), spec.queue, &QueueInfo::name) == 0;
}

std::unique_ptr<Estimator> with_record(std::unique_ptr<Estimator> estimator,
                                       std::span<Time> estimates) {
  return std::make_unique<RecordedEstimator>(std::move(estimator), estimates);
}

std::int64_t count_foreknown(const SchedulerSpec& spec, const Workload& workload) {
  const bool is_oracle = spec.estimator == "oracle";
  if (!goes_by_estimates(spec) || !(is_oracle || spec.estimator == "requested")) return 0;
  return std::ranges::count_if(
      workload.jobs(), [&](const Job& job) { return is_oracle || !keeps_to_its_limit(job); });
}

}  // namespace berth
