#include "run/rules.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

class Resolver {
 public:
  Resolver(const Run& run, Problems& problems) : run_(run), problems_(problems) {}

  // One for the apps that it names, and one for each set of their copies.
  std::vector<AntiAffinity> anti_affinity(const AntiAffinitySpec& rule) const {
    const NameTable& apps = run_.workload().apps;
    AntiAffinity bare{.within = rule.within.value, .max = rule.max};
    if (bare.within != Domain::node && !run_.fleet.has_racks())
      problems_.add(rule.within.at,
                    "needs racks: expected `cluster.topology`, or a node list that has them");
    if (rule.caps_each_app()) {
      if (apps.size() == 1)
        problems_.add(rule.apps[0].at.origin, rule.at.key, "the trace names no apps");
      for (NameId app = 1; app < apps.size(); ++app) bare.apps.push_back(app);
      return {bare};
    }
    std::map<int, AntiAffinity> by_copy;
    for (const auto& [name, at] : rule.apps) {
      const std::optional<NameId> original = find(apps, {at.origin, rule.at.key, name}, "app");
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

  QuotaSettings quotas(const QuotaSpec& spec) const {
    const auto& [by, by_at] = spec.by;
    const NameTable& holders =
        by == QuotaSettings::Holder::user ? run_.workload().users : run_.workload().teams;
    QuotaSettings rules{by, std::vector<Amount>(holders.size(), spec.others), spec.borrow};
    rules.gpus[kNoName] = kUnlimited;
    if (holders.size() == 1) {
      problems_.add(by_at, fmt::format("found {}, but the trace names no {}s",
                                       in_quotes(by_at.text), by_at.text));
      return rules;
    }
    for (const auto& [name, gpus] : spec.gpus) {
      if (const auto holder = find(holders, {gpus.at.origin, gpus.at.key, name}, by_at.text))
        rules.gpus[*holder] = gpus.value;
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

  std::optional<NameId> find(const NameTable& table, const Written& name,
                             std::string_view kind) const {
    try {
      const auto exists = [&](const std::string& text) { return table.find(text).has_value(); };
      const auto id = table.find(full_name(*run_.trace, name.text, exists));
      if (id && *id != kNoName) return id;
    } catch (const InputError& ambiguity) {
      problems_.add(name, ambiguity.what());
      return std::nullopt;
    }
    std::vector<std::string_view> names;
    for (NameId id = 1; id < table.size(); ++id) names.emplace_back(table[id]);
    const std::string suggestion = did_you_mean(name.text, names);
    problems_.add(name, fmt::format("found the {} {}, expected one of the trace's{}", kind,
                                    in_quotes(name.text),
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
  SchedulerSettings& rules = run.scenario.scheduler.rules;
  Problems problems;
  const Resolver resolver(run, problems);
  rules.anti_affinity.clear();
  for (const AntiAffinitySpec& rule : run.scenario.anti_affinity) {
    const auto resolved = resolver.anti_affinity(rule);
    rules.anti_affinity.insert(rules.anti_affinity.end(), resolved.begin(), resolved.end());
  }
  if (run.scenario.quotas) rules.quotas = resolver.quotas(*run.scenario.quotas);
  problems.throw_if_any();
}

}  // namespace berth
