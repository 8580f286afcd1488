// An explanation for the terminal.
#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "report/run/run_report.hpp"
#include "report/wording.hpp"
#include "run/explain.hpp"

namespace berth {
namespace {

constexpr std::size_t kMaxTasks = 8;
constexpr std::size_t kMaxEvictions = 5;

std::string instant_text(Time time) { return format_number(to_seconds(time), 15) + " s"; }
std::string span_text(Time time) { return format_span(to_seconds(time)); }

std::string describe_job(const Job& job, const Workload& workload) {
  std::string text = job.name;
  for (const auto& [label, name] : {std::pair("app", workload.apps[job.app]),
                                    {"role", workload.roles[job.role]},
                                    {"user", workload.users[job.user]}}) {
    if (!name.empty()) text += fmt::format(", {} {}", label, name);
  }
  return text;
}

std::string describe_submission(const ExplainedJob& explained) {
  if (explained.run.inflation) return "as offer " + format_count(explained.id + 1);
  const Job& job = explained.job();
  return (job.preexisting ? "before the trace began" : "at " + instant_text(job.submit)) +
         (job.held > 0 ? ", and eligible at " + instant_text(job.eligible()) : "");
}

std::string describe_outcome(const ExplainedJob& explained) {
  const JobRecord& record = explained.record();
  const Time waited =
      record.start ? *record.start - explained.job().eligible() : explained.explanation.total_wait;
  const std::string_view reason = name_of(record.blocked_by.value_or(Reason::role));
  if (const auto attempts = explained.run.result.attempts_of(explained.id);
      record.start && attempts.back().was_stopped())
    return fmt::format("{}: it was {}, and did not start again", name_of(record.state),
                       attempts.back().was_evicted() ? "evicted" : "suspended");
  switch (record.state) {
    case JobState::unschedulable:
      if (record.blocked_by == Reason::quota)
        return "unschedulable: it is larger than its whole quota";
      return fmt::format("unschedulable, for {}: it does not fit even the empty cluster", reason);
    case JobState::dropped:
      if (explained.run.scenario.scheduler.kind != kQueueKind)
        return fmt::format("dropped by the scheduler, while it waited for {}", reason);
      return fmt::format("dropped, for {}: it did not fit when it arrived", reason);
    case JobState::cancelled:
      return fmt::format("cancelled: it was deleted after waiting {}", span_text(waited));
    case JobState::waiting:
      return fmt::format("still waiting when the run ended, after {}", span_text(waited));
    default:
      break;
  }
  return fmt::format("started {}, and {}",
                     waited > 0 ? "after waiting " + span_text(waited) : "at once",
                     record.end ? "finished at " + instant_text(*record.end) : "is still running");
}

std::string eviction_lines(const ExplainedJob& explained) {
  const RunResult& result = explained.run.result;
  std::string text;
  std::size_t stops = 0;
  for (const Attempt& attempt : result.attempts_of(explained.id)) {
    if (!attempt.was_stopped() || ++stops > kMaxEvictions) continue;
    const Time end = attempt.end.value_or(0);
    const bool is_like_last = stops > 1 && (&attempt - 1)->was_evicted() == attempt.was_evicted();
    const std::string_view label = attempt.was_evicted() ? "Evicted" : "Suspended";
    text += labelled_line(
        is_like_last ? "" : label, "at {} by {}{}{}", instant_text(end),
        explained.preemptor_at(end).value_or(attempt.was_evicted() ? "a failure" : "the scheduler"),
        attempt.lost > 0 ? ", losing " + span_text(attempt.lost) : "",
        result.restart_after(attempt)
            ? "; started again after " + span_text(result.wait_after(attempt))
            : "");
  }
  if (stops > kMaxEvictions) text += labelled_line("", "--json has all {}", stops);
  if (const auto victims = explained.victims(); !victims.empty())
    text += labelled_line("Preempted", list_of(victims, kMaxEvictions));
  return text;
}

std::string rule_lines(const ExplainedJob& explained) {
  const Explanation& explanation = explained.explanation;
  const SchedulerSettings& rules = explained.run.scenario.scheduler.rules;
  std::string text;
  if (const auto& quota = explanation.quota) {
    text += labelled_line("Quota", "{}; its holder's other jobs had {} when it arrived",
                          format_amount(Resource::gpu, quota->quota),
                          format_amount(Resource::gpu, quota->held));
  }
  if (explanation.home) {
    text += labelled_line("Locality", "keeps it in {} {}",
                          rules.locality == Domain::rack ? "rack" : "pod", *explanation.home);
  }
  return text;
}

std::string waiting_lines(const ExplainedJob& explained) {
  const Explanation& explanation = explained.explanation;
  std::vector<std::pair<Time, std::string>> parts;
  for (const Reason reason : kReasons) {
    for (const WaitKind kind : kWaitKinds) {
      if (const Time time = explanation.waited[reason][kind]; time > 0)
        parts.emplace_back(-time, fmt::format("{} for {}: {}", span_text(time), name_of(reason),
                                              phrase_for(kind, explained.run)));
    }
  }
  std::ranges::sort(parts);
  std::string text;
  for (const auto& part : parts) text += labelled_line(text.empty() ? "Waited" : "", part.second);
  if (!explanation.behind.empty()) {
    const auto [job, time] = *std::ranges::max_element(
        explanation.behind, {}, [](const auto& entry) { return entry.second; });
    text += labelled_line("Behind", "{}; longest, for {}, behind {}",
                          counted(std::ssize(explanation.behind), "blocked job"), span_text(time),
                          explained.run.workload().jobs()[job].name);
  }
  if (const auto& miss = explanation.nearest_pool) {
    text += labelled_line("Closest", "at {}, when the pool was short of {}",
                          instant_text(miss->time), format_amounts(miss->short_by));
  }
  return text;
}

std::string describe_placement(const ExplainedJob& explained) {
  const std::span<const Placement> rows = explained.run.result.last_placements(explained.id);
  std::set<NodeId> nodes;
  for (const Placement& row : rows) nodes.insert(row.node);
  std::string text = explained.run.fleet.nodes[rows.front().node].name;
  if (nodes.size() > 1) return text + " and " + counted(std::ssize(nodes) - 1, "other node");
  if (rows.size() > 1) return text;
  std::vector<std::size_t> gpus;
  for (std::size_t gpu = 0; gpu < rows.front().gpus.size(); ++gpu) {
    if (rows.front().gpus[gpu]) gpus.push_back(gpu);
  }
  if (!gpus.empty()) text += fmt::format(", GPU {}", fmt::join(gpus, " "));
  if (const auto rnic = rows.front().rnic) text += fmt::format(", RNIC {}", *rnic);
  return text;
}

std::string describe_request(const TaskExplanation& task, const Workload& workload) {
  const Shape& shape = workload.shapes()[task.shape];
  std::string text = format_amounts(shape.request);
  if (task.instances > 1)
    text = fmt::format("{}, each of {}", counted(task.instances, "instance"), text);
  if (shape.gpu_memory > 0)
    text += fmt::format("; {} on a GPU", format_amount(Resource::memory, shape.gpu_memory));
  if (shape.gpu_models != kNoName) text += "; model " + workload.selectors[shape.gpu_models];
  if (shape.labels != kNoName) text += "; labels " + workload.selectors[shape.labels];
  return text;
}

report::Table census_table(const TaskExplanation& task, const ExplainedJob& explained) {
  const char* first = explained.record().state == JobState::unschedulable ? "when empty"
                      : explained.explanation.first_wait > explained.job().eligible()
                          ? "when evicted"
                          : "at arrival";
  report::Table table{.columns = {"nodes"}};
  std::vector<Census> columns;
  for (const auto& [title, census] : {std::pair(first, task.at_arrival),
                                      {"mean while waiting", task.on_average},
                                      {"when placed", task.when_placed}}) {
    if (!census) continue;
    table.columns.emplace_back(title);
    columns.push_back(*census);
  }
  const auto add = [&](const std::string& label, const auto& count_of) {
    add_row(table, label, columns, [&](const Census& one) { return format_number(count_of(one)); });
  };
  for (const Reason reason : kReasons) {
    const auto refused = [&](const Census& census) { return census.refused[reason]; };
    if (std::ranges::any_of(columns, refused))
      add(fmt::format("refused for {}", name_of(reason)), refused);
  }
  if (std::ranges::any_of(columns, &Census::closed)) add("closed", std::mem_fn(&Census::closed));
  add("with room", std::mem_fn(&Census::fitting));
  return table;
}

std::string miss_lines(const TaskExplanation& task, const Fleet& fleet) {
  std::string text;
  for (const NearMiss& miss : task.nearest_misses) {
    const std::string problem =
        miss.distance > 0 ? "was short of " + format_amounts(miss.short_by)
        : miss.reason == Reason::gpu
            ? "was short of GPU memory"
            : fmt::format("had the resources, but was refused for {}", name_of(miss.reason));
    text += labelled_line(text.empty() ? "Closest" : "", "{} at {} {}", fleet.nodes[miss.node].name,
                          instant_text(miss.time), problem);
  }
  if (task.at_arrival && task.instances > 1) {
    text += labelled_line("Room", "for at most {} of these instances at a time",
                          format_count(task.most_room));
  }
  return text;
}

report::Table candidate_table(const TaskExplanation& task, const ExplainedJob& explained) {
  report::Table table;
  const auto add = [&](const std::string& heading, const auto& cell_of) {
    add_column(table, heading, task.candidates, cell_of);
  };
  add("candidate", [&](const Candidate& node) {
    return explained.run.fleet.nodes[node.node].name + (node.is_chosen ? " (chosen)" : "");
  });
  if (explained.explanation.is_scored) {
    add("rank", [](const Candidate& node) { return format_count(node.rank); });
    add("score", [](const Candidate& node) { return format_number(node.score, 9); });
  }
  for (const Resource resource : kResources) {
    const auto has_some = [&](const Candidate& node) {
      return node.free[resource] > 0 && node.free[resource] != kUnlimited;
    };
    if (std::ranges::none_of(task.candidates, has_some)) continue;
    add(fmt::format("free {}", title_of(resource)), [&](const Candidate& node) {
      return node.free[resource] == kUnlimited ? "n/a" : amount_text(resource, node.free[resource]);
    });
  }
  return table;
}

std::string why_chosen(const TaskExplanation& task, const ExplainedJob& explained) {
  const SchedulerSpec& spec = explained.run.scenario.scheduler;
  if (spec.placement == "random") return "drawn at random from the nodes with room";
  if (!task.candidates.front().is_chosen) {
    if (spec.kind != kQueueKind)
      return "not the first, but the one that the scheduler gave it or made room on";
    std::vector<std::string_view> causes;
    if (spec.rules.locality && !spec.rules.locality_is_required)
      causes.emplace_back("is near its app or gang");
    if (spec.rules.may_preempt()) causes.emplace_back("a preemption could free");
    if (spec.rules.blocking == Blocking::easy) causes.emplace_back("leaves a reservation whole");
    return fmt::format("not the first, but the best that {}", fmt::join(causes, " or "));
  }
  if (!explained.explanation.is_scored) return "the first node with room";
  if (task.tied_with_chosen == 0) return "the highest score of " + spec.placement;
  return fmt::format("the highest score of {}, shared with {} and won by its {}", spec.placement,
                     counted(task.tied_with_chosen, "other node"),
                     spec.rules.ties == Ties::index ? "index" : "shuffled rank");
}

std::string task_text(const TaskExplanation& task, const ExplainedJob& explained) {
  std::string text =
      '\n' + labelled_line("Asks for", describe_request(task, explained.run.placed_workload())) +
      '\n' + to_text(census_table(task, explained));
  if (const std::string misses = miss_lines(task, explained.run.fleet); !misses.empty())
    text += '\n' + misses;
  if (task.candidates.empty()) return text;
  return text + '\n' + to_text(candidate_table(task, explained)) + '\n' +
         labelled_line("Chosen", why_chosen(task, explained) +
                                     (task.instances > 1 ? ", for the first instance" : ""));
}

}  // namespace

std::string explanation_text(const ExplainedJob& explained) {
  const Run& run = explained.run;
  const Job& job = explained.job();
  std::string text =
      labelled_line("Job", describe_job(job, run.workload())) +
      labelled_line("Scheduler", describe_scheduler(run) +
                                     (run.foreknown_jobs > 0 ? "; told real durations" : "")) +
      labelled_line("Submitted", describe_submission(explained)) +
      labelled_line("Outcome", describe_outcome(explained)) + eviction_lines(explained) +
      rule_lines(explained);
  if (run.fleet.pooled)
    return text + labelled_line("Asks for", format_amounts(run.workload().total_request(job))) +
           waiting_lines(explained);

  text += waiting_lines(explained);
  if (explained.record().start) text += labelled_line("Placed on", describe_placement(explained));
  const std::span tasks = explained.explanation.tasks;
  for (const TaskExplanation& task : at_most(kMaxTasks, tasks)) text += task_text(task, explained);
  if (tasks.size() > kMaxTasks) text += fmt::format("\n--json has all {} tasks.\n", tasks.size());
  return text;
}

}  // namespace berth
