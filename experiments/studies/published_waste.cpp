// The figures of affinode's case study of the real PAI v2020 tables, "Mean GPU utilisation: 10.5%".
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "experiments/studies/waste.hpp"

namespace berth {
namespace {

using FigureUnit = PublishedFigure::Unit;

constexpr std::int64_t kRealSensorRows = 3'033'232;

// Over the rows with a duration.
struct BucketRow {
  double instances;
  double wasted;
  double share_of_waste;
};

constexpr std::array<BucketRow, kUtilBuckets.size()> kBuckets{{{394'903, 1.0, 0.008},
                                                               {687'521, 0.974, 0.313},
                                                               {288'338, 0.928, 0.184},
                                                               {374'720, 0.807, 0.308},
                                                               {147'513, 0.610, 0.111},
                                                               {89'656, 0.360, 0.064},
                                                               {21'923, 0.097, 0.012}}};

// Over all rows; the study gives these for the first few buckets only.
constexpr std::array kBucketShares{0.345, 0.300, 0.109, 0.140, 0.055};
constexpr std::array kBucketMemory{0.12, 1.29, 2.11, 2.74};

struct ModelRow {
  std::string_view name;
  double instances;
  double requested;
  double util;
  double memory;
};

constexpr std::array<ModelRow, 5> kModels{{{"MISC", 1'887'183, 47.7, 6.7, 1.22},
                                           {"T4", 562'367, 55.4, 14.9, 1.23},
                                           {"P100", 466'273, 68.9, 11.8, 2.44},
                                           {"V100", 63'847, 138.6, 22.0, 3.78},
                                           {"V100M32", 43'075, 246.8, 82.8, 18.75}}};

void add_buckets(const Waste& waste, std::vector<PublishedFigure>& all) {
  for (std::size_t at = 0; at < kBuckets.size(); ++at) {
    const WasteSums& ours = waste.buckets[at];
    const auto add = [&](std::string_view key, std::string_view label, FigureUnit unit,
                         double published, std::optional<double> value) {
      all.push_back({fmt::format("buckets.{}.{}", at, key),
                     fmt::format("{}%: {}", kUtilBuckets[at].name, label), unit, published, value});
    };
    if (at < kBucketShares.size()) {
      add("share", "share of instances", FigureUnit::share, kBucketShares[at],
          ratio_of(ours.instances, waste.all.measured));
    }
    if (at < kBucketMemory.size())
      add("mean_memory", "mean memory", FigureUnit::gib, kBucketMemory[at], ours.mean_memory());
    add("timed_instances", "instances with a duration", FigureUnit::count, kBuckets[at].instances,
        static_cast<double>(ours.timed));
    add("memory_time_wasted", "memory-time wasted", FigureUnit::share, kBuckets[at].wasted,
        ours.memory_time_wasted());
    add("share_of_time_waste", "share of the wasted memory-time", FigureUnit::share,
        kBuckets[at].share_of_waste,
        ratio_of(ours.wasted_memory_hours, waste.all.wasted_memory_hours));
  }
}

void add_models(const Waste& waste, std::vector<PublishedFigure>& all) {
  for (const ModelRow& model : kModels) {
    const auto found = std::ranges::find(waste.models, model.name, &NamedWaste::name);
    const WasteSums ours = found != waste.models.end() ? found->sums : WasteSums();
    const auto add = [&](std::string_view key, std::string_view label, FigureUnit unit,
                         double published, std::optional<double> value) {
      all.push_back({fmt::format("gpu_types.{}.{}", model.name, key),
                     fmt::format("{}: {}", model.name, label), unit, published, value});
    };
    add("instances", "instances", FigureUnit::count, model.instances,
        static_cast<double>(ours.instances));
    add("mean_requested", "mean request", FigureUnit::percent, model.requested,
        ours.mean_requested());
    add("mean_util", "mean utilisation", FigureUnit::percent, model.util, ours.mean_util());
    add("mean_memory", "mean memory", FigureUnit::gib, model.memory, ours.mean_memory());
  }
}

}  // namespace

std::vector<PublishedFigure> published_figures(const WasteStudy& study) {
  const Waste& waste = study.waste;
  const WasteSums& sums = waste.all;
  if (!study.source.is_sensor_table || sums.instances != kRealSensorRows) return {};
  std::vector<PublishedFigure> all{
      {"util.mean", "mean utilisation", FigureUnit::percent, 10.5, sums.mean_util()},
      {"util.median", "median utilisation", FigureUnit::percent, 1.5, waste.median_util},
      {"util.zero_share", "instances at 0%", FigureUnit::share, 0.345, waste.share_in_first(1)},
      {"util.under_10_share", "instances under 10%", FigureUnit::share, 0.754,
       waste.share_in_first(3)},
      {"memory.timed_instances", "instances with a duration", FigureUnit::count, 2'009'243,
       static_cast<double>(sums.timed)},
      {"memory_time_wasted", "memory-time wasted", FigureUnit::share, 0.544,
       sums.memory_time_wasted()},
      {"over_requested", "instances below their request", FigureUnit::share, 0.979,
       sums.over_requested()},
      {"requests.mean_requested", "mean request", FigureUnit::percent, 68, sums.mean_requested()},
      {"requests.mean_gap", "mean gap to the request", FigureUnit::points, 46.8, sums.mean_gap()},
      {"requests.median_gap", "median gap to the request", FigureUnit::points, 25,
       waste.median_gap}};
  for (PublishedFigure& figure : all) figure.is_headline = true;
  add_buckets(waste, all);
  add_models(waste, all);
  return all;
}

}  // namespace berth
