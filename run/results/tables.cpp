#include "run/results/tables.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "run/inflation.hpp"
#include "run/results/columns.hpp"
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

[[gnu::noinline]] std::string list_cell(const std::vector<std::string>& items) {
  return fmt::format("{}", fmt::join(items, "|"));
}

std::string list_cell(const DeviceSet& devices) {
  std::string text;
  for (std::size_t device = 0, left = devices.count(); left > 0; ++device) {
    if (!devices[device]) continue;
    if (device < 10) {
      text += static_cast<char>('0' + device);
    } else {
      text += std::to_string(device);
    }
    if (--left > 0) text += '|';
  }
  return text;
}

template <class Value>
std::optional<Value> only_if(bool is_known, const Value& value) {
  return is_known ? std::optional(value) : std::nullopt;
}

template <class Whole, class Part>
std::optional<Part> member_of(const std::optional<Whole>& whole, Part Whole::* part) {
  return whole ? std::optional(*whole.*part) : std::nullopt;
}

// Returning a std::string would copy it.
std::string_view view(const std::string& text) { return text; }

struct JobTable {
  const Run& run;
  const Workload& workload = run.workload();
  const Workload& placed = run.placed_workload();

  struct Row {
    JobId id;
    const Job& job;
    const JobRecord& record;
    Resources total;
  };

  void rows(const auto& visit) const {
    for (JobId id = 0; const Job& job : workload.jobs()) {
      visit(Row{id, job, run.result.jobs[id], workload.total_request(job)});
      ++id;
    }
  }

  void columns(const auto& column) const {
    column("job", [&](const Row& row) { return view(row.job.name); });
    column("app", [&](const Row& row) { return view(workload.apps[row.job.app]); });
    column("role", [&](const Row& row) { return view(workload.roles[row.job.role]); });
    column("user", [&](const Row& row) { return view(workload.users[row.job.user]); });
    column("state", [&](const Row& row) { return name_of(row.record.state); });
    column("preexisting", [&](const Row& row) { return row.job.preexisting; });
    column("submit", [&](const Row& row) { return Thousandths{row.job.submit}; });
    column("start", [&](const Row& row) { return seconds(row.record.start); });
    column("end", [&](const Row& row) { return seconds(row.record.end); });
    column("wait", [&](const Row& row) {
      return seconds(wait_of(Lifecycles(workload, run.result, run.latency)[row.id]));
    });
    column("latency", [&](const Row& row) {
      return row.record.start && !run.latency.empty() ? seconds(run.latency[row.id]) : std::nullopt;
    });
    column("recorded_wait",
           [&](const Row& row) { return seconds(wait_of(recorded_lifecycle(row.job))); });
    column("blocked_by", [&](const Row& row) {
      return row.record.blocked_by ? name_of(*row.record.blocked_by) : "";
    });
    column("attempts", [&](const Row& row) { return std::int64_t{row.record.attempt_count}; });
    column("instances",
           [&](const Row& row) { return placed.instance_count(placed.jobs()[row.id]); });
    column("cpu_milli", [&](const Row& row) { return row.total.cpu; });
    column("memory_mib", [&](const Row& row) { return row.total.memory; });
    column("disk_mib", [&](const Row& row) { return row.total.disk; });
    column("gpu_milli", [&](const Row& row) { return row.total.gpu; });
    column("rdma_percent", [&](const Row& row) { return row.total.rdma; });
    column("workload", [&](const Row& row) {
      const TracePart* part = run.trace->parts.empty() ? nullptr : part_of(*run.trace, row.id);
      return part != nullptr ? view(part->name) : "";
    });
    column("priority", [&](const Row& row) { return row.job.priority; });
    column("eligible", [&](const Row& row) { return Thousandths{row.job.eligible()}; });
    column("duration", [&](const Row& row) { return seconds(row.job.duration); });
    column("estimate", [&](const Row& row) {
      return only_if(run.estimates[row.id] != kForever, Thousandths{run.estimates[row.id]});
    });
    column("team", [&](const Row& row) { return view(workload.teams[row.job.team]); });
    column("group", [&](const Row& row) { return view(workload.groups[row.job.group]); });
    column("partition",
           [&](const Row& row) { return view(workload.partitions[row.job.partition]); });
    column("qos", [&](const Row& row) { return view(workload.qos_levels[row.job.qos]); });
  }
};

