// An explanation for programs to read.
#include "base/format.hpp"
#include "run/explain.hpp"

namespace berth {
namespace {

void set_seconds(const Summary::Key& key, std::optional<Time> time) {
  key.set(time ? std::optional(to_seconds(*time)) : std::nullopt);
}

void add_amounts(const Summary::Key& root, const Resources& amounts) {
  for (const Resource resource : kResources) {
    root[name_of(resource)].set(amounts[resource] == kUnlimited
                                    ? std::nullopt
                                    : std::optional(in_usual_unit(resource, amounts[resource])));
  }
}

void add_census(const Summary::Key& root, const std::optional<Census>& census) {
  if (!census) return root.set(Summary::Value());
  for (const Reason reason : kReasons)
    root["refused"][name_of(reason)].set(census->refused[reason]);
  root["fitting"].set(census->fitting);
  root["closed"].set(census->closed);
}

void add_miss(const Summary::Key& root, const NearMiss& miss) {
  set_seconds(root["time"], miss.time);
  root["reason"].set(name_of(miss.reason));
  add_amounts(root["short_by"], miss.short_by);
}

void add_task(const Summary::Key& root, const TaskExplanation& task,
              const ExplainedJob& explained) {
  const Run& run = explained.run;
  root["instances"].set(std::int64_t{task.instances});
  add_amounts(root["request"], run.placed_workload().shapes()[task.shape].request);
  add_census(root["nodes"]["at_arrival"], task.at_arrival);
  add_census(root["nodes"]["while_waiting"], task.on_average);
  add_census(root["nodes"]["when_placed"], task.when_placed);
  root["most_room"].set(task.at_arrival ? std::optional(task.most_room) : std::nullopt);
  root["nearest_misses"].set(Summary::List{});
  for (std::size_t index = 0; const NearMiss& miss : task.nearest_misses) {
    const Summary::Key key = root["nearest_misses"][index++];
    key["node"].set(run.fleet.nodes[miss.node].name);
    add_miss(key, miss);
  }
  root["candidates"].set(Summary::List{});
  for (std::size_t index = 0; const Candidate& candidate : task.candidates) {
    const Summary::Key key = root["candidates"][index++];
    key["node"].set(run.fleet.nodes[candidate.node].name);
    key["rank"].set(candidate.rank);
    key["score"].set(explained.explanation.is_scored ? std::optional(candidate.score)
                                                     : std::nullopt);
    key["chosen"].set(candidate.is_chosen);
    add_amounts(key["free"], candidate.free);
  }
}

}  // namespace

Summary explanation_summary(const ExplainedJob& explained) {
  const Explanation& explanation = explained.explanation;
  const JobRecord& record = explained.record();
  Summary summary;
  summary["format"].set(kResultFormat);
  summary["job"].set(explained.job().name);
  summary["state"].set(name_of(record.state));
  set_seconds(summary["submit"], explained.job().submit);
  set_seconds(summary["eligible"], explained.job().eligible());
  set_seconds(summary["start"], record.start);
  set_seconds(summary["end"], record.end);
  set_seconds(summary["waited"], explanation.total_wait);
  summary["blocked_by"].set(record.blocked_by ? std::optional(name_of(*record.blocked_by))
                                              : std::nullopt);
  summary["foreknowledge"].set(explained.run.foreknowledge());
  const RunResult& result = explained.run.result;
  summary["evictions"].set(Summary::List{});
  summary["suspensions"].set(Summary::List{});
  for (std::size_t evictions = 0, suspensions = 0;
       const Attempt& attempt : result.attempts_of(explained.id)) {
    if (!attempt.was_stopped()) continue;
    const Summary::Key key = attempt.was_evicted() ? summary["evictions"][evictions++]
                                                   : summary["suspensions"][suspensions++];
    set_seconds(key["time"], attempt.end);
    if (attempt.was_evicted())
      key["cause"].set(
          std::string_view(attempt.cause == EndCause::failure ? "failure" : "preemption"));
    key["preemptor"].set(explained.preemptor_at(attempt.end.value_or(0)));
    if (attempt.was_evicted()) set_seconds(key["lost"], attempt.lost);
    set_seconds(key["restart"], result.restart_after(attempt));
  }
  summary["victims"].set(Summary::List{});
  for (std::size_t index = 0; const std::string_view name : explained.victims())
    summary["victims"][index++].set(name);
  if (explanation.home) summary["home"].set(std::int64_t{*explanation.home});
  if (const auto& quota = explanation.quota) {
    summary["quota"]["gpus"].set(in_usual_unit(Resource::gpu, quota->quota));
    summary["quota"]["held"].set(in_usual_unit(Resource::gpu, quota->held));
  }
  summary["waiting"].set(Summary::Group{});
  for (const Reason reason : kReasons) {
    for (const WaitKind kind : kWaitKinds) {
      if (const Time span = explanation.waited[reason][kind]; span > 0)
        set_seconds(summary["waiting"][name_of(reason)][name_of(kind)], span);
    }
  }
  summary["behind"].set(Summary::Group{});
  for (const auto& [job, span] : explanation.behind)
    set_seconds(summary["behind"][explained.run.workload().jobs()[job].name], span);
  if (explanation.nearest_pool) add_miss(summary["nearest_miss"], *explanation.nearest_pool);
  summary["tasks"].set(Summary::List{});
  for (std::size_t index = 0; const TaskExplanation& task : explanation.tasks)
    add_task(summary["tasks"][index++], task, explained);
  return summary;
}

}  // namespace berth
