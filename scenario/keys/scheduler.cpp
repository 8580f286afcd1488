// The keys under `scheduler`.
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "scenario/keys/sections.hpp"

namespace berth::keys {
namespace {

std::string in_seconds(double milliseconds) { return fmt::format("{}s", milliseconds / kSecond); }

void declare_rising_times(Keys& keys, const Parameter& parameter, std::vector<Time>& field) {
  std::string preset;
  for (const Time item : parameter.preset_times)
    preset += in_seconds(static_cast<double>(item)) + '|';
  std::vector<Located<Time>> times;
  keys.add(times, list(parameter.name, parameter.help,
                       {"", Key::Type::time, "", {}, parameter.min, parameter.max}, preset));
  for (const auto& [value, at] : times) {
    if (!field.empty() && value <= field.back()) keys.expect(at, "a time above the one before it");
    field.push_back(value);
  }
}

void declare_parameters(Keys& keys, std::span<const Parameter> parameters,
                        ParameterValues& values) {
  using enum Parameter::Kind;
  for (const Parameter& parameter : parameters) {
    double& value = values.numbers.emplace_back();
    if (parameter.kind == times) {
      declare_rising_times(keys, parameter, values.times);
    } else if (parameter.kind == names) {
      keys.add(values.names, list(parameter.name, parameter.help, text(),
                                  fmt::format("{}", fmt::join(parameter.preset_names, "|"))));
    } else if (parameter.kind == time) {
      keys.add(value, {parameter.name, Key::Type::time, parameter.help,
                       in_seconds(parameter.preset), parameter.min, parameter.max});
    } else {
      keys.add(
          value,
          {parameter.name, parameter.kind == number ? Key::Type::number : Key::Type::whole_number,
           parameter.help, fmt::format("{}", parameter.preset), parameter.min, parameter.max});
    }
  }
}

void declare_placement(Keys& keys, SchedulerSpec& spec, Name preset) {
  for (const PlacementInfo& policy : spec.policies->placements) {
    keys.variant("name", map(policy.name, policy.summary), [&](Keys& own) {
      const Key name = choice("name", policy.summary, {policy.name});
      own.add(spec.placement, policy.name == preset ? name : required(name));
      declare_parameters(own, policy.parameters, spec.placement_parameters);
    });
  }
}

void declare_estimator(Keys& forms, Scenario& scenario) {
  std::vector<Name> names = names_in(estimators());
  std::erase(names, "column");
  forms.add(scenario.scheduler.estimator, choice("", "", names));
  forms.nest(map("", ""), [&](Keys& keys) {
    WorkloadSpec& all = scenario.workload;
    const Written column = keys.add(all.trace.estimate_column,
                                    required(text("column", "a column of the trace, in seconds")));
    if (column) scenario.scheduler.estimator = "column";
    for (WorkloadSpec& part : all.parts) part.trace.estimate_column = all.trace.estimate_column;
    if (all.is_seeded()) keys.refuse(column, kNeedsFile);
  });
}

void declare_locality(Keys& keys, Scenario& scenario) {
  SchedulerSettings& rules = scenario.scheduler.rules;
  keys.choose(rules.locality, "within", "the part of the network to stay in",
              {{"rack", Domain::rack}, {"pod", Domain::pod}});
  keys.add(rules.locality_is_required, flag("required", "makes it a rule", false));
  const ClusterSpec& cluster = scenario.cluster;
  if (cluster.pooled || !(cluster.topology || cluster.nodes))
    keys.refuse(keys.at(), kNeedsTopology);
}

void declare_anti_affinity(Keys& keys, AntiAffinitySpec& spec) {
  std::string capped;
  spec.at = keys.at();
  const Written apps =
      keys.add(spec.apps, list("apps", "no two of these share a node, a rack or a pod"));
  const Written app = keys.add(capped, text("app", "the app to cap, or * for each"));
  spec.within.at =
      keys.choose(spec.within.value, "within", "the part of the network",
                  {{"node", Domain::node}, {"rack", Domain::rack}, {"pod", Domain::pod}}, "node");
  const Written max =
      keys.add(spec.max, whole("max", "instances of the app in one; 1 if left out", 1, 1e9));
  keys.one_of({"apps", "app"});
  if (!apps) {
    spec.apps = {{capped, app}};
    spec.max = spec.max.value_or(1);
    return;
  }
  keys.refuse(max,
              "found max beside apps, expected `app` with it: a cap counts one app's instances");
  std::set<std::string_view> seen;
  for (const auto& [name, at] : spec.apps) {
    if (seen.insert(name).second) continue;
    keys.refuse(at, fmt::format("found {} twice, expected each app once; to spread one app, write "
                                "{{app: NAME, max: 1}}",
                                in_quotes(name)));
  }
  if (spec.apps.size() < 2) keys.refuse(apps, "expected at least two apps to keep apart");
}

void declare_quotas(Keys& keys, Scenario& scenario) {
  using enum QuotaSettings::Holder;
  const auto quota = [](Name name) { return gpus(name, "GPUs", 0, kMaxAmount / kWholeGpu); };
  QuotaSpec& spec = scenario.quotas.emplace(QuotaSpec{});
  spec.by.at =
      keys.choose(spec.by.value, "by", "who has a quota", {{"user", user}, {"team", team}}, "user");
  const Written named = keys.add(spec.gpus, entries("gpus", "quotas by name", quota("")));
  const Written others = keys.add(spec.others, quota("default"));
  keys.add(
      spec.borrow,
      flag("borrow", "lets jobs pass a quota, until one within its own needs the room", false));
  if (!named && !others)
    keys.refuse(keys.at(), "found no quota, expected `gpus`, `default` or both");
  if (spec.borrow && scenario.workload.inflate) keys.refuse(keys.at(), kNothingLeaves);
}

// These serve the kind `queue` alone.
void declare_queue(Keys& keys, SchedulerSpec& spec) {
  using enum Blocking;
  keys.add(spec.queue,
           choice("queue", "the order of waiting jobs", names_in(spec.policies->queues), "fifo"));
  keys.choose(spec.rules.blocking, "blocking",
              "what a job that does not fit does to those behind it",
              {{"skip", skip}, {"strict", strict}, {"easy", easy}, {"drop", drop}}, "skip");
}

void declare_sharing(Keys& keys, Scenario& scenario) {
  SchedulerSettings& rules = scenario.scheduler.rules;
  keys.nest(scenario, declare_quotas, map("quotas", "the GPUs that each user or team may hold"));
  const Written preemption = keys.add(
      rules.preemption, flag("preemption", "lets a job evict those of lower priority", false));
  if (rules.preemption && scenario.workload.inflate) keys.refuse(preemption, kNothingLeaves);
}

void declare_kind(Keys& keys, const SchedulerInfo& kind, Scenario& scenario) {
  SchedulerSpec& spec = scenario.scheduler;
  SchedulerSettings& rules = spec.rules;
  const bool is_queue = kind.name == kQueueKind;
  keys.add(spec.kind, choice("kind", "how jobs are chosen to run", names_in(spec.policies->kinds),
                             std::string(kQueueKind)));
  declare_parameters(keys, kind.parameters, spec.kind_parameters);
  if (is_queue) declare_queue(keys, spec);
  keys.nest({"placement", Key::Type::named, "how a node is chosen", std::string(kind.placement)},
            [&](Keys& inner) { declare_placement(inner, spec, kind.placement); });
  keys.choose(rules.ties, "ties", "which of equally good nodes wins",
              {{"index", Ties::index}, {"shuffled", Ties::shuffled}}, "index");
  keys.choose(rules.density_scope, "density_scope", "which instances a density cap counts",
              {{"app", DensityScope::app}, {"app-role", DensityScope::app_role}}, "app");
  if (kind.uses_estimator) {
    keys.nest(
        scenario, declare_estimator,
        {"estimator", Key::Type::either, "the durations that sjf and easy go by", "requested"});
  }
  const Written latency =
      keys.add(spec.constant_latency,
               or_words(time("start_latency", "control-plane time after placement", 0, "off"),
                        {"off", "recorded"}));
  spec.recorded_latency = latency.text == "recorded";
  keys.nest(scenario, declare_locality,
            with_shorthand(map("locality", "keeps an app's or a gang's instances together")));
  const Written apart = keys.nest(
      list("anti_affinity", "rules on where apps may be",
           map("", "apps that stay apart, or a cap on one")),
      [&](Keys& item) { declare_anti_affinity(item, scenario.anti_affinity.emplace_back()); });
  if (scenario.cluster.pooled) keys.refuse(apart, kNeedsNodes);
  if (is_queue) declare_sharing(keys, scenario);
  keys.add(rules.checkpoint,
           or_words(time("checkpoint", "run time between a batch job's checkpoints", 0, "off"),
                    {"off"}));
  if (kind.uses_restart_cost) {
    keys.add(rules.restart_cost,
             time("restart_cost", "run time that a batch job needs for each restart", 0, "0s"));
  }

  const std::optional<InflateSpec>& inflate = scenario.workload.inflate;
  rules.one_at_a_time = inflate.has_value();
  if (inflate && !is_queue) {
    keys.refuse(inflate->at, fmt::format("found it with the kind {}, expected `scheduler.kind: "
                                         "queue`: an inflated workload has no clock",
                                         in_quotes(kind.name)));
  }
}

}  // namespace

void declare_scheduler(Keys& keys, Scenario& scenario) {
  for (const SchedulerInfo& kind : scenario.scheduler.policies->kinds)
    keys.variant("kind", map(kind.name, kind.summary),
                 [&](Keys& own) { declare_kind(own, kind, scenario); });
}

}  // namespace berth::keys
