#include "workloads/formats/logs/sacct_request.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "workloads/formats/notation.hpp"

namespace berth::sacct {
namespace {

// sacct shortens 2048 to 2K, and gives a range such as 2-4 for a job that has not started.
std::int64_t count_in(const Cell& cell) {
  constexpr std::int64_t kMost = kMaxInputAmount / kCore;
  if (cell.missing()) return 0;
  const std::string_view text = cell.as_written();
  const Cell least = cell.part(text.substr(0, text.find('-', 1)));
  if (!least.as_written().ends_with('K')) return least.integer(0, kMost);
  const Amount count = least.part(cut_unit(least.as_written()).first).amount({"thousands", 1024});
  return times(kCore, count, cell) / kCore;
}

// The first that is above 0.
std::int64_t first_count(const Cell& tres, const Table& table, std::span<const Column> columns) {
  std::int64_t count = count_in(tres);
  for (const Column& column : columns) {
    if (count == 0) count = count_in(table[column]);
  }
  return count;
}

// Some releases print the flag for "on each CPU" as a part of the number: 2^31 + 3000, or 2^63 +
// it.
std::optional<Amount> behind_leaked_flag(std::string_view size) {
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(std::to_address(size.begin()), std::to_address(size.end()), value);
  if (std::string_view(end, std::to_address(size.end())) != "M") return std::nullopt;
  for (const std::uint64_t flag : {std::uint64_t{1} << 31U, std::uint64_t{1} << 63U}) {
    if (value >> 31U == flag >> 31U) return static_cast<Amount>(value - flag);
  }
  return std::nullopt;
}

// sacct rounds a size to two decimals, and a job that took all of its nodes' memory must still fit
// them. So this takes the least round amount for each node that would be printed the same.
Amount unrounded_memory(const Cell& cell, std::int64_t nodes) {
  const Amount printed = binary_size(cell, kInMiB);
  const auto [number, unit] = cut_unit(cell.as_written());
  const std::string_view decimals = cut_at(number, '.').second;
  if (decimals.size() != 2 || decimals == "00" || decimals == "50" || printed < kGiB)
    return printed;
  const double size = cell.part(number).number();
  const double mebibytes = std::exp2(std::round(std::log2(static_cast<double>(printed) / size)));
  const auto least = static_cast<Amount>(std::ceil((size - 0.005) * mebibytes));
  const auto most = static_cast<Amount>((size + 0.005) * mebibytes);
  for (const Amount each : {kGiB, Amount{1000}, Amount{1}}) {
    const Amount grain = each * std::max<std::int64_t>(nodes, 1);
    const Amount round = (least + grain - 1) / grain * grain;
    if (round <= std::min(most, kMaxInputAmount)) return round;
  }
  return printed;
}

Gres on_each_node(const Cell& list, std::int64_t nodes) {
  Gres gres = gres_in(list);
  gres.gpu = times(gres.gpu, std::max<std::int64_t>(nodes, 1), list);
  gres.shards = times(gres.shards, std::max<std::int64_t>(nodes, 1), list);
  return gres;
}

}  // namespace

Amount RequestColumns::requested_memory(const Request& request) const {
  const Cell cell = table_[req_mem_];
  std::string_view size = cell.text();
  if (is_unknown_size(cell)) return 0;
  const char scope = size.back();
  if (scope == 'n' || scope == 'c') size.remove_suffix(1);
  const std::int64_t cpus = request.total.request.cpu / kCore;
  if (const auto each = behind_leaked_flag(size)) return times(*each, cpus, cell);
  if (scope != 'n' && scope != 'c') return unrounded_memory(cell, request.nodes);
  const Amount amount = unrounded_memory(cell.part(size), 1);
  return times(amount, scope == 'c' ? cpus : std::max<std::int64_t>(request.nodes, 1), cell);
}

void RequestColumns::read_gpus(Request& request, const SubmitOptions& options,
                               NameTable& selectors) const {
  const Gres in_tres = gres_in(table_[req_tres_]);
  const Gres in_gres = on_each_node(table_[req_gres_], request.nodes);
  const Gres in_line = on_each_node(table_[submit_line_].part(options.gpus),
                                    options.gpus_are_per_node ? request.nodes : 1);
  Gres given = gres_in(table_[alloc_tres_]);
  if (!given.any()) given = gres_in(table_[alloc_gres_]);
  request.gpu_type = selectors.intern(given.type);
  if (request.is_allocated) request.asked.total.gpu = in_tres.gpu;

  const Gres* held = &given;
  if (!held->any() && !request.is_allocated) held = &in_tres;
  if (!held->any()) held = &in_gres;
  request.has_untracked_gpus = !held->any() && !in_tres.any() && in_line.any();
  // Slurm lists only the types that it is told to track.
  const bool hides_slices =
      !held->is_typed &&
      (in_line.memory > 0 || (in_line.is_typed && in_line.is_share && in_line.gpu > 0));
  if (request.has_untracked_gpus || hides_slices) held = &in_line;
  if (!held->any()) return;

  request.total.request.gpu = held->gpu;
  request.total.gpu_memory = held->memory;
  request.shards = held->shards;
  request.shares_gpus = held->is_share;
  const Gres& wanted = in_tres.is_typed ? in_tres : in_gres.is_typed ? in_gres : in_line;
  request.total.gpu_models = selectors.intern(wanted.models);
}

Request RequestColumns::read(std::int64_t component, NameTable& selectors) const {
  // Where Slurm does not allocate a resource, the request shows all that a node has of it.
  Request request{.is_allocated = !table_[alloc_tres_].missing()};
  const Tres asked = tres_in(table_[req_tres_]);
  const Tres held = request.is_allocated ? tres_in(table_[alloc_tres_]) : asked;
  request.total.request.cpu = first_count(held.cpus, table_, cpus_) * kCore;
  request.nodes = first_count(held.nodes, table_, nodes_);
  if (request.nodes == 0) request.nodes = hosts_in(table_[node_list_].text());
  if (!held.memory.missing()) {
    request.total.request.memory = unrounded_memory(held.memory, request.nodes);
  } else if (!request.is_allocated) {
    request.total.request.memory = requested_memory(request);
  }
  if (request.is_allocated)
    request.asked = {{.cpu = count_in(asked.cpus) * kCore}, count_in(asked.nodes)};
  const SubmitOptions options = submit_options(table_[submit_line_].text(), component);
  request.is_exclusive = options.is_exclusive;
  read_gpus(request, options, selectors);
  return request;
}

}  // namespace berth::sacct
