// Jobs as short lines of text, so that a test can state a whole result at a glance.
#pragma once

#include <string>
#include <vector>

#include <fmt/core.h>

#include "workloads/trace.hpp"

namespace berth::testing {

inline constexpr Time kNewYear2024 = 1'704'067'200 * kSecond;

// "NAME at SUBMIT for DURATION", in seconds; "from before" if preexisting, "until" for a service,
// "held" with the time until it is eligible, and "about" before an estimated duration.
inline std::vector<std::string> lives_of(const Trace& trace) {
  std::vector<std::string> lines;
  for (const Job& job : trace.workload.jobs()) {
    std::string& line = lines.emplace_back(job.name);
    line += job.preexisting ? " from before" : fmt::format(" at {:.10g}", to_seconds(job.submit));
    if (job.held != 0) line += fmt::format(" held {:.10g}", to_seconds(job.held));
    if (job.duration)
      line += fmt::format(" for {}{:.10g}", job.duration_is_estimated ? "about " : "",
                          to_seconds(*job.duration));
    if (job.deletion) line += fmt::format(" until {:.10g}", to_seconds(*job.deletion));
  }
  return lines;
}

// "COUNT x CORES/MIB/GPUS" for each task, with "all" in place of the count for a job's totals.
inline std::string tasks_of(const Trace& trace, JobId id = 0) {
  const Job& job = trace.workload.jobs()[id];
  std::string line;
  for (const Task& task : trace.workload.tasks(job)) {
    const Resources& request = trace.workload.shapes()[task.shape].request;
    line += fmt::format("{}{} {:g}/{}/{:g}", line.empty() ? "" : " + ",
                        job.totals_only ? "all" : fmt::format("{} x", task.count),
                        static_cast<double>(request.cpu) / kCore, request.memory,
                        static_cast<double>(request.gpu) / kWholeGpu);
  }
  return line;
}

// As tasks_of, and then the GPU models that its first task needs, and how it holds its nodes.
inline std::string request_of(const Trace& trace, JobId id = 0) {
  const Workload& all = trace.workload;
  const Job& job = all.jobs()[id];
  const std::string& models = all.selectors[all.shapes()[all.tasks(job)[0].shape].gpu_models];
  return tasks_of(trace, id) + (models.empty() ? "" : " on " + models) +
         (job.one_per_node ? " apart" : "") + (job.exclusive ? " alone" : "");
}

inline std::string seconds(std::optional<Time> time) {
  return time ? fmt::format("{:g}", to_seconds(*time)) : "-";
}

// A line for each job: "name status submit start..end duration user/group/app role@model", and
// for each task "| count role milli-cores MiB milli-GPUs models".
inline std::vector<std::string> lines_of(const Trace& trace) {
  const Workload& all = trace.workload;
  std::vector<std::string> lines;
  for (const Job& job : all.jobs()) {
    std::string& line = lines.emplace_back(
        fmt::format("{} {} {} {}..{} {} {}/{}/{} {}@{}", job.name,
                    all.statuses[job.recorded.status], job.preexisting ? "-" : seconds(job.submit),
                    seconds(job.recorded.start), seconds(job.recorded.end), seconds(job.duration),
                    all.users[job.user], all.groups[job.group], all.apps[job.app],
                    all.roles[job.role], all.selectors[job.recorded.gpu_model]));
    for (const Task& task : all.tasks(job)) {
      const Shape& shape = all.shapes()[task.shape];
      line +=
          fmt::format(" | {} {} {} {} {}{}", task.count, all.roles[shape.role], shape.request.cpu,
                      shape.request.memory, shape.request.gpu, all.selectors[shape.gpu_models]);
    }
  }
  return lines;
}

}  // namespace berth::testing