struct PlacementTable {
  const Run& run;
  const Workload& workload = run.placed_workload();

  struct Row {
    const Job& job;
    int number;
    const Attempt& attempt;
    const Placement& placement;
    const Task& task;
    const Shape& shape;
  };

  void rows(const auto& visit) const {
    for (JobId id = 0; id < workload.jobs().size(); ++id) {
      const Job& job = workload.jobs()[id];
      int number = 0;
      for (const Attempt& attempt : run.result.attempts_of(id)) {
        ++number;
        for (const Placement& placement : run.result.placements_of(attempt)) {
          const Task& task = workload.tasks(job)[placement.task];
          visit(Row{job, number, attempt, placement, task, workload.shapes()[task.shape]});
        }
      }
    }
  }

  void columns(const auto& column) const {
    column("job", [&](const Row& row) { return view(row.job.name); });
    column("attempt", [&](const Row& row) { return row.number; });
    column("app", [&](const Row& row) { return view(workload.apps[row.job.app]); });
    column("role", [&](const Row& row) { return view(workload.roles[row.shape.role]); });
    column("node", [&](const Row& row) {
      return run.fleet.pooled ? kPooledNode : view(run.fleet.nodes[row.placement.node].name);
    });
    column("start", [&](const Row& row) { return Thousandths{row.attempt.start}; });
    column("end", [&](const Row& row) { return seconds(row.attempt.end); });
    column("count", [&](const Row& row) { return row.placement.count; });
    column("cpu_milli", [&](const Row& row) { return row.shape.request.cpu; });
    column("memory_mib", [&](const Row& row) { return row.shape.request.memory; });
    column("disk_mib", [&](const Row& row) { return row.shape.request.disk; });
    column("gpu_milli", [&](const Row& row) { return row.shape.request.gpu; });
    column("gpu_devices", [&](const Row& row) { return list_cell(row.placement.gpus); });
    column("rdma_percent", [&](const Row& row) { return row.shape.request.rdma; });
    column("rnic", [&](const Row& row) { return row.placement.rnic; });
    column("max_per_node", [&](const Row& row) {
      return only_if(row.task.max_per_node != kNoDensityCap, row.task.max_per_node);
    });
    column("gpu_memory_mib",
           [&](const Row& row) { return only_if(row.shape.gpu_memory > 0, row.shape.gpu_memory); });
  }
};

struct NodeTable {
  const Run& run;

  struct Row {
    const Node& node;
    const NodeType& type;
    Amount gpus = type.gpus;  // a pooled fleet can have more than a NodeType holds
    Amount rnics = type.rnics;
  };

  void rows(const auto& visit) const {
    const Fleet& fleet = run.fleet;
    if (!fleet.pooled) {
      for (const Node& node : fleet.nodes) visit(Row{node, fleet.types[node.type]});
      return;
    }
    const Resources total = fleet.capacity();
    const Node node{std::string(kPooledNode)};
    const NodeType type{.pool = node.name,
                        .cpu = if_modelled(total.cpu),
                        .memory = if_modelled(total.memory),
                        .disk = if_modelled(total.disk),
                        .price = fleet.price()};
    visit(Row{node, type, total.gpu / kWholeGpu, total.rdma / kWholeRnic});
  }

  static void columns(const auto& column) {
    column("node", [&](const Row& row) { return view(row.node.name); });
    column("pool", [&](const Row& row) { return view(row.type.pool); });
    column("cpu_milli", [&](const Row& row) { return row.type.cpu; });
    column("memory_mib", [&](const Row& row) { return row.type.memory; });
    column("disk_mib", [&](const Row& row) { return row.type.disk; });
    column("gpus", [&](const Row& row) { return row.gpus; });
    column("gpu_model", [&](const Row& row) { return view(row.type.gpu_model); });
    column("rnics", [&](const Row& row) { return row.rnics; });
    column("accepts", [&](const Row& row) { return list_cell(row.type.accepts); });
    column("rack", [&](const Row& row) { return member_of(row.node.location, &Location::rack); });
    column("pod", [&](const Row& row) { return member_of(row.node.location, &Location::pod); });
    column("gpu_memory_mib", [&](const Row& row) { return row.type.gpu_memory; });
    column("labels", [&](const Row& row) { return list_cell(row.type.labels); });
    column("price", [&](const Row& row) { return row.type.price; });
    column("idle_power_w", [&](const Row& row) { return member_of(row.type.power, &Power::idle); });
    column("peak_power_w", [&](const Row& row) { return member_of(row.type.power, &Power::peak); });
  }
};

