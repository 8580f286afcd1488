#include "workloads/formats/logs/slurm_notation.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "workloads/formats/notation.hpp"

namespace berth::sacct {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;
constexpr std::size_t kMostHosts = 100'000;

// Takes a number of up to 32 bits from the front of `text`.
std::optional<std::int64_t> take_index(std::string_view& text) {
  std::uint32_t value = 0;
  const char* first = std::to_address(text.begin());
  const auto [end, error] = std::from_chars(first, std::to_address(text.end()), value);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - first);
  return value;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool is_there = text.starts_with(prefix);
  if (is_there) text.remove_prefix(prefix.size());
  return is_there;
}

void for_each_tres(const Cell& list, const auto& visit) {
  for_each_piece(list.text(), ',', [&](std::string_view item) {
    const auto [name, value] = cut_at(item, '=');
    if (value.empty()) list.fail("a list such as cpu=8,mem=64G,gres/gpu=1");
    visit(name, value);
  });
}

struct MigSlice {
  Amount gpu;
  Amount memory;
};

// The word of a slice's type that names its card, as a100 does in "nvidia_a100_3g.20gb", if any.
std::string_view card_of_slice(std::string_view type) {
  while (!type.empty()) {
    const std::string_view word = type.substr(0, type.find_first_of("_-."));
    if (word.size() > 2 && is_letter(word.front()) && is_digit(word.back())) return word;
    type.remove_prefix(std::min(word.size() + 1, type.size()));
  }
  return {};
}

// Where the 3 of a profile such as 3g stands.
std::size_t find_profile(std::string_view name) {
  for (std::size_t at = 0; at + 1 < name.size(); ++at) {
    if (name[at] >= '1' && name[at] <= '7' && name[at + 1] == 'g' &&
        (at == 0 || !is_digit(name[at - 1])) && (at + 2 == name.size() || !is_letter(name[at + 2])))
      return at;
  }
  return kAbsent;
}

