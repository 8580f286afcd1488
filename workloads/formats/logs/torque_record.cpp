#include "workloads/formats/logs/torque_record.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "workloads/formats/notation.hpp"

namespace berth::torque {
namespace {

// Blue Waters' XK nodes have one GPU each.
bool is_xk(std::string_view property) { return property == "xk" || property == "xkhimem"; }

// Each site names this resource itself, and these are the usual names.
bool is_gpu_model(std::string_view key) {
  return key == "gpu_type" || key == "gpu_model" || key == "gputype" || key == "accelerator_model";
}

bool has_piece(std::string_view list, char mark, std::string_view wanted) {
  bool found = false;
  for_each_piece(list, mark,
                 [&](auto piece) { found = found || equal_ignoring_case(piece, wanted); });
  return found;
}

// Like nodes, or chunks in PBS.
struct Part {
  std::int64_t count = 1;
  Resources each{};
  std::string_view gpu_model{};
};

// From "4:ppn=16:xk", "node7:gpus=2" or "2:ncpus=8:ngpus=4:mem=64gb".
Part part_of(const Cell& text) {
  Part part;
  const std::string_view first = cut_at(text.as_written(), ':').first;
  if (first.find_first_not_of("-0123456789") == std::string_view::npos)
    part.count = text.part(first).integer(0, kMaxInstancesPerJob);
  for_each_piece(text.as_written(), ':', [&](std::string_view property) {
    const auto [key, value] = cut_at(property, '=');
    if (is_xk(property)) part.each.gpu = std::max(part.each.gpu, kWholeGpu);
    if (value.empty()) return;
    if (key == "ppn" || key == "ncpus") part.each.cpu = text.part(value).amount(kInCores);
    if (key == "gpus" || key == "gpu" || key == "ngpus")
      part.each.gpu = text.part(value).amount(kInGpus);
    if (key == "mem") part.each.memory = size_in(text.part(value));
    if (is_gpu_model(key)) part.gpu_model = value;
  });
  return part;
}

// With any modifier at its end, such as #excl.
Cell list_of_parts(const Record& record) {
  const Cell list =
      record.first_of({"Resource_List.select", "Resource_List.nodes", "Resource_List.neednodes"});
  // Some sites put the whole request where the count of nodes belongs.
  const Cell count = record["Resource_List.nodect"];
  return list.missing() && count.text().find(':') != std::string_view::npos ? count : list;
}

std::vector<Part> parts_of(const Record& record) {
  const Cell list = list_of_parts(record);
  std::vector<Part> parts;
  for_each_piece(list.text(), '+', [&](std::string_view text) {
    const Part part = part_of(list.part(cut_at(text, '#').first));
    if (part.count > 0) parts.push_back(part);
  });
  if (is_xk(record["Resource_List.feature"].text())) {
    for (Part& part : parts) part.each.gpu = std::max(part.each.gpu, kWholeGpu);
  }
  return parts;
}

std::int64_t count_of(const std::vector<Part>& parts) {
  std::int64_t count = 0;
  for (const Part& part : parts) count += part.count;
  return count;
}

// The cores in "a/0-3,8+b/0*13".
Amount cores_on_hosts(const Cell& hosts) {
  constexpr std::int64_t kMost = 1'000'000;
  std::int64_t cores = 0;
  for_each_piece(hosts.text(), '+', [&](std::string_view host) {
    for_each_piece(cut_at(host, '/').second, ',', [&](std::string_view slots) {
      const auto [range, width] = cut_at(slots, '*');
      const auto [first, last] = cut_at(range, '-');
      const std::int64_t from = hosts.part(first).integer(0, kMost);
      cores += (hosts.part(last).optional_integer(from, kMost).value_or(from) - from + 1) *
               hosts.part(width).optional_integer(0, kMost).value_or(1);
    });
  });
  return times(kCore, cores, hosts);
}

// Of a job that lists no parts; 0 if it is not known, or if the job asks for cores wherever they
// are.
std::int64_t nodes_of(const Record& record) {
  if (!record.first_of({"Resource_List.procs", "Resource_List.mppwidth"}).missing()) return 0;
  if (const Cell count = record["Resource_List.nodect"]; !count.missing())
    return count.integer(0, kMaxInstancesPerJob);
  std::set<std::string_view> hosts;
  for_each_piece(record["exec_host"].text(), '+',
                 [&](std::string_view host) { hosts.insert(cut_at(host, '/').first); });
  return std::min(std::ssize(hosts), kMaxInstancesPerJob);
}

// What is asked for the job as a whole.
Resources totals_of(const Record& record) {
  const Cell cpus =
      record.first_of({"Resource_List.ncpus", "Resource_List.procs", "Resource_List.mppwidth"});
  const Cell gpus =
      record.first_of({"Resource_List.ngpus", "Resource_List.gpus", "Resource_List.gpu"});
  return {.cpu = cpus.optional_amount(kInCores).value_or(0),
          .memory = size_in(record["Resource_List.mem"]),
          .gpu = gpus.optional_amount(kInGpus).value_or(0)};
}

// What no part asks for itself is shared out evenly from the job's totals.
std::vector<Part> with_shares(std::vector<Part> parts, const Resources& total) {
  const std::int64_t nodes = count_of(parts);
  for (const Resource resource : kResources) {
    if (std::ranges::any_of(parts, [&](const Part& part) { return part.each[resource] > 0; }))
      continue;
    const Amount grain = Resources{kCore, 1, 1, kWholeGpu, 1}[resource];
    const Amount grains = (total[resource] + grain - 1) / grain;
    std::int64_t spare = grains % nodes;
    std::vector<Part> shared;
    for (Part part : parts) {
      const std::int64_t larger = std::min(spare, part.count);
      spare -= larger;
      part.each[resource] = (grains / nodes + 1) * grain;
      if (larger > 0) shared.push_back({larger, part.each, part.gpu_model});
      part.each[resource] -= grain;
      if (larger < part.count) shared.push_back({part.count - larger, part.each, part.gpu_model});
    }
    parts = std::move(shared);
  }
  return parts;
}

// For place=pack, which puts all chunks on one node.
Part packed(const std::vector<Part>& parts, const Cell& place) {
  Part all;
  for (const Part& part : parts) {
    for (const Resource resource : kResources) {
      Amount& sum = all.each[resource];
      sum = times(sum + times(part.each[resource], part.count, place), 1, place);
    }
    if (all.gpu_model.empty()) all.gpu_model = part.gpu_model;
  }
  return all;
}

// PBS lets chunks share a node unless they are scattered. Torque's nodes are different ones, unless
// the record shows that its scheduler took them for cores.
bool is_scattered(const Record& record, std::int64_t count) {
  const std::string_view place = record["Resource_List.place"].text();
  if (has_piece(place, ':', "scatter") || has_piece(place, ':', "vscatter")) return true;
  if (has_piece(place, ':', "free")) return false;
  if (!record["Resource_List.select"].missing()) return !record["Resource_List.nodes"].missing();
  return record["unique_node_count"].optional_integer().value_or(count) >= count;
}

bool is_exclusive(const Record& record) {
  const std::string_view place = record["Resource_List.place"].text();
  const std::string policy = lowered(record.first_of({"Resource_List.naccesspolicy", "x"}).text());
  return has_piece(place, ':', "excl") || has_piece(place, ':', "exclhost") ||
         has_piece(list_of_parts(record).text(), '#', "excl") ||
         policy.find("singlejob") != std::string::npos ||
         policy.find("singletask") != std::string::npos ||
         equal_ignoring_case(record["node_exclusive"].text(), "true");
}

NameId wanted_model(const Record& record, const Part& part, Workload& workload) {
  if (part.each.gpu == 0) return kNoName;
  const std::string_view model =
      !part.gpu_model.empty()
          ? part.gpu_model
          : record
                .first_of({"Resource_List.gpu_type", "Resource_List.gpu_model",
                           "Resource_List.gputype", "Resource_List.accelerator_model"})
                .text();
  return equal_ignoring_case(model, "any") ? kNoName : workload.selectors.intern(model);
}

}  // namespace

Record::Record(std::string_view pairs, const Place& place) : place_(&place) {
  constexpr std::size_t kUsualPairs = 32;
  pairs_.reserve(kUsualPairs);
  while (!pairs.empty()) {
    auto [pair, rest] = cut_at(pairs, ' ');
    auto [key, value] = cut_at(pair, '=');
    if (value.starts_with('"') || value.starts_with('\'')) {
      const std::size_t open = key.size() + 1;
      if (const std::size_t close = pairs.find(value.front(), open + 1);
          close != std::string_view::npos) {
        value = pairs.substr(open + 1, close - open - 1);
        rest = pairs.substr(close + 1);
      }
    }
    if (!key.empty()) pairs_.emplace_back(key, value);
    pairs = rest;
  }
}

Cell Record::operator[](std::string_view key) const {
  const auto pair = std::ranges::find(pairs_, key, &Pair::first);
  return {pair == pairs_.end() ? std::string_view() : pair->second, key, *place_};
}

Cell Record::first_of(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (const Cell cell = (*this)[key]; !cell.missing()) return cell;
  }
  return {{}, *keys.begin(), *place_};
}