constexpr PerResource<const char*> kAmountColumns{"cpu_milli", "memory_mib", "disk_mib",
                                                  "gpu_milli", "rdma_percent"};

struct TimelineTable {
  const Run& run;

  using Row = Sample;

  void rows(const auto& visit) const { std::ranges::for_each(run.result.timeline, visit); }

  void columns(const auto& column) const {
    column("time", [&](const Row& row) { return Thousandths{row.time}; });
    column("running", [&](const Row& row) { return row.running; });
    column("waiting", [&](const Row& row) { return row.waiting; });
    for (const Resource resource : kResources) {
      column(kAmountColumns[resource], [&](const Row& row) {
        return only_if(run.figures.allocation[resource].has_value(), row.allocated[resource]);
      });
    }
    column("stranded_gpus", [&](const Row& row) { return Thousandths{row.total_stranded()}; });
    for (const Reason cause : kStrandingCauses) {
      column({"stranded_by_", name_of(cause)},
             [&](const Row& row) { return Thousandths{row.stranded[cause]}; });
    }
  }
};

struct AppTable {
  const Run& run;

  using Row = Exposure;

  void rows(const auto& visit) const {
    if (run.topics.exposures) std::ranges::for_each(*run.topics.exposures, visit);
  }

  void columns(const auto& column) const {
    const bool has_racks = run.topics.network.has_value();
    column("app", [&](const Row& row) { return view(run.workload().apps[row.app]); });
    column("peak_instances", [&](const Row& row) { return row.peak_instances; });
    column("node_instances", [&](const Row& row) { return row.node.instances; });
    column("node", [&](const Row& row) { return view(run.fleet.nodes[row.node.node].name); });
    column("node_time", [&](const Row& row) { return Thousandths{row.node.time}; });
    column("node_share", [&](const Row& row) { return row.node.share; });
    column("node_mean_share", [&](const Row& row) { return row.node.mean_share; });
    column("rack_instances",
           [&](const Row& row) { return only_if(has_racks, row.rack.instances); });
    column("rack", [&](const Row& row) {
      return member_of(run.fleet.nodes[row.rack.node].location, &Location::rack);
    });
    column("rack_time",
           [&](const Row& row) { return only_if(has_racks, Thousandths{row.rack.time}); });
    column("rack_share", [&](const Row& row) { return only_if(has_racks, row.rack.share); });
    column("rack_mean_share",
           [&](const Row& row) { return only_if(has_racks, row.rack.mean_share); });
  }
};

struct InflationTable {
  const Run& run;

  struct Row {
    std::int64_t load;
    const LoadPoint& point;
  };

  void rows(const auto& visit) const {
    if (!run.inflation) return;
    for (std::int64_t load = 0; const LoadPoint& point : run.inflation->by_load)
      visit(Row{load++, point});
  }

  static void columns(const auto& column) {
    column("load", [&](const Row& row) { return row.load; });
    for (const LoadMeasure& measure : kLoadMeasures)
      column({measure.key, ""}, [&](const Row& row) { return row.point.*measure.value; });
  }
};

}  // namespace

std::vector<RunTable> tables_of(const Run& run) {
  std::vector tables{table_named<JobTable>("jobs"), table_named<PlacementTable>("placements"),
                     table_named<NodeTable>("nodes"), table_named<TimelineTable>("timeline")};
  if (run.inflation) tables.push_back(table_named<InflationTable>("inflation"));
  if (run.topics.exposures) tables.push_back(table_named<AppTable>("apps"));
  return tables;
}

}  // namespace berth
