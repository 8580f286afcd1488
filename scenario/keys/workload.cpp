// The keys under `workload`.
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "io/values/date.hpp"
#include "scenario/keys/sections.hpp"
#include "workloads/trace.hpp"

namespace berth::keys {
namespace {

constexpr double kSmallest = 1e-6;
constexpr double kMaxJobs = 1e9;

void declare_source(Keys& keys, WorkloadSpec& spec) {
  keys.add(spec.trace.path,
           {"trace", Key::Type::trace, "a file, a folder, an archive or a dataset"});
  const Written format = keys.add(
      spec.trace.format, choice("format", "the trace's format, if it is not to be detected",
                                names_in(trace_formats())));
  const Written columns = declare_columns(keys, plain_fields(), spec.trace.columns);
  const Written zone =
      keys.add(spec.trace.time_zone, text("time_zone", "of dates that name none: Europe/Berlin"));
  if (spec.trace.time_zone && !TimeZone::named(*spec.trace.time_zone))
    keys.expect(zone, TimeZone::kExpected);
  const Written shards =
      keys.add(spec.trace.shards_per_gpu,
               whole("shards_per_gpu", "how many of Slurm's gres/shard make one GPU", 1, 1e6));
  keys.nest(with_shorthand(map("synthetic", "a generated trace")), [&](Keys& synthetic) {
    SynthSpec& made = spec.synthetic.emplace(SynthSpec{.seed = spec.seed});
    synthetic.add(made.kind, required(choice("like", "the real trace that it resembles",
                                             names_in(synth_kinds()))));
    synthetic.add(made.scale, number("scale", "its size, against the real one", kMinSynthScale,
                                     kMaxSynthScale, "1"));
    for (const Written* key : {&format, &columns, &zone, &shards}) keys.refuse(*key, kNeedsFile);
  });
  keys.one_of({"trace", "synthetic"});
}

void declare_date(Keys& keys, std::optional<Time>& field, Name name, Help help) {
  std::optional<std::string> typed;
  const Written written = keys.add(typed, text(name, help));
  if (!typed) return;
  const auto date = parse_date(*typed);
  if (const Time* time = std::get_if<Time>(&date)) {
    field = *time;
  } else {
    keys.expect(written, "a date such as 2017-10-01 or 2017-11-30 23:59:59");
  }
}

void declare_filter(Keys& keys, JobFilter& filter) {
  constexpr Help kNames = "the names to keep";
  keys.add(filter.apps, list("apps", kNames));
  keys.add(filter.roles, list("roles", kNames));
  keys.add(filter.users, list("users", kNames));
  keys.add(filter.groups, list("groups", kNames));
  keys.add(filter.teams, list("teams", kNames));
  keys.add(filter.partitions, list("partitions", kNames));
  keys.add(filter.qos, list("qos", kNames));
  keys.add(filter.statuses, list("statuses", kNames));
  const auto bounds = [&](Bounds& field, Name name, Help help) {
    keys.nest(map(name, help), [&](Keys& ends) {
      ends.add(field.min, number("min", "the least", 0, kMaxAmount));
      ends.add(field.max, number("max", "the most", 0, kMaxAmount));
    });
  };
  bounds(filter.gpus, "gpus", "of the whole job");
  bounds(filter.cpu, "cpu", "cores of the whole job");
  bounds(filter.instances, "instances", "of the whole job");
  keys.nest(map("duration", "or a service's lifetime"), [&](Keys& ends) {
    ends.add(filter.min_duration, time("min", "the least"));
    ends.add(filter.max_duration, time("max", "the most"));
  });
  keys.nest(map("submitted", "by the dates of the trace"), [&](Keys& ends) {
    declare_date(ends, filter.first_date, "from", "the first instant to keep");
    declare_date(ends, filter.end_date, "to", "the first instant to leave out");
  });
}

void declare_transforms(Keys& keys, Transforms& spec) {
  keys.add(spec.duration_from_span,
           flag("duration_from_span", "a job runs from its first recorded start to its last end",
                false));
  keys.nest(map("window", "keeps the jobs of a part of the trace"), [&](Keys& window) {
    window.add(spec.from, time("from", "its start, which becomes time 0"));
    const Written to = window.add(spec.to, time("to", "its end"));
    if (spec.to <= spec.from.value_or(0)) keys.expect(to, "a time after the window's start");
  });
  keys.nest(spec.filter, declare_filter, map("filter", "keeps the jobs that pass every part"));
  keys.add(spec.limit, whole("limit", "keeps the first so many jobs", 1, kMaxJobs));
  keys.add(spec.sample, number("sample", "each job's chance to be kept", kSmallest, 1, "1"));
  keys.nest(with_shorthand(map("load", "more or less of the same work", "")), [&](Keys& load) {
    load.add(spec.speed,
             number("speed", "how much faster jobs arrive", kSmallest, 1 / kSmallest, "1"));
    load.add(
        spec.jobs_per_minute,
        whole("jobs_per_minute", "a steady rate in place of the submission times", 1, kMaxJobs));
    load.add(spec.copies,
             number("copies", "how many there are of each job", 1, 1 / kSmallest, "1"));
    if (spec.jobs_per_minute && spec.speed != 1)
      keys.refuse(load.at(), "found speed and jobs_per_minute, expected only one of them");
  });
  keys.add(spec.gpu_sharing, flag("gpu_sharing", "if off, GPU shares are rounded up", true));
}

void declare_disaggregation(Keys& keys, std::optional<MergeRule>& merge) {
  bool is_enabled = true;
  MergeRule rule;
  keys.add(is_enabled, flag("enabled", "if off, they merge", true));
  keys.add(rule.cpu, cores("max_cpu", "cores of a merged instance"));
  keys.add(rule.memory, size("max_memory", "memory of a merged instance"));
  keys.add(rule.disk, size("max_disk", "disk of a merged instance"));
  keys.add(rule.add_gpus, flag("add_gpus", "what does not fit gets GPUs of its own", false));
  if (!is_enabled) merge = rule;
}

void declare_workload(Keys& keys, WorkloadSpec& spec, Scenario& scenario) {
  spec.at = keys.at();
  declare_source(keys, spec);
  declare_transforms(keys, spec.transforms);
  const Written disaggregation = keys.nest(
      spec.merge, declare_disaggregation,
      with_shorthand(map("disaggregation",
                         "whether an app's CPU instances stay apart from its GPU instances")));
  if (disaggregation) scenario.wants_stranded_cpu = true;
  declare_rewrites(keys, spec);

  constexpr Help kInflate = "offers jobs one at a time, with no clock, until a load is reached";
  const Written inflate = keys.nest(with_shorthand(map("inflate", kInflate)), [&](Keys& inner) {
    auto& [load, stream, at] = spec.inflate.emplace(InflateSpec{.at = inner.at()});
    inner.add(load,
              number("load", "the GPUs asked for, in percent of the fleet's", 1, 10'000, "130"));
    inner.add(stream, or_words({"stream", Key::Type::file, "published random numbers to replay"},
                               {kPublishedStream}));
    if (stream && *stream != kPublishedStream) scenario.other_inputs.emplace_back(*stream);
  });
  if (inflate && spec.merge) {
    keys.refuse(disaggregation,
                "found it off beside `inflate`, expected only one of them: merging goes by "
                "lifetimes, and an inflated workload has no clock");
  }
  if (spec.rewrites.any()) {
    keys.refuse(inflate,
                "found it beside a cure, expected only one of them: a cure is judged by hours and "
                "waits, and an inflated workload has no clock");
  }
}

}  // namespace

Written declare_columns(Keys& keys, const std::vector<PlainField>& fields,
                        std::vector<ColumnMapping>& columns) {
  constexpr Help kColumns = "the columns of a plain table that hold berth's fields";
  return keys.nest(map("columns", kColumns), [&](Keys& all) {
    for (const PlainField& field : fields) {
      all.nest(with_shorthand(map(field.name, field.help)), [&](Keys& one) {
        auto& [name, column, unit] = columns.emplace_back(ColumnMapping{std::string(field.name)});
        one.add(column, required(text("column", "its name in the file")));
        if (!field.units.empty()) one.add(unit, choice("unit", "of its bare numbers", field.units));
      });
    }
  });
}

void declare_workloads(Keys& keys, Scenario& scenario) {
  WorkloadSpec& all = scenario.workload;
  declare_workload(keys, all, scenario);
  std::set<std::string> names;
  std::map<std::string, std::uint64_t> of_kind;
  keys.or_list([&](Keys& item) {
    WorkloadSpec& part = all.parts.emplace_back(WorkloadSpec{.seed = all.seed});
    const Written name =
        item.add(part.name, required(text("name", "what its jobs and figures go by")));
    item.add(part.priority, whole("priority", "of all its jobs", -1e9, 1e9));
    // The name goes before those of jobs, and into lists of roles.
    if (part.name.find_first_of("/|,") != std::string::npos)
      keys.expect(name, "a name without / | or ,");
    if (!names.insert(part.name).second) {
      keys.refuse(name,
                  fmt::format("found the name {} again, expected each workload to have its own",
                              in_quotes(part.name)),
                  all.at.key);
    }
    declare_workload(item, part, scenario);
    if (part.inflate) {
      keys.refuse(
          part.inflate->at,
          "found it in a list of workloads, expected one workload alone: inflated jobs have "
          "no clock to share");
    }
    // The first of its kind is the trace that it would be alone; the others must not be its twins.
    if (!part.synthetic) return;
    if (const std::uint64_t earlier = of_kind[part.synthetic->kind]++; earlier > 0)
      part.synthetic->seed = hash_combine(part.seed, earlier);
  });
}

}  // namespace berth::keys