Amount size_in(const Cell& cell) { return cell.missing() ? 0 : binary_size(cell, kInBytes); }

std::vector<Task> tasks_of(const Record& record, Job& job, Workload& workload) {
  Resources total = totals_of(record);
  std::vector<Part> parts = parts_of(record);
  if (parts.empty()) {
    if (total.cpu == 0) total.cpu = cores_on_hosts(record["exec_host"]);
    const std::int64_t nodes = nodes_of(record);
    if (total == Resources() && nodes == 0) return {};
    job.totals_only = nodes == 0;
    parts.push_back({std::max<std::int64_t>(nodes, 1)});
  }
  parts = with_shares(std::move(parts), total);
  const Cell per_core = record["Resource_List.pmem"];
  for (Part& part : parts) {
    Resources& each = part.each;
    each.cpu = std::max(each.cpu, kCore);
    if (each.memory == 0) each.memory = times(size_in(per_core), each.cpu / kCore, per_core);
  }
  if (const Cell place = record["Resource_List.place"]; has_piece(place.text(), ':', "pack")) {
    parts = {packed(parts, place)};
    job.totals_only = false;
  }
  job.one_per_node = count_of(parts) > 1 && is_scattered(record, count_of(parts));
  job.exclusive = is_exclusive(record);

  std::vector<Task> tasks;
  tasks.reserve(parts.size());
  for (const Part& part : parts) {
    const Shape shape{
        .request = part.each, .role = job.role, .gpu_models = wanted_model(record, part, workload)};
    tasks.push_back({workload.intern(shape), static_cast<std::int32_t>(part.count)});
  }
  return tasks;
}

}  // namespace berth::torque
