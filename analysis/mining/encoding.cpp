#include "analysis/mining/encoding.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "analysis/mining/ratio.hpp"

namespace berth::mining {
namespace {

// The commonest value, and the least of equally common ones, if it has so many.
std::optional<double> standard_of(std::span<const double> sorted, std::uint64_t least) {
  std::optional<double> standard;
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto end = std::upper_bound(run, sorted.end(), *run);
    if (std::cmp_greater_equal(end - run, least)) {
      standard = *run;
      least = end - run + 1;
    }
    run = end;
  }
  return standard;
}

class Encoder {
 public:
  Encoder(const Feature& feature, const Workload& workload, std::span<const JobId> sample,
          const FeatureOptions& options)
      : workload_(workload), sample_(sample), options_(options) {
    result_.feature = feature.name;
    result_.item_of.assign(workload.jobs().size(), Encoding::kUnknown);
  }

  void operator()(const Number& number) {
    result_.unit = number.unit;
    std::vector<double> values;
    values.reserve(sample_.size());
    for (const JobId job : sample_) {
      if (const auto value = number.value(job)) values.push_back(*value);
    }
    const std::uint64_t enough = Ratio(options_.standard_share).of(values.size());
    const auto is_zero = [&](double value) {
      return !number.zero.empty() && value <= number.zero_up_to;
    };
    std::erase_if(values, is_zero);
    std::ranges::sort(values);
    const std::optional<double> standard =
        number.may_be_standard ? standard_of(values, enough) : std::nullopt;
    if (standard) std::erase(values, *standard);

    const std::int32_t zero =
        number.zero.empty() ? 0 : add_bin(number.zero, {0, number.zero_up_to, true});
    const std::int32_t usual = standard ? add_bin("Std", {*standard, *standard, true}) : 0;
    const auto first = static_cast<std::int32_t>(result_.items.size());
    const std::vector<double> edges = add_bins(values);
    for (JobId job = 0; job < result_.item_of.size(); ++job) {
      const std::optional<double> value = number.value(job);
      if (!value) continue;
      const auto bin =
          static_cast<std::int32_t>(std::ranges::upper_bound(edges, *value) - edges.begin());
      result_.item_of[job] = is_zero(*value)     ? zero
                             : value == standard ? usual
                             : values.empty()    ? Encoding::kNoItem
                                                 : first + bin;
    }
  }

  void operator()(const Label& label) {
    NameTable names;
    for (JobId job = 0; job < result_.item_of.size(); ++job) {
      if (const auto name = label(job))
        result_.item_of[job] = static_cast<std::int32_t>(names.intern(*name)) + Encoding::kNoItem;
    }
    result_.items.reserve(names.size());
    for (NameId id = 1; id < names.size(); ++id) result_.items.push_back({names[id]});
  }

  // The busiest are taken until they have their share of the jobs, and the least busy while they
  // stay within theirs.
  void operator()(const Activity& activity) {
    constexpr std::int32_t kFrequent = 0;
    constexpr std::int32_t kRare = 1;
    const NameTable& names = *activity.names;
    std::vector<std::uint64_t> jobs(names.size());
    for (const JobId job : sample_) ++jobs[workload_.jobs()[job].*activity.owner];
    const std::uint64_t all = sample_.size() - jobs[kNoName];
    std::vector<NameId> order(names.size() - 1);
    std::iota(order.begin(), order.end(), 1);
    std::ranges::sort(order, [&](NameId one, NameId other) {
      return jobs[one] != jobs[other] ? jobs[one] > jobs[other] : names[one] < names[other];
    });

    const Ratio frequent_share(options_.frequent_share);
    const Ratio rare_share(options_.rare_share);
    std::vector<std::int32_t> classes(names.size(), Encoding::kNoItem);
    classes[kNoName] = Encoding::kUnknown;
    std::vector<std::uint64_t> frequent;
    std::vector<std::uint64_t> rare;
    std::uint64_t before = 0;
    for (const NameId owner : order) {
      if (!frequent_share.reached_by(before, all)) {
        classes[owner] = kFrequent;
        frequent.push_back(jobs[owner]);
      } else if (activity.has_rare && !rare_share.passed_by(all - before, all)) {
        classes[owner] = kRare;
        if (jobs[owner] > 0) rare.push_back(jobs[owner]);
      }
      before += jobs[owner];
    }
    add_class("Freq", frequent);
    if (activity.has_rare) add_class("Rare", rare);
    for (JobId job = 0; job < result_.item_of.size(); ++job)
      result_.item_of[job] = classes[workload_.jobs()[job].*activity.owner];
  }

  Encoding finish() && {
    for (const JobId job : sample_) {
      if (result_.item_of[job] >= 0) ++result_.items[result_.item_of[job]].count;
    }
    return std::move(result_);
  }

 private:
  std::int32_t add_bin(std::string_view name, Bin bin) {
    result_.items.push_back({fmt::format("{} = {}", result_.feature, name), bin});
    return static_cast<std::int32_t>(result_.items.size() - 1);
  }

  std::vector<double> add_bins(std::span<const double> sorted) {
    if (sorted.empty()) return {};
    std::vector<double> edges = bin_edges(sorted, options_.bins);
    for (std::size_t at = 0; at <= edges.size(); ++at) {
      const bool is_last = at == edges.size();
      add_bin(fmt::format("Bin{}", at + 1), {at == 0 ? sorted.front() : edges[at - 1],
                                             is_last ? sorted.back() : edges[at], is_last});
    }
    return edges;
  }

  // `jobs` is of each member, falling.
  void add_class(std::string_view name, std::span<const std::uint64_t> jobs) {
    ItemFacts& item = result_.items.emplace_back(fmt::format("{} {}", name, result_.feature));
    if (jobs.size() == 1) item.note = fmt::format("1 with {} jobs", jobs.front());
    if (jobs.size() > 1)
      item.note = fmt::format("{} with {} to {} jobs", jobs.size(), jobs.back(), jobs.front());
  }

  const Workload& workload_;
  std::span<const JobId> sample_;
  const FeatureOptions& options_;
  Encoding result_;
};

}  // namespace

std::vector<double> bin_edges(std::span<const double> sorted, std::int64_t bins) {
  std::vector<double> edges;
  if (sorted.front() == sorted.back()) return edges;
  edges.reserve(bins);
  double previous = sorted.front();
  for (std::int64_t bin = 1; bin < bins; ++bin) {
    // The first value at or above the interpolated percentile, so both give the same bins.
    const double percentile = sorted[((std::ssize(sorted) - 1) * bin + bins - 1) / bins];
    // A value that fills a whole bin stays in it, and the next begins above it.
    const auto above = std::ranges::upper_bound(sorted, percentile);
    edges.push_back(percentile == previous && above != sorted.end() ? *above : percentile);
    previous = percentile;
  }
  return edges;
}

Encoding encode(const Feature& feature, const Workload& workload, std::span<const JobId> sample,
                const FeatureOptions& options) {
  Encoder encoder(feature, workload, sample, options);
  std::visit(encoder, feature.source);
  return std::move(encoder).finish();
}

}  // namespace berth::mining
