#include "sim/engine/timeline.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace berth {
namespace {

// The curves whose peaks thinning keeps.
auto curves(const Sample& sample) {
  const Resources& held = sample.allocated;
  return std::array{sample.running, sample.waiting, sample.total_stranded(),
                    held.cpu,       held.memory,    held.disk,
                    held.gpu,       held.rdma};
}

constexpr std::size_t kCurves = std::tuple_size_v<decltype(curves(Sample{}))>;

// The positions of the first and last sample and of each curve's peak, in order, with repeats.
std::array<std::size_t, kCurves + 2> landmarks(std::span<const Sample> samples) {
  std::array<std::size_t, kCurves + 2> positions{};
  auto peaks = curves(samples.front());
  for (std::size_t position = 1; position < samples.size(); ++position) {
    const auto values = curves(samples[position]);
    for (std::size_t curve = 0; curve < kCurves; ++curve) {
      if (values[curve] <= peaks[curve]) continue;
      peaks[curve] = values[curve];
      positions[curve] = position;
    }
  }
  positions.back() = samples.size() - 1;
  std::ranges::sort(positions);
  return positions;
}

}  // namespace

Timeline::Timeline(RunResult& result, std::size_t roles, const Coverage& coverage)
    : result_(result), running_by_role_(roles), averaged_(coverage.means.with_length()) {
  result.coverage = coverage;
  result.peaks.running_by_role.resize(roles);
  result.timeline.reserve(std::min(kMaxSamples, 2 * result.jobs.size() + 1));
}

void Timeline::count_running(NameId role, std::int64_t jobs) {
  running_by_role_[role] += jobs;
  if (running_by_role_[role] > result_.peaks.running_by_role[role]) risen_roles_.push_back(role);
}

void Timeline::record(const Sample& sample) {
  if (!result_.timeline.empty()) {
    const Sample& last = result_.timeline.back();
    const auto span = static_cast<double>(averaged_.overlap(last.time, sample.time));
    Integrals& sums = result_.integrals;
    sums.allocated += last.allocated.as<double>() * span;
    for (const Reason reason : kStrandingCauses)
      sums.stranded[reason] += span * static_cast<double>(last.stranded[reason]);
  }

  const Period& counted = result_.coverage.totals;
  if (sample.time <= counted.from) {
    // Of all that comes before the period, only the state in which it begins counts.
    result_.peaks = {.running_by_role = running_by_role_};
  }
  if (sample.time < counted.to) note_peaks(sample);
  risen_roles_.clear();

  if (result_.timeline.size() == kMaxSamples) thin();
  result_.timeline.push_back(sample);
  result_.end = sample.time;
}

void Timeline::note_peaks(const Sample& sample) {
  Peaks& peaks = result_.peaks;
  peaks.running = std::max(peaks.running, sample.running);
  peaks.waiting = std::max(peaks.waiting, sample.waiting);
  peaks.allocated = most_of(peaks.allocated, sample.allocated);
  peaks.stranded = std::max(peaks.stranded, sample.total_stranded());
  for (const NameId role : risen_roles_) {
    peaks.running_by_role[role] = std::max(peaks.running_by_role[role], running_by_role_[role]);
  }
}

// Cuts time into buckets, few enough that their landmarks fill at most half the list.
void Timeline::thin() {
  constexpr Time kMaxBuckets = kMaxSamples / 2 / (kCurves + 2);
  std::vector<Sample>& samples = result_.timeline;
  while (samples.back().time / bucket_ >= kMaxBuckets) bucket_ *= 2;
  std::size_t kept = 0;
  for (std::span<const Sample> rest = samples; !rest.empty();) {
    const Time end = (rest.front().time / bucket_ + 1) * bucket_;
    const auto bucket =
        rest.first(std::ranges::lower_bound(rest, end, {}, &Sample::time) - rest.begin());
    auto positions = landmarks(bucket);
    for (const std::size_t position :
         std::span(positions.begin(), std::ranges::unique(positions).begin())) {
      samples[kept++] = bucket[position];
    }
    rest = rest.subspan(bucket.size());
  }
  samples.resize(kept);
}

}  // namespace berth
