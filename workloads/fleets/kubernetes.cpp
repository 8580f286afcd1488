// What `kubectl get nodes -o json` prints.
#include "workloads/fleets/kubernetes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "io/tables/json.hpp"
#include "io/values/number.hpp"
#include "workloads/fleets/builder.hpp"

namespace berth::kubernetes {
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
  // With stray lines above it too, which the reader then names.
  return is_yaml(member) || has_text(member, "\"allocatable\":") ||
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

bool has_taint(const Json& node, const auto& matches) {
  return std::ranges::any_of(node.object("spec").array("taints"), [&](const Json& taint) {
    return taint.cell("effect").text() != "PreferNoSchedule" && matches(taint.cell("key").text());
  });
}

// A list that was trimmed or written by hand may have no conditions, and its nodes count as Ready.
bool is_ready(const Json& node) {
  for (const Json& condition : node.object("status").array("conditions")) {
    if (condition.cell("type").text() == "Ready" &&
        !equal_ignoring_case(condition.cell("status").text(), "True"))
      return false;
  }
  return !has_taint(node, [](std::string_view key) {
    return key == "node.kubernetes.io/not-ready" || key == "node.kubernetes.io/unreachable" ||
           key == "node.kubernetes.io/out-of-service";
  });
}

struct Listed {
  std::string name;
  NodeType type;
  Place place;
};

void read_node(const Json& node, std::vector<Listed>& nodes, FleetBuilder& fleet) {
  const std::string_view name = node.object("metadata").cell("name").name();
  const Json& labels = node.object("metadata").object("labels");
  const Json& resources = resources_of(node);
  if (node.object("spec").cell("unschedulable").text() == "true")
    return fleet.leave_out("spec.unschedulable is true", name);
  if (!is_ready(node)) return fleet.leave_out("the status is not Ready", name);
  if (resources.children().empty())
    return fleet.leave_out("status.allocatable gives no resources", name);

  Cards cards = cards_of(node);
  if (!cards.remark.empty()) fleet.note(cards.remark, name);
  NodeType type{
      .pool = first_label(labels, {"cloud.google.com/gke-nodepool", "eks.amazonaws.com/nodegroup",
                                   "karpenter.sh/nodepool", "kubernetes.azure.com/agentpool"}),
      .cpu = amount_in(resources.cell("cpu"), kInCores),
      .memory = amount_in(resources.cell("memory"), kInBytes),
      .disk = amount_in(resources.cell("ephemeral-storage"), kInBytes),
      .gpus = cards.count,
      .gpu_model = std::move(cards.model),
      .gpu_memory = cards.memory,
      .rnics = rnics_of(name, resources, fleet)};
  for (const Json& label : labels.children()) {
    type.labels.push_back(fmt::format("{}={}", label.key(), label.cell().as_written()));
  }
  std::ranges::sort(type.labels);
  if (has_taint(node, [](std::string_view) { return true; }))
    fleet.note("taints are not modelled, so any job may run there", name);
  nodes.push_back({std::string(name), std::move(type), node.place()});
}

// A node has none of a resource that it does not report. Only one that no node reports is not
// modelled.
void fill_gaps(std::vector<Listed>& nodes, std::optional<Amount> NodeType::* amount,
               std::string_view resource, FleetBuilder& fleet) {
  if (std::ranges::none_of(nodes,
                           [&](const Listed& node) { return (node.type.*amount).has_value(); }))
    return;
  for (Listed& node : nodes) {
    if (node.type.*amount) continue;
    node.type.*amount = 0;
    fleet.note(fmt::format("no {} is reported, which counts as 0", resource), node.name);
  }
}

// A card whose memory has no label is like the others of its model.
void fill_gpu_memory(std::vector<Listed>& nodes, FleetBuilder& fleet) {
  std::map<std::string, Amount> by_model;
  for (const auto& [name, type, place] : nodes) {
    if (type.gpu_memory) by_model.emplace(type.gpu_model, *type.gpu_memory);
  }
  for (auto& [name, type, place] : nodes) {
    if (type.gpus == 0 || type.gpu_memory || by_model.empty()) continue;
    if (!type.gpu_model.empty() && by_model.contains(type.gpu_model)) {
      type.gpu_memory = by_model.at(type.gpu_model);
    } else {
      fleet.note("no label gives the GPUs' memory, so it does not limit", name);
    }
  }
}

void read_kubernetes(const Member& member, FleetBuilder& fleet) {
  if (is_yaml(member)) Place{member.name}.fail(fmt::format("found YAML, expected {}", kCommand));
  const bool is_pod_list = has_text(member, "\"PodList\"");
  std::vector<Listed> nodes;
  for_each_json(member, "items", [&](const Json& item) {
    check_is_node(item, is_pod_list);
    read_node(item, nodes, fleet);
  });
  fill_gaps(nodes, &NodeType::cpu, "cpu", fleet);
  fill_gaps(nodes, &NodeType::memory, "memory", fleet);
  fill_gaps(nodes, &NodeType::disk, "ephemeral-storage", fleet);
  fill_gpu_memory(nodes, fleet);
  for (auto& [name, type, place] : nodes) fleet.add(name, std::move(type), place);
}

}  // namespace

std::optional<Amount> amount_in(const Cell& cell, Unit unit, Amount most) {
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

std::int32_t count_in(const Cell& cell) {
  return static_cast<std::int32_t>(amount_in(cell, {"devices", 1}, kMaxListedDevices).value_or(0));
}

std::string first_label(const Json& labels, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (labels.has(key)) return std::string(labels.cell(key).as_written());
  }
  return {};
}

const Json& resources_of(const Json& node) {
  const Json& status = node.object("status");
  return status.object(status.has("allocatable") ? "allocatable" : "capacity");
}

}  // namespace berth::kubernetes

namespace berth {

NodeFormat kubernetes_nodes_format() {
  return {.name = "kubernetes-nodes",
          .summary = kubernetes::kCommand,
          .recognises = kubernetes::is_kubernetes,
          .read = kubernetes::read_kubernetes};
}

}  // namespace berth
