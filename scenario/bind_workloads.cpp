#include "scenario/bind_workloads.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "io/values/quantity.hpp"
#include "scenario/quantity.hpp"
#include "scenario/rewrite_keys.hpp"
#include "scenario/values.hpp"

namespace berth {
namespace {

std::optional<MergeRule> bind_merge(const Setting& workload, const std::string& path,
                                    Problems& problems) {
  const Setting& keys = workload["disaggregation"];
  if (quantity::flag(keys["enabled"].text).value_or(true)) return std::nullopt;
  if (workload["inflate"]) {
    problems.add(keys.origin, path + ".disaggregation",
                 "found it off beside `inflate`, expected only one of them: merging goes by "
                 "lifetimes, and an inflated workload has no clock");
  }
  return MergeRule{values::rounded(values::number(keys["max_cpu"]), kCore),
                   values::size(keys["max_memory"]), values::size(keys["max_disk"]),
                   quantity::flag(keys["add_gpus"].text).value_or(false)};
}

void check_item(const Setting& item, const std::string& path, std::set<std::string>& names,
                Problems& problems) {
  const Setting& name = item["name"];
  // The name goes before those of jobs, and into lists of roles.
  if (name.text.find_first_of("/|,") != std::string::npos) {
    problems.add(name.origin, path + ".name",
                 fmt::format("found {}, expected a name without / | or ,", in_quotes(name.text)));
  }
  if (name && !names.insert(name.text).second) {
    problems.add(name.origin, "workload",
                 fmt::format("found the name {} again, expected each workload to have its own",
                             in_quotes(name.text)));
  }
  if (const Setting& inflate = item["inflate"]) {
    problems.add(inflate.origin, path + ".inflate",
                 "found it in a list of workloads, expected one workload alone: inflated jobs have "
                 "no clock to share");
  }
}

}  // namespace

WorkloadSpec bind_workloads(const Setting& workload, const BindWorkload& bind_one,
                            Problems& problems) {
  const auto bind = [&](const Setting& keys, const std::string& path) {
    WorkloadSpec spec = bind_one(keys, path);
    spec.merge = bind_merge(keys, path, problems);
    spec.rewrites = bind_rewrites(keys, path, problems);
    spec.trace.with_usage = spec.rewrites.any();
    return spec;
  };
  if (workload.kind != Setting::Kind::list) return bind(workload, "workload");

  WorkloadSpec all = bind_one({.origin = workload.origin}, "workload");
  std::set<std::string> names;
  std::map<std::string, std::uint64_t> of_kind;
  for (const Setting& item : workload.children) {
    const std::string& name = item["name"].text;
    const std::string path =
        join_keys("workload", name.empty() ? std::to_string(all.parts.size()) : name);
    check_item(item, path, names, problems);
    WorkloadSpec& part = all.parts.emplace_back(bind(item, path));
    part.name = name;
    if (const auto priority = quantity::whole_number(item["priority"].text))
      part.priority = static_cast<std::int32_t>(*priority);
    // The first of its kind is the trace that it would be alone; the others must not be its twins.
    if (const std::uint64_t earlier = part.synthetic ? of_kind[part.synthetic->kind]++ : 0;
        part.synthetic && earlier > 0)
      part.synthetic->seed = hash_combine(part.seed, earlier);
  }
  return all;
}

bool wants_stranded_cpu(const Setting& root) {
  const auto compares = [](const Setting& workload) {
    return static_cast<bool>(workload["disaggregation"]);
  };
  return std::ranges::count(root["measure"].children, "stranded_cpu", &Setting::text) > 0 ||
         compares(root["workload"]) || std::ranges::any_of(root["workload"].children, compares);
}

}  // namespace berth
