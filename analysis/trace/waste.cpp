#include "analysis/trace/waste.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

namespace berth {
namespace {

WasteSums sums_of(const UsageRow& row) {
  WasteSums sums{.instances = row.count};
  if (!row.percent) return sums;
  const double percent = *row.percent;
  const auto count = static_cast<double>(row.count);
  const double hours = row.seconds.value_or(0) / to_seconds(kHour);
  sums.measured = row.count;
  sums.util = percent * count;
  if (row.memory_gib) {
    sums.with_memory = row.count;
    sums.memory = *row.memory_gib * count;
    sums.wasted_memory = sums.memory * std::max(0.0, 1 - percent / (100 * row.devices));
    sums.timed = row.seconds ? row.count : 0;
    sums.memory_hours = sums.memory * hours;
    sums.wasted_memory_hours = sums.wasted_memory * hours;
  }
  if (row.requested) {
    sums.with_request = row.count;
    sums.below_request = percent < *row.requested ? row.count : 0;
    sums.requested = *row.requested * count;
    sums.used = sums.util;
    const double hours_of_a_percent = hours * count * row.gpus / 100;
    sums.gpu_hours = *row.requested * hours_of_a_percent;
    sums.idle_gpu_hours = std::max(0.0, *row.requested - percent) * hours_of_a_percent;
  }
  return sums;
}

std::size_t bucket_of(double percent) {
  if (percent == 0) return 0;
  return std::ranges::count_if(kUtilBuckets,
                               [&](const UtilBucket& bucket) { return percent >= bucket.from; }) -
         1;
}

WasteSums& at(auto& sums, std::size_t position) {
  if (position >= sums.size()) sums.resize(position + 1);
  return sums[position];
}

std::vector<NamedWaste> ranked(const std::vector<WasteSums>& by_id, const NameTable& names) {
  std::vector<NamedWaste> all;
  for (NameId id = kNoName + 1; id < by_id.size(); ++id) {
    if (by_id[id].measured > 0) all.push_back({names[id], by_id[id]});
  }
  const auto waste_of = [](const NamedWaste& one) {
    return std::tie(one.sums.idle_gpu_hours, one.sums.wasted_memory_hours, one.sums.wasted_memory);
  };
  std::ranges::sort(all, [&](const NamedWaste& one, const NamedWaste& other) {
    return waste_of(one) != waste_of(other) ? waste_of(one) > waste_of(other)
                                            : one.name < other.name;
  });
  return all;
}

}  // namespace

WasteSums& WasteSums::operator+=(const WasteSums& more) {
  instances += more.instances;
  measured += more.measured;
  util += more.util;
  with_memory += more.with_memory;
  memory += more.memory;
  wasted_memory += more.wasted_memory;
  timed += more.timed;
  memory_hours += more.memory_hours;
  wasted_memory_hours += more.wasted_memory_hours;
  with_request += more.with_request;
  below_request += more.below_request;
  requested += more.requested;
  used += more.used;
  gpu_hours += more.gpu_hours;
  idle_gpu_hours += more.idle_gpu_hours;
  return *this;
}

std::optional<double> Waste::share_in_first(std::size_t count) const {
  std::int64_t instances = 0;
  for (const WasteSums& bucket : std::span(buckets).first(count)) instances += bucket.instances;
  return ratio_of(instances, all.measured);
}

void WasteMeter::Sample::add(double value, std::int64_t count) {
  if (runs_.empty() || runs_.back().value != value) runs_.push_back({value, 0});
  runs_.back().count += count;
  size_ += count;
}

// From 0.
double WasteMeter::Sample::at_rank(std::int64_t rank) {
  std::span<Run> rest = runs_;
  while (rest.size() > 1) {
    const std::span<Run> lower = rest.first(rest.size() / 2);
    std::ranges::nth_element(rest, lower.end(), {}, &Run::value);
    std::int64_t below = 0;
    for (const Run& run : lower) below += run.count;
    rest = rank < below ? lower : rest.subspan(lower.size());
    if (rank >= below) rank -= below;
  }
  return rest.front().value;
}

std::optional<double> WasteMeter::Sample::median() {
  if (size_ == 0) return std::nullopt;
  const double lower = at_rank((size_ - 1) / 2);
  // The upper one is the same, or else the next larger.
  std::int64_t up_to_lower = 0;
  double next = std::numeric_limits<double>::infinity();
  for (const Run& run : runs_) {
    up_to_lower += run.value <= lower ? run.count : 0;
    if (run.value > lower) next = std::min(next, run.value);
  }
  return up_to_lower > size_ / 2 ? lower : std::midpoint(lower, next);
}

void WasteMeter::add(const UsageRow& row) {
  const WasteSums sums = sums_of(row);
  at(by_model_, row.model) += sums;
  at(by_owner_, row.owner) += sums;
  if (!row.percent) return;
  buckets_[bucket_of(*row.percent)] += sums;
  utils_.add(*row.percent, row.count);
  if (row.requested) gaps_.add(*row.requested - *row.percent, row.count);
}

Waste WasteMeter::finish(const UsageSource& source) && {
  Waste waste{.median_util = utils_.median(), .median_gap = gaps_.median(), .buckets = buckets_};
  constexpr std::string_view kUnknown = "unknown";
  if (const auto namesake = source.models.find(kUnknown); namesake && *namesake < by_model_.size())
    by_model_[kNoName] += std::exchange(by_model_[*namesake], {});
  for (NameId model = 0; model < by_model_.size(); ++model) {
    if (by_model_[model].instances == 0) continue;
    waste.all += by_model_[model];
    waste.models.push_back(
        {model == kNoName ? std::string(kUnknown) : source.models[model], by_model_[model]});
  }
  std::ranges::sort(waste.models, [](const NamedWaste& one, const NamedWaste& other) {
    return std::tie(other.sums.instances, one.name) < std::tie(one.sums.instances, other.name);
  });

  std::vector<WasteSums> by_user(source.users.size());
  std::vector<WasteSums> by_group(source.groups.size());
  for (std::size_t owner = 0; const WasteSums& sums : by_owner_) {
    const auto [user, group] = source.owners[owner++];
    by_user[user] += sums;
    by_group[group] += sums;
  }
  waste.users = ranked(by_user, source.users);
  waste.groups = ranked(by_group, source.groups);
  return waste;
}

}  // namespace berth
