#include "experiments/sweep/tasks.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <unordered_map>

#include <fmt/ranges.h>

#include "base/threads.hpp"
#include "io/files/sha256.hpp"
#include "run/apply_rewrites.hpp"

namespace berth::sweep {
namespace {

// Gathers the problems of many scenarios, from many threads.
class Findings {
 public:
  explicit Findings(const Problems& known) { add(known); }

  void add(const Problems& more) {
    constexpr std::size_t kEnough = 500;
    if (more.size() == 0) return;
    const std::lock_guard lock(mutex_);
    problems_.merge(more);
    count_ = problems_.size();
    is_full_ = problems_.size() > kEnough;
  }

  bool any() const { return count_ > 0; }
  bool is_full() const { return is_full_; }
  void throw_if_any() const { problems_.throw_if_any(); }

 private:
  std::mutex mutex_;
  Problems problems_;
  std::atomic<std::size_t> count_ = 0;
  std::atomic<bool> is_full_ = false;
};

// Tries each value once, with the other axes at their first, and of a range only its ends. This
// finds nearly every mistake, before any input is read and however many runs there are.
void check_each_value(const Grid& grid, Findings& findings) {
  const auto check = [&](const Axis* varied, const Step* step) {
    std::vector<const Value*> values;
    for (const Axis& axis : grid.axes) {
      for (const Value& value : &axis == varied ? *step : axis.steps.front())
        values.push_back(&value);
    }
    Problems problems;
    grid.scenario_with(values, problems);
    findings.add(problems);
  };
  check(nullptr, nullptr);
  for (const Axis& axis : grid.axes) {
    for (std::size_t step = axis.range ? std::max<std::size_t>(axis.steps.size() - 1, 1) : 1;
         step < axis.steps.size() && !findings.is_full(); ++step)
      check(&axis, &axis.steps[step]);
  }
}

// Also for a product that no integer holds.
bool has_more_runs_than(const Grid& grid, std::size_t limit) {
  std::size_t runs = 1;
  return std::ranges::any_of(grid.axes,
                             [&](const Axis& axis) { return (runs *= axis.steps.size()) > limit; });
}

// Names every field, so that a new one cannot be forgotten here.
std::string source_key(const WorkloadSpec& spec) {
  const auto& [path, format, purpose, estimate_column, columns, with_usage] = spec.trace;
  std::vector<std::string> parts{path, format.value_or(""), estimate_column.value_or(""),
                                 with_usage ? "usage" : ""};
  for (const auto& [field, column, unit] : columns)
    parts.insert(parts.end(), {field, column, unit});
  if (spec.synthetic) {
    const auto& [kind, scale, seed] = *spec.synthetic;
    parts.push_back(fmt::format("{} {} {}", kind, scale, seed));
  }
  for (const WorkloadSpec& part : spec.parts) parts.push_back(source_key(part));
  return fmt::format("{}", parts);
}

// What its request rewrites take from the fleet.
std::string rewrite_key(const WorkloadSpec& spec) {
  std::string key = std::to_string(spec.rewrites.gpu_memory.value_or(0)) + ' ' +
                    spec.rewrites.nodes.value_or("").string() + ';' + pool_key(spec.rewrites);
  for (const WorkloadSpec& part : spec.parts) key += rewrite_key(part);
  return key;
}

std::string workload_key(const Scenario& scenario) {
  return source_key(scenario.workload) + scenario.document.identity("workload") +
         rewrite_key(scenario.workload) + std::to_string(scenario.workload.seed);
}

// Gives each task the number of the first run that has the same key.
void group(std::vector<Task>& tasks, const std::vector<std::string>& keys,
           std::size_t Task::* field) {
  std::unordered_map<std::string_view, std::size_t> first;
  for (std::size_t run = 0; run < tasks.size(); ++run)
    tasks[run].*field = first.try_emplace(keys[run], run).first->second;
}

}  // namespace

Tasks list_tasks(const Grid& grid, Fingerprints& fingerprints, int threads) {
  constexpr std::size_t kQuickToCheck = 10'000;
  Findings findings(grid.problems);
  check_each_value(grid, findings);
  if (has_more_runs_than(grid, kQuickToCheck)) findings.throw_if_any();

  const std::size_t count = grid.size();
  Tasks tasks{std::vector<Task>(count), std::vector<std::string>(count)};
  std::vector<std::string> sources(count);
  std::vector<std::string> workloads(count);
  for_each_index(count, threads, [&](std::size_t run) {
    if (findings.is_full()) return;
    Problems problems;
    const Scenario scenario = grid.scenario_with(grid.values(run), problems);
    findings.add(problems);
    if (findings.any()) return;
    tasks.all[run].run = run;
    tasks.fingerprints[run] = fingerprints.of(scenario);
    sources[run] = sha256(*stream_of(source_key(scenario.workload)));
    workloads[run] = sha256(*stream_of(workload_key(scenario)));
  });
  findings.throw_if_any();
  group(tasks.all, sources, &Task::source);
  group(tasks.all, workloads, &Task::workload);
  return tasks;
}

}  // namespace berth::sweep