// From a type with a profile in it, such as "a100_3g.40gb": three of a card's seven compute slices.
// Sites also spell it "a100-3g-40gb" or "a100_3g".
std::optional<MigSlice> mig_slice(std::string_view type) {
  const std::string name = lowered(type);
  const std::size_t at = find_profile(name);
  if (at == kAbsent) return std::nullopt;
  const Amount slices = name[at] - '0';
  std::string_view rest = std::string_view(name).substr(at + 2);
  rest.remove_prefix(std::min(rest.find_first_not_of("._-"), rest.size()));
  const std::int64_t gigabytes = take_index(rest).value_or(0);
  // On a card without MIG, as in gtx1060_3g, it is the memory.
  const std::string_view card = card_of_slice(name);
  constexpr std::array kMigCards{"a30",  "a100", "a800",  "h20",  "h100",
                                 "h200", "h800", "gh200", "b200", "gb200"};
  if (gigabytes == 0 && at > 0 && name.find("mig") == kAbsent &&
      std::ranges::count(kMigCards, card) == 0)
    return std::nullopt;
  // Only the A30 has 6 GB for each slice, and it has four slices, as the RTX PRO 6000 has.
  const bool has_four = gigabytes == 6 * slices || card == "a30" || name.find("rtx") != kAbsent;
  return MigSlice{std::min(kWholeGpu * slices / (has_four ? 4 : 7), kWholeGpu),
                  std::min(gigabytes * 1'000'000'000 >> 20, kMaxInputAmount)};
}

// Each of `stems` followed by each number of a list such as "01-03,7".
std::vector<std::string> numbered(const std::vector<std::string>& stems, std::string_view numbers) {
  std::vector<std::string> names;
  for_each_piece(numbers, ',', [&](std::string_view item) {
    const std::size_t width = cut_at(item, '-').first.size();
    for (const auto& [first, last, step] : index_ranges(item)) {
      for (std::int64_t index = first; index <= last && names.size() < kMostHosts; index += step) {
        for (const std::string& stem : stems)
          names.push_back(fmt::format("{}{:0{}}", stem, index, width));
      }
    }
  });
  return names;
}

// One item of a list of generic resources.
struct GresItem {
  std::string_view name;
  std::string_view type;
  std::string_view count;  // empty for one
};

GresItem gres_item(std::string_view item) {
  for (const std::string_view prefix : {"gres/", "gres:", "PER_NODE:"}) take_prefix(item, prefix);
  const std::size_t last = item.find_last_of(":=");
  const std::string_view count = last == kAbsent ? "" : item.substr(last + 1);
  const bool is_counted =
      item.find('=') != kAbsent || (!count.empty() && std::ranges::all_of(count, is_digit));
  const auto [name, type] = cut_at(is_counted ? item.substr(0, last) : item, ':');
  constexpr std::string_view kGpuPluginId = "7696487";  // some releases print it for the name
  return {name == kGpuPluginId ? "gpu" : name, type, is_counted ? count : ""};
}

// Most items of a list are these, and need no closer look.
bool is_built_in_tres(std::string_view item) {
  return item.starts_with("billing=") || item.starts_with("cpu=") || item.starts_with("mem=") ||
         item.starts_with("node=");
}

// How many there are of one generic resource, in thousandths.
struct GresCount {
  Amount untyped = 0;
  Amount typed = 0;

  Amount all() const { return std::max(untyped, typed); }
};

void note_type(Gres& gres, std::string_view type, bool is_slice) {
  if (type == gres.type) return;
  const std::string_view model = is_slice ? card_of_slice(type) : type;
  gres.type = std::exchange(gres.is_typed, true) ? "" : type;
  if (!model.empty() && model != gres.models)
    gres.models.append(gres.models.empty() ? "" : "|").append(model);
}

// Calls `visit` with the name and the value of each option that stands before the script.
void for_each_option(std::string_view line, std::int64_t component, const auto& visit) {
  const auto take_word = [&] {
    const auto [word, rest] = cut_at(line, ' ');
    line = trimmed(rest);
    return word;
  };
  take_word();
  for (std::int64_t current = 0; !line.empty();) {
    auto [name, value] = cut_at(take_word(), '=');
    if (name == ":") {
      ++current;
      continue;
    }
    if (!name.starts_with('-') || name == "--wrap") return;
    if (!name.starts_with("--") && name.size() > 2) {
      value = name.substr(2);
      name = name.substr(0, 2);
    }
    if (value.empty() && name != "--exclusive" && !line.starts_with('-') && !line.starts_with(':'))
      value = take_word();
    if (current == component) visit(name, value);
  }
}

}  // namespace

std::vector<IndexRange> index_ranges(std::string_view list) {
  std::vector<IndexRange> ranges;
  do {
    const std::optional<std::int64_t> first = take_index(list);
    const std::optional<std::int64_t> last = take_prefix(list, "-") ? take_index(list) : first;
    const std::int64_t step = take_prefix(list, ":") ? take_index(list).value_or(0) : 1;
    if (!first || !last || *last < *first || step == 0 || list.starts_with('.')) break;
    ranges.push_back({*first, *last, step});
  } while (take_prefix(list, ","));
  return ranges;
}

std::int64_t count_of(const std::vector<IndexRange>& ranges) {
  std::int64_t count = 0;
  for (const IndexRange& range : ranges) count += range.size();
  return count;
}

std::int64_t hosts_in(std::string_view list) {
  constexpr std::int64_t kMost = 1'000'000;
  if (list.empty() || list.find(' ') != kAbsent) return 0;
  std::int64_t hosts = 0;
  std::int64_t of_name = 1;
  for (std::size_t at = list.find_first_of("[,"); at != kAbsent;
       at = list.find_first_of("[,", at)) {
    if (list[at++] == ',') {
      hosts += std::exchange(of_name, 1);
      continue;
    }
    const std::size_t end = list.find(']', at);
    of_name *= std::min(count_of(index_ranges(list.substr(at, end - at))), kMost + 1);
    if (end == kAbsent || of_name == 0 || of_name > kMost) return 0;
    at = end;
  }
  return hosts + of_name > kMost ? 0 : hosts + of_name;
}

Cell tres_value(const Cell& list, std::string_view key) {
  std::string_view found;
  for_each_tres(list, [&](std::string_view name, std::string_view value) {
    if (name == key) found = value;
  });
  return list.part(found);
}

Tres tres_in(const Cell& list) {
  Tres tres{list.part({}), list.part({}), list.part({})};
  for_each_tres(list, [&](std::string_view name, std::string_view value) {
    if (name == "cpu") tres.cpus = list.part(value);
    if (name == "node") tres.nodes = list.part(value);
    if (name == "mem") tres.memory = list.part(value);
  });
  return tres;
}

Gres gres_in(const Cell& list) {
  constexpr Amount kMpsPerGpu = 100;
  Gres gres;
  if (list.missing()) return gres;
  GresCount gpus;
  GresCount shards;
  GresCount mps;
  Amount slices = 0;
  const auto add = [&](Amount& sum, Amount more) { sum = times(sum + more, 1, list); };
  for_each_piece(list.text(), ',', [&](std::string_view text) {
    if (is_built_in_tres(text)) return;
    const auto [name, type, number] = gres_item(text);
    const bool is_gpu = name == "gpu";
    if (!is_gpu && name != "shard" && name != "mps") return;
    GresCount& count = is_gpu ? gpus : name == "shard" ? shards : mps;
    const Amount amount = number.empty() ? kWholeGpu : list.part(number).amount(kInGpus);
    add(type.empty() ? count.untyped : count.typed, amount);
    if (type.empty() || amount == 0) return;
    const std::optional<MigSlice> slice = mig_slice(type);
    note_type(gres, type, slice.has_value());
    if (!slice || !is_gpu) return;
    add(slices, amount);
    add(gres.gpu, amount / kWholeGpu * slice->gpu);
    gres.memory = std::max(gres.memory, slice->memory);
  });
  const Amount whole = gpus.all() - slices;
  add(gres.gpu, whole);
  if (gres.gpu == 0) gres.gpu = mps.all() / kMpsPerGpu;
  if (gres.gpu == 0) gres.shards = shards.all() / kWholeGpu;
  gres.is_share = whole == 0 && gres.any();
  return gres;
}

std::vector<std::string> host_names(std::string_view list) {
  std::vector<std::string> names;
  if (const std::int64_t count = hosts_in(list); count == 0 || std::cmp_greater(count, kMostHosts))
    return names;
  std::vector<std::string> stems(1);
  for (bool is_last = false; !is_last;) {
    const std::size_t mark = list.find_first_of(",[");
    for (std::string& stem : stems) stem += list.substr(0, mark);
    is_last = mark == kAbsent;
    if (!is_last && list[mark] == '[') {
      const auto [numbers, rest] = cut_at(list.substr(mark + 1), ']');
      stems = numbered(stems, numbers);
      list = rest;
      continue;
    }
    names.insert(names.end(), stems.begin(), stems.end());
    stems.assign(1, {});
    if (!is_last) list.remove_prefix(mark + 1);
  }
  return names;
}

SubmitOptions submit_options(std::string_view line, std::int64_t component) {
  SubmitOptions options;
  for_each_option(line, component, [&](std::string_view name, std::string_view value) {
    // With =user or =mcs, the node is still shared with some jobs.
    if (name == "--exclusive") options.is_exclusive = value.empty() || value == "topo";
    if (name == "--gres" && options.gpus.empty()) options.gpus = value;
    if (name != "--gpus" && name != "-G" && name != "--gpus-per-node") return;
    options.gpus = "gpu:" + std::string(value);
    options.gpus_are_per_node = name == "--gpus-per-node";
  });
  return options;
}

}  // namespace berth::sacct
