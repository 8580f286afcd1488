#include "run/results/run_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "workloads/transforms/combine.hpp"

namespace berth {
namespace {

using report::Thousandths;

constexpr std::string_view kPooledNode = "pooled";

std::optional<Thousandths> seconds(std::optional<Time> time) {
  return time ? std::optional(Thousandths{*time}) : std::nullopt;
}

std::optional<Amount> if_modelled(Amount amount) {
  return amount != kUnlimited ? std::optional(amount) : std::nullopt;
}

std::string list_cell(const std::vector<std::string>& items) {
  return fmt::format("{}", fmt::join(items, "|"));
}

std::string list_cell(const DeviceSet& devices) {
  std::string text;
  for (std::size_t device = 0, left = devices.count(); left > 0; ++device) {
    if (!devices[device]) continue;
    text += fmt::format_int(device).c_str();
    if (--left > 0) text += '|';
  }
  return text;
}

}  // namespace

void write_jobs(const Run& run, report::CsvWriter& csv) {
  csv.row("job", "app", "role", "user", "state", "preexisting", "submit", "start", "end", "wait",
          "latency", "recorded_wait", "blocked_by", "attempts", "instances", "cpu_milli",
          "memory_mib", "disk_mib", "gpu_milli", "rdma_percent", "workload", "priority");
  const Workload& workload = run.workload();
  const Workload& placed = run.placed_workload();
  for (JobId id = 0; id < workload.jobs().size(); ++id) {
    const Job& job = workload.jobs()[id];
    const JobRecord& record = run.result.jobs[id];
    const Resources total = workload.total_request(job);
    const TracePart* part = part_of(*run.trace, id);
    csv.row(job.name, workload.apps[job.app], workload.roles[job.role], workload.users[job.user],
            name_of(record.state), job.preexisting, Thousandths{job.submit}, seconds(record.start),
            seconds(record.end), seconds(wait_of(simulated_lifecycle(job, record, 0))),
            seconds(record.start && !run.latency.empty() ? std::optional(run.latency[id])
                                                         : std::nullopt),
            seconds(wait_of(recorded_lifecycle(job))),
            record.blocked_by ? name_of(*record.blocked_by) : "", run.result.attempts_of(id),
            placed.instance_count(placed.jobs()[id]), total.cpu, total.memory, total.disk,
            total.gpu, total.rdma, part != nullptr ? std::string_view(part->name) : "",
            job.priority);
  }
}

void write_placements(const Run& run, report::CsvWriter& csv) {
  csv.row("job", "attempt", "app", "role", "node", "start", "end", "count", "cpu_milli",
          "memory_mib", "disk_mib", "gpu_milli", "gpu_devices", "rdma_percent", "rnic",
          "max_per_node", "gpu_memory_mib");
  const Workload& workload = run.placed_workload();
  for (JobId id = 0; id < workload.jobs().size(); ++id) {
    const Job& job = workload.jobs()[id];
    int number = 0;
    run.result.for_each_attempt(id, [&](const Attempt& attempt) {
      ++number;
      for (const Placement& placement : attempt.placements) {
        const Task& task = workload.tasks(job)[placement.task];
        const Shape& shape = workload.shapes()[task.shape];
        csv.row(
            job.name, number, workload.apps[job.app], workload.roles[shape.role],
            run.fleet.pooled ? kPooledNode : run.fleet.nodes[placement.node].name,
            Thousandths{attempt.start}, seconds(attempt.end), placement.count, shape.request.cpu,
            shape.request.memory, shape.request.disk, shape.request.gpu, list_cell(placement.gpus),
            shape.request.rdma, placement.rnic,
            task.max_per_node != kNoDensityCap ? std::optional(task.max_per_node) : std::nullopt,
            shape.gpu_memory > 0 ? std::optional(shape.gpu_memory) : std::nullopt);
      }
    });
  }
}

void write_nodes(const Run& run, report::CsvWriter& csv) {
  csv.row("node", "pool", "cpu_milli", "memory_mib", "disk_mib", "gpus", "gpu_model", "rnics",
          "accepts", "rack", "pod", "gpu_memory_mib", "labels", "price", "idle_power_w",
          "peak_power_w");
  if (run.fleet.pooled) {
    const Resources total = run.fleet.capacity();
    csv.row(kPooledNode, kPooledNode, if_modelled(total.cpu), if_modelled(total.memory),
            if_modelled(total.disk), total.gpu / kWholeGpu, "", total.rdma / kWholeRnic, "", "", "",
            "", "", run.fleet.price(), "", "");
    return;
  }
  for (const Node& node : run.fleet.nodes) {
    const NodeType& type = run.fleet.types[node.type];
    const auto& place = node.location;
    csv.row(node.name, type.pool, type.cpu, type.memory, type.disk, type.gpus, type.gpu_model,
            type.rnics, list_cell(type.accepts), place ? std::optional(place->rack) : std::nullopt,
            place ? std::optional(place->pod) : std::nullopt, type.gpu_memory,
            list_cell(type.labels), type.price,
            type.power ? std::optional(type.power->idle) : std::nullopt,
            type.power ? std::optional(type.power->peak) : std::nullopt);
  }
}

void write_timeline(const Run& run, report::CsvWriter& csv) {
  csv.cells("time", "running", "waiting", "cpu_milli", "memory_mib", "disk_mib", "gpu_milli",
            "rdma_percent", "stranded_gpus");
  for (const Reason cause : kStrandingCauses)
    csv.cell(fmt::format("stranded_by_{}", name_of(cause)));
  csv.end_row();
  for (const Sample& sample : run.result.timeline) {
    csv.cells(Thousandths{sample.time}, sample.running, sample.waiting);
    for (const Resource resource : kResources) {
      csv.cell(run.figures.allocation[resource] ? std::optional(sample.allocated[resource])
                                                : std::nullopt);
    }
    csv.cell(Thousandths{sample.total_stranded()});
    for (const Reason cause : kStrandingCauses) csv.cell(Thousandths{sample.stranded[cause]});
    csv.end_row();
  }
}

void write_apps(const Run& run, report::CsvWriter& csv) {
  csv.row("app", "peak_instances", "node_instances", "node", "node_time", "node_share",
          "node_mean_share", "rack_instances", "rack", "rack_time", "rack_share",
          "rack_mean_share");
  if (!run.topics.exposures) return;
  for (const auto& [app, peak, node, rack] : *run.topics.exposures) {
    csv.cells(run.workload().apps[app], peak, node.instances, run.fleet.nodes[node.node].name,
              report::Thousandths{node.time}, node.share, node.mean_share);
    if (!run.topics.network) {
      csv.row("", "", "", "", "");
      continue;
    }
    const std::optional<Location>& place = run.fleet.nodes[rack.node].location;
    csv.row(rack.instances, place ? std::optional(place->rack) : std::nullopt,
            report::Thousandths{rack.time}, rack.share, rack.mean_share);
  }
}

}  // namespace berth
