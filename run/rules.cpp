#include "run/rules.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "scenario/quantity.hpp"
#include "scenario/rule_keys.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

class Resolver {
 public:
  Resolver(const Run& run, Problems& problems) : run_(run), problems_(problems) {}

  // One for the apps that it names, and one for each set of their copies.
  std::vector<AntiAffinity> anti_affinity(const Setting& rule, const std::string& path) const {
    const NameTable& apps = run_.workload().apps;
    const std::string& within = rule["within"].text;
    AntiAffinity bare{.within = within == "node"   ? Domain::node
                                : within == "rack" ? Domain::rack
                                                   : Domain::pod};
    if (bare.within != Domain::node && !run_.fleet.has_racks())
      problems_.add(rule["within"].origin, path + ".within",
                    "needs racks: expected `cluster.topology`, or a node list that has them");
    if (rule["app"])
      bare.max = static_cast<std::int32_t>(quantity::whole_number(rule["max"].text).value_or(1));
    if (rule["app"].text == kEveryApp) {
      if (apps.size() == 1) problems_.add(rule["app"].origin, path, "the trace names no apps");
      for (NameId app = 1; app < apps.size(); ++app) bare.apps.push_back(app);
      return {bare};
    }
    return for_each_copy(bare, rule["app"] ? std::vector{rule["app"]} : rule["apps"].children,
                         path);
  }

  std::vector<AntiAffinity> for_each_copy(const AntiAffinity& bare,
                                          const std::vector<Setting>& names,
                                          const std::string& path) const {
    const NameTable& apps = run_.workload().apps;
    std::map<int, AntiAffinity> by_copy;
    for (const Setting& name : names) {
      const std::optional<NameId> original = find(apps, name, path, "app");
      if (!original) continue;
      std::optional<NameId> app = original;
      for (int copy = 1; app; app = apps.find(fmt::format("{}#{}", apps[*original], ++copy))) {
        if (copy > 1 && !has_copies()) break;
        std::vector<NameId>& listed = by_copy.try_emplace(copy, bare).first->second.apps;
        if (std::ranges::count(listed, *app) == 0) listed.push_back(*app);
      }
    }
    std::vector<AntiAffinity> all;
    all.reserve(by_copy.size());
    for (auto& [copy, each] : by_copy) all.push_back(std::move(each));
    return all;
  }

  QuotaSettings quotas(const Setting& settings) const {
    const std::string& by = settings["by"].text;
    const NameTable& holders = by == "user" ? run_.workload().users : run_.workload().teams;
    const auto amount = [](const Setting& gpus) {
      const std::optional<double> number = quantity::number(gpus.text);
      return number ? std::llround(*number * kWholeGpu) : kUnlimited;
    };
    QuotaSettings rules{by == "user" ? QuotaSettings::Holder::user : QuotaSettings::Holder::team,
                        std::vector<Amount>(holders.size(), amount(settings["default"])),
                        quantity::flag(settings["borrow"].text).value_or(false)};
    rules.gpus[kNoName] = kUnlimited;
    if (holders.size() == 1) {
      problems_.add(settings["by"].origin, "scheduler.quotas.by",
                    fmt::format("found {}, but the trace names no {}s", in_quotes(by), by));
      return rules;
    }
    for (const Setting& quota : settings["gpus"].children) {
      const Setting name{.text = quota.key, .origin = quota.origin};
      if (const auto holder = find(holders, name, "scheduler.quotas.gpus", by))
        rules.gpus[*holder] = amount(quota);
    }
    return rules;
  }

 private:
  // Without them, `app#2` is the trace's own name for another app.
  bool has_copies() const {
    const auto copies = [](const WorkloadSpec& spec) { return spec.transforms.copies > 1; };
    return copies(run_.scenario.workload) ||
           std::ranges::any_of(run_.scenario.workload.parts, copies);
  }

  std::optional<NameId> find(const NameTable& table, const Setting& name, const std::string& path,
                             std::string_view kind) const {
    try {
      const auto exists = [&](const std::string& text) { return table.find(text).has_value(); };
      const auto id = table.find(full_name(*run_.trace, name.text, exists));
      if (id && *id != kNoName) return id;
    } catch (const InputError& ambiguity) {
      problems_.add(name.origin, path, ambiguity.what());
      return std::nullopt;
    }
    std::vector<std::string_view> names;
    for (NameId id = 1; id < table.size(); ++id) names.emplace_back(table[id]);
    const std::string suggestion = did_you_mean(name.text, names);
    problems_.add(
        name.origin, path,
        fmt::format("found the {} {}, expected one of the trace's{}", kind, in_quotes(name.text),
                    names.empty()        ? ", which names none"
                    : suggestion.empty() ? ": " + list_of(names, 5)
                                         : suggestion));
    return std::nullopt;
  }

  const Run& run_;
  Problems& problems_;
};

}  // namespace

void resolve_rules(Run& run) {
  const Setting& scheduler = run.scenario.settings["scheduler"];
  SchedulerSettings& rules = run.scenario.scheduler.rules;
  Problems problems;
  const Resolver resolver(run, problems);
  rules.anti_affinity.clear();
  for (std::size_t index = 0; const Setting& rule : scheduler["anti_affinity"].children) {
    const auto resolved =
        resolver.anti_affinity(rule, fmt::format("scheduler.anti_affinity.{}", index++));
    rules.anti_affinity.insert(rules.anti_affinity.end(), resolved.begin(), resolved.end());
  }
  if (scheduler["quotas"]) rules.quotas = resolver.quotas(scheduler["quotas"]);
  problems.throw_if_any();
}

}  // namespace berth
