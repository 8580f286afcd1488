#include "experiments/sweep/tasks.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <unordered_map>

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include "analysis/mining/divert.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "io/files/sha256.hpp"

namespace berth::sweep {
namespace {

namespace fs = std::filesystem;

std::string stamp_of(const std::vector<fs::path>& files) {
  std::string stamp;
  for (const fs::path& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    stamp +=
        fmt::format("{} {}.{};", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }
  return stamp;
}

// If it matters that the file cannot be read, the run that reads it says so.
std::string hash_of(const fs::path& file) try {
  return sha256(*open_file(file));
} catch (const InputError&) {
  return "unreadable";
}

// Gathers the problems of many scenarios, from many threads.
class Findings {
 public:
  explicit Findings(const Problems& known) { add(known); }

  void add(const Problems& more) {
    if (more.size() == 0) return;
    const std::lock_guard lock(mutex_);
    problems_.merge(more);
    count_ = problems_.size();
  }

  bool any() const { return count_ > 0; }
  bool is_full() const { return count_ > kEnough; }
  void throw_if_any() const { problems_.throw_if_any(); }

 private:
  static constexpr std::size_t kEnough = 500;
  std::mutex mutex_;
  Problems problems_;
  std::atomic<std::size_t> count_ = 0;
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
  const auto& [path, format, purpose, estimate_column, columns, with_usage, zone, shards] =
      spec.trace;
  std::vector<std::string> parts{path,
                                 format.value_or(""),
                                 estimate_column.value_or(""),
                                 with_usage ? "usage" : "",
                                 zone.value_or(""),
                                 std::to_string(shards.value_or(0))};
  for (const auto& [field, column, unit] : columns)
    parts.insert(parts.end(), {field, column, unit});
  if (spec.synthetic) {
    const auto& [kind, scale, seed] = *spec.synthetic;
    parts.push_back(fmt::format("{} {} {}", kind, scale, seed));
  }
  for (const WorkloadSpec& part : spec.parts) parts.push_back(source_key(part));
  return fmt::format("{}", parts);
}

// What its request rewrites take from the fleet, with all that decides which jobs fit the pool that
// they are diverted to.
std::string rewrite_key(const WorkloadSpec& spec) {
  const RewriteSpec& rewrites = spec.rewrites;
  std::string key =
      fmt::format("{} {};", rewrites.gpu_memory.value_or(0), rewrites.nodes.value_or("").string());
  for (const auto& [field, column, unit] : rewrites.node_columns)
    key += fmt::format("{} {} {};", field, column, unit);
  for (const NodeType& type : rewrites.node_types) {
    if (!rewrites.divert || rewrites.divert->pool != type.pool) continue;
    const Resources room = type.capacity();
    key += fmt::format("{} {} {} {} {} {} {} {} {};", room.cpu, room.memory, room.disk, room.gpu,
                       room.rdma, type.gpu_model, type.gpu_memory.value_or(0),
                       fmt::join(type.accepts, "|"), fmt::join(type.labels, "|"));
  }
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

const std::string& build_id() {
  static const std::string id = sha256(*open_file("/proc/self/exe")).substr(0, 40);
  return id;
}

// Like the readers, this passes over hidden files.
std::vector<fs::path> Fingerprints::files_of(const fs::path& input) const {
  const fs::path whole = whole_trace_of(input);
  std::error_code error;
  if (fs::is_regular_file(whole, error)) return {whole};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(whole, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.') ||
        (entry->is_directory(ignored) && fs::equivalent(entry->path(), results_, ignored))) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored)) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

const Fingerprints::Content& Fingerprints::content_of(const fs::path& input) {
  std::unique_lock lock(mutex_);
  Content& content = contents_[input];
  lock.unlock();
  std::call_once(content.once, [&] {
    const std::vector<fs::path> files = files_of(input);
    content.stamp = stamp_of(files);
    std::string lines;
    for (const fs::path& file : files) lines += hash_of(file) + file.string() + '\0';
    content.hash = sha256(*stream_of(std::move(lines)));
  });
  return content;
}

std::string Fingerprints::of(const Scenario& scenario) {
  // Stored hashes can cause warnings, which are kept with a result. A stored version does nothing.
  const auto& [stored_version, trace, nodes, others, stored_format] = scenario.provenance;
  std::string text =
      fmt::format("{} {} {} {} {}", build_id(), trace, nodes, others, scenario.document.identity());
  for (const fs::path& input : scenario.inputs()) text += content_of(input).hash;
  return sha256(*stream_of(std::move(text)));
}

void Fingerprints::check_unchanged(const Scenario& scenario) {
  for (const fs::path& input : scenario.inputs()) {
    if (content_of(input).stamp != stamp_of(files_of(input)))
      throw InputError(printable(input.string()) + ": changed while the sweep was running");
  }
}

std::vector<fs::path> Fingerprints::inputs() {
  const std::lock_guard lock(mutex_);
  std::vector<fs::path> all;
  all.reserve(contents_.size());
  for (const auto& entry : contents_) all.push_back(entry.first);
  return all;
}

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
