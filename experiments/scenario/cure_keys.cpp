#include "experiments/scenario/cure_keys.hpp"

#include <algorithm>
#include <cmath>

#include "experiments/scenario/key_builders.hpp"
#include "experiments/scenario/quantity.hpp"
#include "workloads/input/quantity.hpp"

namespace berth {
namespace {

using namespace keys;
using Type = Key::Type;

std::optional<RightSizeRule> bind_right_size(const Setting& workload) {
  using enum RightSizeRule::Basis;
  using enum RightSizeRule::Kin;
  const Setting& settings = workload["right_size"];
  if (!settings || settings["to"].text == "off") return std::nullopt;
  const bool may_share = quantity::flag(workload["gpu_sharing"].text).value_or(true);
  const double step = may_share ? quantity::number(settings["step"].text).value_or(1) : 1;
  const std::optional<double> size = parse_size(settings["gpu_memory"].text);
  const std::string& by = settings["by"].text;
  return RightSizeRule{
      .to = settings["to"].text == "history" ? history : measured,
      .margin = quantity::number(settings["margin"].text).value_or(0),
      .step = std::llround(step * kWholeGpu),
      .gpu_memory = size ? std::optional<Amount>(std::llround(*size)) : std::nullopt,
      .grow = quantity::flag(settings["grow"].text).value_or(false),
      .by = by == "user"  ? user
            : by == "app" ? app
                          : group,
      .runs = quantity::whole_number(settings["runs"].text).value_or(1)};
}

}  // namespace

Key right_size_keys() {
  return with_shorthand(parent(
      "right_size", Type::map, "cuts GPU requests to what the jobs need",
      {choice("to", "a job's own use, or that of earlier runs", {"measured", "history", "off"},
              "measured"),
       ranged("margin", Type::number, "added to the use; 0.2 is 20% of it", 0, 4, "0.2"),
       ranged("step", Type::number, "GPU shares are multiples of it", 0.001, 1, "0.05"),
       ranged("gpu_memory", Type::size, "of one GPU, if not that of the fleet's smallest", 1,
              kMaxNodeAmount),
       {.name = "grow",
        .type = Type::flag,
        .help = "also raises shares that are too small",
        .preset = "false"},
       choice("by", "whose earlier runs are a job's history", {"group", "user", "app"}, "group"),
       ranged("runs", Type::whole_number, "how many of the latest runs count", 1, 1000, "10")}));
}

CureSpec bind_cures(const Setting& workload, const std::string& path, Problems& problems) {
  CureSpec cures{.right_size = bind_right_size(workload)};
  if (cures.any() && workload["inflate"]) {
    problems.add(workload["inflate"].origin, path + ".inflate",
                 "found it beside a cure, expected only one of them: a cure is judged by hours and "
                 "waits, and an inflated workload has no clock");
  }
  return cures;
}

void fit_cures(WorkloadSpec& workload, const ClusterSpec& cluster) {
  for (WorkloadSpec& part : workload.parts) fit_cures(part, cluster);
  CureSpec& cures = workload.cures;
  if (!cures.any()) return;
  cures.nodes = cluster.nodes;
  for (const auto& [type, count] : cluster.pools) cures.note_node(type);
}

}  // namespace berth
