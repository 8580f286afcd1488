#include "workloads/formats/published/philly_usage.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "io/tables/cell.hpp"
#include "io/tables/layout.hpp"
#include "workloads/formats/published/device_mean.hpp"

namespace berth::philly {
namespace {

constexpr std::size_t kKeyCells = 2;  // the time and the machine
constexpr std::size_t kMaxGpusInARow = 8;

constexpr Cause kRunTogether{
    "too_many_readings",
    "the row has readings for more than 8 GPUs, so it is not known which is whose"};

// A GPU that a job held at the time of a row.
struct Holder {
  std::size_t gpu;
  JobId job;
};

// Where the log gives a GPU to two jobs at once, the later start has it.
const Hold* hold_at(const std::vector<Hold>& holds, Time time) {
  const auto after = std::ranges::upper_bound(holds, time, {}, &Hold::start);
  return after != holds.begin() && time < std::prev(after)->end ? &*std::prev(after) : nullptr;
}

// The rows of one utilisation file. It is no Table, since a row is as wide as its machine.
class Rows {
 public:
  Rows(const Member& member, const Holds& holds)
      : holds_(&holds),
        lines_(member),
        dialect_(find_header(member, {.columns = {"time"}, .headerless = {"time"}}).dialect) {}

  bool next() {
    while (const auto line = lines_.next()) {
      row_.split(*line, dialect_);
      if (row_.empty_from(0) || same_column_name(row_[0], "time")) continue;
      ++count_;
      find_holders();
      return true;
    }
    return false;
  }

  std::span<const Holder> holders() const { return holders_; }
  std::optional<double> reading(std::size_t at, std::string_view column) const {
    return cell(kKeyCells + at, column).optional_measurement();
  }
  bool has_more_readings_than(std::size_t count) const {
    return !row_.empty_from(kKeyCells + count);
  }
  const Place& place() const { return lines_.place(); }
  std::int64_t count() const { return count_; }

 private:
  Cell cell(std::size_t at, std::string_view column) const {
    return {at < row_.size() ? row_[at] : std::string_view(), column, place()};
  }

  // The job log is in UTC, which its ids show, so the rows' PDT and PST are honoured.
  void find_holders() {
    holders_.clear();
    const Time time = cell(0, "time").date();
    const std::string_view name = cell(1, "machine_id").name();
    if (machine_ == holds_->end() || machine_->first != name) machine_ = holds_->find(name);
    if (machine_ == holds_->end()) return;
    for (std::size_t gpu = 0; gpu < machine_->second.size(); ++gpu) {
      if (const Hold* hold = hold_at(machine_->second[gpu], time))
        holders_.push_back({gpu, hold->job});
    }
  }

  const Holds* holds_;
  Holds::const_iterator machine_ = holds_->end();
  LineReader lines_;
  Dialect dialect_;
  Row row_;
  std::vector<Holder> holders_;
  std::int64_t count_ = 0;
};

using Means = std::vector<DeviceMean>;  // by job

void add_gpu(const Rows& rows, Means& means, TraceBuilder& trace) {
  if (rows.has_more_readings_than(kMaxGpusInARow)) {
    trace.leave_out(kRunTogether, rows.place());
    return;
  }
  for (const auto& [gpu, job] : rows.holders()) means[job].add(rows.reading(gpu, "gpu_util"));
}

void add_cpu(const Rows& rows, Means& means, TraceBuilder& /*trace*/) {
  if (rows.holders().empty()) return;
  const std::optional<double> percent = rows.reading(0, "cpu_util");
  for (const Holder& holder : rows.holders()) means[holder.job].add(percent);
}

// A machine's used memory is shared out equally between the GPUs that are held.
void add_memory(const Rows& rows, Means& means, TraceBuilder& /*trace*/) {
  constexpr double kKiBInAGiB = 1 << 20;
  if (rows.holders().empty()) return;
  const std::optional<double> total = rows.reading(0, "mem_total");
  const std::optional<double> free = rows.reading(1, "mem_free");
  if (!total || !free || *total == 0 || *free > *total) return;
  const double share = (*total - *free) / kKiBInAGiB / static_cast<double>(rows.holders().size());
  for (const Holder& holder : rows.holders()) means[holder.job].add(share);
}

}  // namespace

void join_usage(const Input& input, Holds holds, TraceBuilder& trace) {
  for (auto& [name, machine] : holds) {
    for (std::vector<Hold>& of_gpu : machine) std::ranges::stable_sort(of_gpu, {}, &Hold::start);
  }
  const Workload& workload = trace.workload();
  const auto means_of = [&](std::string_view file, auto add) {
    Means means(workload.jobs().size());
    const Member* member = input.find(file);
    if (member == nullptr) return means;
    Rows rows(*member, holds);
    while (rows.next()) add(rows, means, trace);
    trace.count_rows(rows.count());
    if (std::ranges::none_of(means, [](const DeviceMean& one) { return one.mean().has_value(); }))
      trace.warn(fmt::format("{}: no reading falls in any job's time on a machine", member->name));
    return means;
  };
  const Means gpu = means_of("cluster_gpu_util", add_gpu);
  const Means cpu = means_of("cluster_cpu_util", add_cpu);
  const Means memory = means_of("cluster_mem_util", add_memory);

  for (JobId job = 0; job < gpu.size(); ++job) {
    const Usage usage{.gpu_percent = gpu[job].total(workload, job),
                      .memory_gib = memory[job].total(workload, job),
                      .host_cpu_percent = cpu[job].mean()};
    if (usage.gpu_percent || usage.memory_gib || usage.host_cpu_percent) trace.usage(job) = usage;
    trace.detail(job).least_gpu_percent = gpu[job].least();
    trace.detail(job).most_gpu_percent = gpu[job].most();
  }
}

}  // namespace berth::philly
