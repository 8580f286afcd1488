#include "run/explain.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/run/explainer.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "run/results/run_summary.hpp"
#include "run/stored_run.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

JobId find_job(const Trace& trace, const std::string& typed) {
  const auto jobs = trace.workload.jobs();
  const std::string name = full_name(trace, typed, [&](const std::string& other) {
    return std::ranges::count(jobs, other, &Job::name) > 0;
  });
  auto found = std::ranges::find(jobs, name, &Job::name);
  // jobs.csv puts an apostrophe before what a spreadsheet would take for a formula.
  if (found == jobs.end() && name.starts_with('\''))
    found = std::ranges::find(jobs, name.substr(1), &Job::name);
  if (found != jobs.end()) return static_cast<JobId>(found - jobs.begin());

  constexpr std::size_t kMaxCompared = 200'000;
  std::vector<std::string_view> names(std::min(jobs.size(), kMaxCompared));
  std::ranges::transform(jobs.first(names.size()), names.begin(), &Job::name);
  throw InputError(fmt::format("found the job {}, expected one from the first column of jobs.csv{}",
                               in_quotes(name), did_you_mean(name, names)));
}

// Only another version of berth, or an edited scenario, can give other figures.
void check_replay(const Run& run, const fs::path& folder, const Warn& warn) {
  if (const std::int64_t format = stored_format(folder); format < kResultFormat) {
    warn(fmt::format(
        "the folder is of format {}, whose waits leave out the time after evictions and count from "
        "submission; this explains the job by the present definitions",
        format));
  }
  if (!contradicts_stored(summarize(run), folder)) return;
  const std::string& stored_version = run.scenario.provenance.version;
  const std::string versions =
      stored_version == version()
          ? ""
          : fmt::format(" (the run was made by berth {}, and is replayed by {})",
                        printable(stored_version), version());
  warn(fmt::format(
      "the replay's summary is not the stored one{}; this explains the scenario as it stands now",
      versions));
}

// A start that is preempted within its own instant leaves no attempt and no eviction.
void forget_undone_starts(ExplainedJob& explained) {
  const RunResult& result = explained.run.result;
  std::erase_if(explained.explanation.preemptions, [&](const Preempted& event) {
    return std::ranges::none_of(result.attempts_of(event.victim), [&](const Attempt& attempt) {
      return attempt.was_stopped() && attempt.end == event.time;
    });
  });
  if (explained.record().start) return;
  for (TaskExplanation& task : explained.explanation.tasks) {
    task.when_placed.reset();
    task.candidates.clear();
  }
}

}  // namespace

std::optional<std::string> ExplainedJob::preemptor_at(Time time) const {
  for (const Preempted& event : explanation.preemptions) {
    if (event.time == time && event.victim == id)
      return run.workload().jobs()[event.preemptor].name;
  }
  return std::nullopt;
}

std::vector<std::string_view> ExplainedJob::victims() const {
  std::vector<std::string_view> names;
  for (const Preempted& event : explanation.preemptions) {
    if (event.preemptor == id) names.emplace_back(run.workload().jobs()[event.victim].name);
  }
  return names;
}

ExplainedJob explain_job(const fs::path& folder, const std::string& job, Backend backend,
                         const Warn& warn) {
  check_run_folder(folder);
  const std::string file = folder / "scenario.yaml";
  // The run has already given its warnings.
  Simulator simulator(load_stored_scenario(file), nullptr,
                      {.backend = backend, .finds_warnings = false});
  const Run& inputs = simulator.inputs();
  if (const std::vector<std::string> changed = inputs.changed_inputs(); !changed.empty()) {
    throw InputError(
        fmt::format("{}: provenance.{}: the input has changed since this run, which therefore "
                    "cannot be replayed",
                    printable(file), changed.front()));
  }
  const JobId id = find_job(*inputs.trace, job);

  Explainer explainer(id);
  simulator.observe(explainer);
  ExplainedJob explained{std::move(simulator).finish(), id};
  explained.explanation =
      explainer.finish(explained.record().end.value_or(explained.run.result.end));
  forget_undone_starts(explained);
  check_replay(explained.run, folder, warn);
  return explained;
}

}  // namespace berth
