#include "run/topics/warnings.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"

namespace berth {
namespace {

using Lines = std::vector<std::string>;

void check_priorities(const Run& run, Lines& lines) {
  std::set<std::int32_t> priorities;
  for (const WorkloadSpec& part : run.scenario.workload.parts)
    priorities.insert(part.priority.value_or(0));
  const Setting& scheduler = run.scenario.settings["scheduler"];
  // A plugin's queue may well go by priority.
  const bool is_built_in =
      std::ranges::count(queue_orders(), scheduler["queue"].text, &QueueInfo::name) > 0;
  if (priorities.size() > 1 && is_built_in && scheduler["queue"].text != "priority" &&
      !run.scenario.scheduler.rules.preemption) {
    lines.emplace_back(
        "the workloads' priorities have no effect without `scheduler.queue: priority` or "
        "`scheduler.preemption`");
  }
}

void check_admission(const Run& run, Lines& lines) {
  if (run.fleet.pooled) return;
  const Workload& workload = run.workload();
  for (const TracePart& part : run.trace->parts) {
    const auto jobs = workload.jobs().subspan(part.first_job, part.end_job - part.first_job);
    const bool is_taken = std::ranges::any_of(jobs, [&](const Job& job) {
      return std::ranges::any_of(run.fleet.types, [&](const NodeType& type) {
        return type.takes_role(workload.roles[job.role]);
      });
    });
    if (is_taken) continue;
    lines.push_back(
        fmt::format("no pool accepts the workload {}; add its name to a pool's `accepts`",
                    in_quotes(part.name)));
  }
}

void check_power(const Run& run, Lines& lines) {
  const std::vector<NodeType>& types = run.fleet.types;
  if (std::ranges::none_of(types, [](const NodeType& type) { return type.power.has_value(); }))
    return;
  const std::vector<std::int64_t> counts = run.fleet.count_by_type();
  std::set<std::string_view> lacking;
  for (std::size_t type = 0; type < types.size(); ++type) {
    if (counts[type] == 0) continue;
    const auto& power = types[type].power;
    if (!power) lacking.insert(types[type].pool);
    if (power && power->peak > power->idle && types[type].gpus == 0 && !types[type].cpu) {
      lines.push_back(fmt::format("pool {} has neither GPUs nor `cpu`, so it draws only idle power",
                                  in_quotes(types[type].pool)));
    }
  }
  if (lacking.empty()) return;
  const std::vector names(lacking.begin(), lacking.end());
  lines.push_back("energy is not reported, since these pools have no idle_power and peak_power: " +
                  list_of(names));
}

}  // namespace

Lines topic_warnings(const Run& run) {
  Lines lines;
  check_priorities(run, lines);
  check_admission(run, lines);
  check_power(run, lines);
  return lines;
}

}  // namespace berth
