#include <algorithm>
#include <charconv>

#include "workloads/formats/logs/sacct.hpp"
#include "workloads/formats/notation.hpp"

namespace berth::sacct {
namespace {

struct Gpus {
  Amount amount = 0;
  std::string_view model{};  // empty if there are several
};

// From "gres/gpu:a100=4,gres/gpu=4", which names the same four twice, or the older "gpu:a100:4".
Gpus gpus_in(const Cell& list) {
  std::optional<Amount> untyped;
  Gpus typed;
  for_each_piece(list.text(), ',', [&](std::string_view item) {
    if (item.starts_with("gres/") || item.starts_with("gres:")) item.remove_prefix(5);
    if (!item.starts_with("gpu:") && !item.starts_with("gpu=") && item != "gpu") return;
    const std::size_t last = item.find_last_of(":=");
    const std::string_view count = last == std::string_view::npos ? "" : item.substr(last + 1);
    const bool is_counted = item.find('=') != std::string_view::npos ||
                            (!count.empty() && std::ranges::all_of(count, is_digit));
    const Amount amount = is_counted ? list.part(count).amount(kInGpus) : kWholeGpu;
    const std::string_view model = cut_at(is_counted ? item.substr(0, last) : item, ':').second;
    if (model.empty()) {
      untyped = amount;
    } else {
      typed = {times(typed.amount + amount, 1, list), typed.amount == 0 ? model : ""};
    }
  });
  return {untyped.value_or(typed.amount), typed.model};
}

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

}  // namespace

Cell tres_value(const Cell& list, std::string_view key) {
  std::string_view found;
  for_each_piece(list.text(), ',', [&](std::string_view item) {
    const auto [name, value] = cut_at(item, '=');
    if (value.empty()) list.fail("a list such as cpu=8,mem=64G,gres/gpu=1");
    if (name == key) found = value;
  });
  return list.part(found);
}

Amount RequestColumns::requested_memory(const Request& request) const {
  const Cell cell = table_[req_mem_];
  std::string_view size = cell.text();
  if (size.empty() || size == "0?") return 0;
  const char scope = size.back();
  if (scope == 'n' || scope == 'c') size.remove_suffix(1);
  const std::int64_t cpus = request.total.cpu / kCore;
  if (const auto each = behind_leaked_flag(size)) return times(*each, cpus, cell);
  const Amount amount = binary_size(cell.part(size), kInMiB);
  if (scope == 'n') return times(amount, std::max<std::int64_t>(request.nodes, 1), cell);
  return scope == 'c' ? times(amount, cpus, cell) : amount;
}

Request RequestColumns::read() const {
  const auto tres = [&](std::string_view key) {
    const Cell allocated = tres_value(table_[alloc_tres_], key);
    return allocated.missing() ? tres_value(table_[req_tres_], key) : allocated;
  };
  Request request{.total = {.cpu = first_count(tres("cpu"), table_, cpus_) * kCore},
                  .nodes = first_count(tres("node"), table_, nodes_)};
  const Cell memory = tres("mem");
  request.total.memory = memory.missing() ? requested_memory(request) : binary_size(memory, kInMiB);

  for (const Column* column : {&alloc_tres_, &alloc_gres_, &req_tres_, &req_gres_}) {
    const Gpus gpus = gpus_in(table_[*column]);
    if (gpus.amount == 0) continue;
    // ReqGRES alone counts for each node.
    const std::int64_t count = column == &req_gres_ ? std::max<std::int64_t>(request.nodes, 1) : 1;
    request.total.gpu = times(gpus.amount, count, table_[*column]);
    request.gpu_model = gpus.model;
    break;
  }
  return request;
}

}  // namespace berth::sacct
