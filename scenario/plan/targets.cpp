#include "scenario/plan/targets.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "scenario/quantity.hpp"
#include "scenario/tree/setting.hpp"

namespace berth::plan {
namespace {

using Kind = Setting::Kind;

constexpr std::string_view kPath = "plan.targets";

std::string shown(const Setting& setting) {
  if (setting.kind == Kind::scalar) return in_quotes(setting.text);
  if (setting.kind == Kind::list) return "a list";
  return setting.children.empty() ? "nothing" : "a map";
}

// `--set KEY=null` takes a key away.
bool is_unset(const Setting& setting) { return !setting && setting.origin.source->is_override; }

class Reader {
 public:
  Reader(const Numbers& known, Problems& problems) : known_(known), problems_(problems) {}

  // Keys may be nested, as --set leaves them, or joined by dots.
  void read(const Setting& setting, const std::string& key) {
    if (is_unset(setting)) return;
    if (known_.contains(key)) {
      add(setting, key);
    } else if (!setting.children.empty() && setting.kind == Kind::map && has_keys_under(key)) {
      for (const Setting& member : setting.children) read(member, join_keys(key, member.key));
    } else if (!key.empty()) {
      refuse_key(setting, key);
    }
  }

  std::vector<Target> targets;

 private:
  bool has_keys_under(const std::string& key) const {
    const auto next = known_.lower_bound(key + '.');
    return key.empty() || (next != known_.end() && next->first.starts_with(key + '.'));
  }

  void refuse_key(const Setting& setting, const std::string& key) {
    std::vector<std::string_view> names;
    std::vector<std::string_view> under;
    names.reserve(known_.size());
    for (const auto& [name, value] : known_) {
      names.emplace_back(name);
      if (name.starts_with(key + '.')) under.emplace_back(name);
    }
    // With --set, a misspelt key arrives as nested maps.
    std::string typed = key;
    for (const Setting* inner = &setting;
         inner->children.size() == 1 && inner->origin.source->is_override;) {
      inner = &inner->children.front();
      typed = join_keys(typed, inner->key);
    }
    problems_.add(
        setting.origin, join_keys(kPath, typed),
        "unknown key; expected that of a number in a run's summary.json, such as " +
            (under.empty() ? "wait.p99" + did_you_mean(typed, names) : list_of(under, 8)));
  }

  Target named(const std::string& key) const {
    Target target{.key = key};
    std::string rest = key;
    const bool is_of_role = key.starts_with("roles.");
    const bool is_of_group = is_of_role || key.starts_with("workloads.");
    const std::size_t name = key.find('.') + 1;
    // The group's name may hold dots.
    for (std::size_t dot = key.rfind('.'); is_of_group && dot > name;
         dot = key.rfind('.', dot - 1)) {
      if (!known_.contains(key.substr(0, dot) + ".jobs.total")) continue;
      (is_of_role ? target.role : target.workload) = key.substr(name, dot - name);
      rest = key.substr(dot + 1);
      break;
    }
    const std::size_t dot = rest.rfind('.');
    target.figure = rest.substr(0, dot);
    if (dot != std::string::npos) target.statistic = rest.substr(dot + 1);
    const bool is_of_times = known_.contains(key.substr(0, key.rfind('.')) + ".zero_share");
    target.is_time =
        key == "makespan" || key.starts_with("waiting.") ||
        (is_of_times && target.statistic != "count" && target.statistic != "zero_share");
    return target;
  }

  std::optional<double> limit(const Setting& setting, const Target& target,
                              const std::string& path) {
    const bool is_share = target.key.starts_with("allocation.") || target.statistic == "zero_share";
    std::optional<double> value;
    std::string_view expected = "a number from 0";
    if (target.is_time) {
      expected = "a time with a unit, such as 90s or 2h";
      if (const auto time = quantity::milliseconds(setting.text);
          time && *time <= kMaxInputTime * 1e6)
        value = std::round(*time) / kSecond;
    } else if (is_share) {
      expected = "a share from 0 to 1, such as 0.8 or 80%";
      const bool is_percent = setting.text.ends_with('%');
      value = quantity::number(trimmed(setting.text.substr(0, setting.text.size() - is_percent)));
      if (value && is_percent) *value /= 100;
    } else {
      value = quantity::number(setting.text);
    }
    if (value && *value >= 0 && (!is_share || *value <= 1)) return value;
    problems_.add(setting.origin, path,
                  fmt::format("found {}, expected {}", shown(setting), expected));
    return std::nullopt;
  }

  void add(const Setting& setting, const std::string& key) {
    const std::string path = join_keys(kPath, key);
    Target target = named(key);
    if (setting.kind != Kind::map || setting.children.empty()) {
      target.max = limit(setting, target, path);
    } else {
      for (const Setting& member : setting.children) read_limit(member, target, path);
    }
    if (target.min && target.max && *target.min > *target.max)
      problems_.add(setting.origin, path, "found a min above the max, expected one at or below it");
    if (std::ranges::count(targets, key, &Target::key) > 0) {
      if (!setting.origin.source->is_override) problems_.add(setting.origin, path, "repeated key");
      std::erase_if(targets, [&](const Target& other) { return other.key == key; });
    }
    if (target.min || target.max) targets.push_back(std::move(target));
  }

  // A plain value stands under the empty key once --set has added to it.
  void read_limit(const Setting& member, Target& target, const std::string& path) {
    const std::string inner = member.key.empty() ? path : join_keys(path, member.key);
    std::optional<double>& side = member.key == "min" ? target.min : target.max;
    if (member.key != "min" && member.key != "max" && !member.key.empty()) {
      problems_.add(member.origin, inner, "unknown key; expected one of min, max");
    } else if (side && !member.origin.source->is_override) {
      problems_.add(member.origin, inner, "repeated key");
    } else {
      side = is_unset(member) ? std::nullopt : limit(member, target, inner);
    }
  }

  const Numbers& known_;
  Problems& problems_;
};

}  // namespace

bool Target::covers(const Trace& trace, JobId job) const {
  if (workload) {
    return std::ranges::any_of(trace.parts, [&](const TracePart& part) {
      return job >= part.first_job && job < part.end_job && part.name == *workload;
    });
  }
  return !role || trace.workload.roles[trace.workload.jobs()[job].role] == *role;
}

bool Target::is_job_time() const {
  return (figure == "wait" || figure == "delay" || figure == "jct") && statistic != "count";
}

bool Target::counts_misses(JobState state) const {
  if (is_job_time() || limits_misses()) return true;
  if (figure == "gpu_hours_served" || (figure == "jobs" && statistic == "finished"))
    return min.has_value();
  return figure == "jobs" && max && statistic == name_of(state);
}

bool Target::wants_fewer_nodes(double value) const {
  const auto is_under = [&](std::string_view prefix) { return key.starts_with(prefix); };
  if (value < min.value_or(value)) return is_under("allocation.") || is_time;
  return is_under("cluster.") || is_under("stranded_") || is_under("cost.") || is_under("energy.");
}

std::vector<Target> read_targets(const Document& written, const Numbers& known) {
  const Setting& targets = written.tree();
  Problems problems;
  Reader reader(known, problems);
  reader.read(targets, "");
  if (reader.targets.empty() && problems.size() == 0) {
    problems.add(targets.origin, kPath,
                 fmt::format("found {}, expected limits on summary keys, such as {{wait.max: 0s}}",
                             targets.kind == Kind::map ? "no limit" : shown(targets)));
  }
  problems.throw_if_any();
  return std::move(reader.targets);
}

}  // namespace berth::plan
