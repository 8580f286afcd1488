#include "experiments/studies/waste.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "run/inputs.hpp"

namespace berth {
namespace {

// Those of the published case study.
constexpr double kUsualPrice = 3;
constexpr std::int64_t kUsualFleet = 100;

std::int64_t listed_gpus(const UsageSource& source) {
  std::int64_t gpus = 0;
  for (const auto& model : source.gpus_by_model) gpus += model.second;
  return gpus;
}

WasteCost cost_of(const WasteSums& all, const UsageSource& source, const WasteOptions& options) {
  constexpr double kHoursInAYear = 365 * 24;
  const std::int64_t listed = listed_gpus(source);
  WasteCost cost{.price = options.price.value_or(kUsualPrice),
                 .is_assumed = !options.price,
                 .fleet_gpus = options.gpus.value_or(listed > 0 ? listed : kUsualFleet)};
  if (const std::optional<double> idle_share = all.idle_share()) {
    cost.requested = all.gpu_hours * cost.price;
    cost.idle = all.idle_gpu_hours * cost.price;
    cost.fleet_year =
        static_cast<double>(cost.fleet_gpus) * kHoursInAYear * cost.price * *idle_share;
  }
  return cost;
}

void add_sums(const Summary::Key& key, const WasteSums& sums, const WasteStudy& study) {
  const auto if_any = [](auto count, double value) {
    return count > 0 ? std::optional(value) : std::nullopt;
  };
  const WasteSums& all = study.waste.all;
  key["instances"].set(sums.instances);
  key["mean_util"].set(sums.mean_util());
  key["mean_requested"].set(sums.mean_requested());
  key["over_requested"].set(sums.over_requested());
  key["mean_memory"].set(sums.mean_memory());
  key["memory_held"].set(if_any(all.with_memory, sums.memory));
  key["memory_wasted"].set(if_any(all.with_memory, sums.wasted_memory));
  key["wasted_fraction"].set(sums.memory_wasted());
  key["share_of_waste"].set(ratio_of(sums.wasted_memory, all.wasted_memory));
  key["timed_instances"].set(sums.timed);
  key["memory_time_wasted"].set(sums.memory_time_wasted());
  key["share_of_time_waste"].set(ratio_of(sums.wasted_memory_hours, all.wasted_memory_hours));
  key["idle_gpu_hours"].set(if_any(all.gpu_hours, sums.idle_gpu_hours));
  key["idle_share"].set(sums.idle_share());
  key["idle_cost"].set(if_any(all.gpu_hours, sums.idle_gpu_hours * study.cost.price));
}

void add_totals(Summary& summary, const WasteStudy& study) {
  const Waste& waste = study.waste;
  const WasteSums& all = waste.all;
  summary["instances"].set(all.instances);
  const Summary::Key util = summary["util"];
  util["instances"].set(all.measured);
  util["mean"].set(all.mean_util());
  util["median"].set(waste.median_util);
  util["zero_share"].set(waste.share_in_first(1));
  util["under_10_share"].set(waste.share_in_first(3));
  summary["memory_time_wasted"].set(all.memory_time_wasted());
  summary["over_requested"].set(all.over_requested());

  const Summary::Key memory = summary["memory"];
  memory["basis"].set(std::string_view(study.source.memory_is_peak ? "peak" : "mean"));
  memory["instances"].set(all.with_memory);
  memory["mean"].set(all.mean_memory());
  memory["held"].set(all.memory);
  memory["wasted"].set(all.wasted_memory);
  memory["wasted_fraction"].set(all.memory_wasted());
  memory["timed_instances"].set(all.timed);
  memory["hours_held"].set(all.memory_hours);
  memory["hours_wasted"].set(all.wasted_memory_hours);

  const Summary::Key requests = summary["requests"];
  requests["instances"].set(all.with_request);
  requests["mean_requested"].set(all.mean_requested());
  requests["mean_used"].set(all.mean_used());
  requests["mean_gap"].set(all.mean_gap());
  requests["median_gap"].set(waste.median_gap);
  requests["gpu_hours"].set(all.gpu_hours);
  requests["idle_gpu_hours"].set(all.idle_gpu_hours);
  requests["idle_share"].set(all.idle_share());

  const Summary::Key cost = summary["cost"];
  cost["price"].set(study.cost.price);
  cost["price_is_assumed"].set(study.cost.is_assumed);
  cost["requested"].set(study.cost.requested);
  cost["idle"].set(study.cost.idle);
  cost["fleet_gpus"].set(study.cost.fleet_gpus);
  cost["fleet_idle_per_year"].set(study.cost.fleet_year);
}

void add_ranking(const Summary::Key& root, const std::vector<NamedWaste>& ranked,
                 const WasteStudy& study) {
  root.set(Summary::List{});
  for (std::size_t rank = 0; const auto& [name, sums] : study.worst(ranked)) {
    const Summary::Key key = root[rank++];
    key["name"].set(name);
    add_sums(key, sums, study);
  }
}

}  // namespace

WasteStudy study_waste(const WorkloadSpec& spec, const WasteOptions& options) {
  WasteMeter meter;
  const UsageSink sink = [&meter](const UsageRow& row) { meter.add(row); };
  WasteStudy study{.top = options.top};
  if (spec.parts.empty() && !spec.synthetic && is_identity(spec.transforms) && !spec.merge &&
      !spec.rewrites.any()) {
    study.source = stream_usage(spec.trace, options.in_parallel, sink);
    study.name =
        describe_source(spec, {.format = study.source.format, .synthetic = study.source.synthetic});
  } else {
    const Trace trace = load_trace(spec);
    study.name = describe_source(spec, trace);
    study.source = usage_of(trace, printable(study.name), sink);
  }
  study.waste = std::move(meter).finish(study.source);
  study.cost = cost_of(study.waste.all, study.source, options);
  return study;
}

Summary summarize(const WasteStudy& study) {
  const Waste& waste = study.waste;
  const UsageSource& source = study.source;
  Summary summary;
  summary["format"].set(kResultFormat);
  summary["workload"]["format"].set(source.format);
  summary["workload"]["synthetic"].set(source.synthetic);
  summary["audit"].set(source.audit);
  add_totals(summary, study);
  for (std::size_t at = 0; at < kUtilBuckets.size(); ++at) {
    const Summary::Key key = summary["buckets"][at];
    key["name"].set(kUtilBuckets[at].name);
    key["share"].set(ratio_of(waste.buckets[at].instances, waste.all.measured));
    add_sums(key, waste.buckets[at], study);
  }
  for (const auto& [name, sums] : waste.models) add_sums(summary["gpu_types"][name], sums, study);
  add_ranking(summary["users"], waste.users, study);
  add_ranking(summary["groups"], waste.groups, study);
  if (source.machines > 0) {
    summary["cluster"]["machines"].set(source.machines);
    summary["cluster"]["gpus"].set(listed_gpus(source));
    for (const auto& [model, gpus] : source.gpus_by_model)
      summary["cluster"]["gpu_types"][model.empty() ? "unknown" : model].set(gpus);
  }
  for (const PublishedFigure& figure : published_figures(study)) {
    summary["published"][figure.key]["ours"].set(figure.ours);
    summary["published"][figure.key]["published"].set(figure.published);
  }
  return summary;
}

}  // namespace berth
