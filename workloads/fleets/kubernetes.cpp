// What `kubectl get nodes -o json` prints.
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

#include <fmt/core.h>

#include "io/tables/json.hpp"
#include "io/values/number.hpp"
#include "workloads/fleets/builder.hpp"

namespace berth {
namespace {

constexpr std::string_view kCommand = "the output of `kubectl get nodes -o json`";

bool has_text(const Member& member, std::string_view text) {
  return member.head.find(text) != std::string::npos;
}

bool is_yaml(const Member& member) { return member.head.starts_with("apiVersion:"); }

// Other Kubernetes objects too, so that the reader can say what they are.
bool is_kubernetes(const Member& member) {
  const std::string_view head = trimmed(member.head);
  const bool is_json = head.starts_with('{') || head.starts_with('[');
  return is_yaml(member) ||
         (is_json && (has_text(member, "\"apiVersion\"") || has_text(member, "\"allocatable\"")));
}

// The items of a list from the API itself do not say their kind.
void check_is_node(const Json& item, bool in_pod_list) {
  const bool is_pod = in_pod_list || item.object("spec").has("containers");
  const std::string_view kind = item.has("kind") ? item.cell("kind").text()
                                : is_pod         ? "Pod"
                                                 : "Node";
  if (kind == "Node") return;
  item.place().fail(fmt::format(
      "found {}, expected {}",
      kind == "Pod" ? "a list of Kubernetes pods" : "a Kubernetes " + in_quotes(kind), kCommand));
}

// Rounded down, as a node cannot hold more than it has.
std::optional<Amount> amount_in(const Cell& cell, Unit unit, Amount most = kMaxInputAmount) {
  constexpr double kRoundingError = 1e-7;  // less than a byte is of a MiB
  if (cell.missing()) return std::nullopt;
  const std::optional<double> quantity = parse_kubernetes_quantity(cell.text());
  if (!quantity) cell.fail("a Kubernetes quantity, 0 or more, such as 8, 7910m or 64Gi");
  const double amount = std::floor(*quantity * unit.scale + kRoundingError);
  if (amount > static_cast<double>(most)) {
    cell.fail(fmt::format("at most {:.0f} {}", static_cast<double>(most) / unit.scale, unit.name));
  }
  return static_cast<Amount>(amount);
}

std::optional<Amount> mib_in(const Cell& cell) { return amount_in(cell, kInBytes); }

std::int32_t count_in(const Cell& cell) {
  return static_cast<std::int32_t>(amount_in(cell, {"devices", 1}, kMaxListedDevices).value_or(0));
}

std::string first_label(const Json& labels, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (labels.has(key)) return std::string(labels.cell(key).as_written());
  }
  return {};
}

// An old node may give the same GPUs under two names.
std::int32_t gpus_of(std::string_view name, const Json& resources, const Json& labels,
                     FleetBuilder& fleet) {
  std::int32_t offered = 0;
  for (const char* key : {"nvidia.com/gpu", "nvidia.com/gpu.shared",
                          "alpha.kubernetes.io/nvidia-gpu", "amd.com/gpu"}) {
    offered = std::max(offered, count_in(resources.cell(key)));
  }
  const std::int32_t replicas = devices_or_none(labels.cell("nvidia.com/gpu.replicas"));
  if (replicas <= 1) return offered;
  fleet.note("each GPU is offered as several replicas, and is counted once", name);
  return (offered + replicas - 1) / replicas;
}

// The quantity of an rdma/ resource is how many pods may share it, often 1k, and not a count of
// NICs.
std::int32_t rnics_of(std::string_view name, const Json& resources, FleetBuilder& fleet) {
  const auto rnics = std::ranges::count_if(resources.children(), [](const Json& resource) {
    return resource.key().starts_with("rdma/") && count_in(resource.cell()) > 0;
  });
  if (rnics > 0)
    fleet.note("assumption: each rdma/ resource is one RNIC, whatever its quantity", name);
  return static_cast<std::int32_t>(rnics);
}

void note_what_is_not_modelled(std::string_view name, const Json& node, const Json& resources,
                               FleetBuilder& fleet) {
  const auto is_mig = [](const Json& resource) {
    return resource.key().starts_with("nvidia.com/mig-") && count_in(resource.cell()) > 0;
  };
  if (std::ranges::any_of(resources.children(), is_mig))
    fleet.note("MIG slices are not counted as GPUs", name);
  const auto repels = [](const Json& taint) {
    return taint.cell("effect").text() != "PreferNoSchedule";
  };
  if (std::ranges::any_of(node.object("spec").array("taints"), repels)) {
    fleet.note("taints are not modelled, so any job may run there", name);
  }
}

void read_node(const Json& node, FleetBuilder& fleet) {
  const std::string_view name = node.object("metadata").cell("name").name();
  const Json& labels = node.object("metadata").object("labels");
  const Json& status = node.object("status");
  const Json& resources = status.object(status.has("allocatable") ? "allocatable" : "capacity");
  if (node.object("spec").cell("unschedulable").text() == "true")
    return fleet.leave_out("spec.unschedulable is true", name);
  if (resources.children().empty())
    return fleet.leave_out("status.allocatable gives no resources", name);

  NodeType type{
      .pool = first_label(labels, {"cloud.google.com/gke-nodepool", "eks.amazonaws.com/nodegroup",
                                   "karpenter.sh/nodepool", "kubernetes.azure.com/agentpool"}),
      .cpu = amount_in(resources.cell("cpu"), kInCores),
      .memory = mib_in(resources.cell("memory")),
      .disk = mib_in(resources.cell("ephemeral-storage")),
      .gpus = gpus_of(name, resources, labels, fleet),
      .gpu_model = first_label(labels, {"nvidia.com/gpu.product", "amd.com/gpu.product-name",
                                        "cloud.google.com/gke-accelerator"}),
      .gpu_memory = labels.cell("nvidia.com/gpu.memory").optional_amount(kInMiB),
      .rnics = rnics_of(name, resources, fleet)};
  for (const Json& label : labels.children()) {
    type.labels.push_back(fmt::format("{}={}", label.key(), label.cell().as_written()));
  }
  std::ranges::sort(type.labels);
  note_what_is_not_modelled(name, node, resources, fleet);
  fleet.add(name, std::move(type), node.place());
}

void read_kubernetes(const Member& member, FleetBuilder& fleet) {
  if (is_yaml(member)) Place{member.name}.fail(fmt::format("found YAML, expected {}", kCommand));
  const bool is_pod_list = has_text(member, "\"PodList\"");
  for_each_json(member, "items", [&](const Json& item) {
    check_is_node(item, is_pod_list);
    read_node(item, fleet);
  });
}

}  // namespace

NodeFormat kubernetes_nodes_format() {
  return {.name = "kubernetes-nodes",
          .summary = kCommand,
          .recognises = is_kubernetes,
          .read = read_kubernetes};
}

}  // namespace berth
