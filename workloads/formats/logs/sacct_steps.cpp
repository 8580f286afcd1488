#include "workloads/formats/logs/sacct_steps.hpp"

#include <algorithm>

#include "workloads/formats/logs/sacct_request.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::sacct {
namespace {

double gib_in(const Cell& cell) { return in_gib(binary_size(cell, kInBytes)); }
double percent_in(const Cell& cell) { return cell.optional_measurement().value_or(0); }

// The runs of a requeued job share its id, and so do their steps.
bool is_within(const Span& run, std::optional<Time> start) {
  if (!start || !run.start || run.end.value_or(kForever) <= *run.start) return true;
  return *start >= *run.start && *start < run.end.value_or(kForever);
}

}  // namespace

bool Steps::is_measured() const {
  return !table_[total_].missing() || !table_[mean_].missing() || !table_[max_rss_].missing();
}

// A step has a task on each of its nodes at least.
double Steps::tasks() const {
  if (const std::optional<double> tasks = table_[tasks_].optional_measurement()) return *tasks;
  return parse_number(tres_value(table_[alloc_tres_], "node").text()).value_or(1);
}

std::optional<float> Steps::total_of(std::string_view key, double (*read)(const Cell&)) const {
  if (const Cell total = tres_value(table_[total_], key); !is_unknown_size(total))
    return static_cast<float>(read(total));
  const bool has_largest = key == "mem" && !is_unknown_size(table_[max_rss_]);
  const Cell of_task = has_largest ? table_[max_rss_] : tres_value(table_[mean_], key);
  if (is_unknown_size(of_task)) return std::nullopt;
  return static_cast<float>(read(of_task) * std::clamp<double>(tasks(), 1, kMaxInputAmount));
}

void Steps::keep(const std::string& job, std::string_view step, std::optional<Time> start,
                 std::optional<Time> elapsed) {
  by_job_[job][{std::string(step), start}] = {elapsed, total_of("mem", gib_in),
                                              total_of("gres/gpumem", gib_in),
                                              total_of("gres/gpuutil", percent_in)};
}

Usage Steps::usage_of(const std::string& job, const Span& run, Time duration) const {
  Usage usage;
  const auto found = by_job_.find(job);
  if (found == by_job_.end()) return usage;
  for (const auto& [key, step] : found->second) {
    if (!is_within(run, key.second)) continue;
    usage.peak_memory_gib = std::max(usage.peak_memory_gib, step.memory_gib);
    usage.peak_gpu_memory_gib = std::max(usage.peak_gpu_memory_gib, step.gpu_memory_gib);
    if (!step.gpu_percent) continue;
    const Time elapsed = std::min(step.elapsed.value_or(duration), duration);
    const float share = static_cast<float>(elapsed) / static_cast<float>(duration);
    usage.gpu_percent = usage.gpu_percent.value_or(0) + *step.gpu_percent * share;
  }
  return usage;
}

}  // namespace berth::sacct
