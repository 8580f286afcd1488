// Replays a stored run to explain one of its jobs.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/run/explainer.hpp"
#include "run/simulator.hpp"
#include "run/summary.hpp"

namespace berth {

struct ExplainedJob {
  Run run;
  JobId id = 0;
  Explanation explanation{};

  const Job& job() const { return run.workload().jobs()[id]; }
  const JobRecord& record() const { return run.result.jobs[id]; }

  std::optional<std::string> preemptor_at(Time time) const;
  std::vector<std::string_view> victims() const;
};

// Throws InputError if the folder is no run, if an input has changed since, or there is no such
// job.
ExplainedJob explain_job(const std::filesystem::path& folder, const std::string& job,
                         Backend backend, const Warn& warn);

Summary explanation_summary(const ExplainedJob& explained);

}  // namespace berth
