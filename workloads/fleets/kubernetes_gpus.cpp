// Device plugins offer one GPU as several devices: as replicas (time-slicing, MPS, GKE, HAMi), as
// MIG slices, or as replicas of slices. This counts the cards behind them.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "base/pieces.hpp"
#include "workloads/fleets/builder.hpp"
#include "workloads/fleets/kubernetes.hpp"

namespace berth::kubernetes {
namespace {

constexpr std::string_view kWholeCards = "nvidia.com/gpu";
constexpr std::string_view kSlices = "nvidia.com/mig-";
constexpr std::string_view kRenamed = ".shared";

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A card that is partly used is still there.
std::int32_t rounded_up(double cards) {
  constexpr double kRoundingError = 1e-6;
  return static_cast<std::int32_t>(
      std::ceil(std::min<double>(cards, kMaxListedDevices) - kRoundingError));
}

// What one MIG slice takes of its card.
struct Slice {
  double compute;
  double memory;

  // Slices of one profile leave over what is too small for another.
  double per_card() const { return std::floor(1 / std::max(compute, memory) + 1e-6); }
};

// From a profile such as "2g.20gb" or "1g.10gb+me". Most cards have 7 parts of compute and 8 of
// memory. The A30 and the RTX PRO 6000 have 4 of each.
std::optional<Slice> slice_of(std::string_view profile, std::string_view model) {
  const std::size_t at = profile.find("g.");
  if (at == std::string_view::npos || at == 0 || profile[at - 1] < '1' || profile[at - 1] > '7')
    return std::nullopt;
  const int parts = profile[at - 1] - '0';
  const std::string_view size = profile.substr(at + 2);
  const auto gb = plain_whole_number(size.substr(0, size.find_first_not_of("0123456789")));
  if (!gb) return std::nullopt;

  const std::string card = lowered(model);
  if (*gb == std::int64_t{6} * parts || (*gb == std::int64_t{24} * parts && parts != 3))
    return Slice{std::min(parts / 4.0, 1.0), std::min(parts / 4.0, 1.0)};
  const bool has_40gb = contains(card, "40gb") || card == "nvidia-tesla-a100";
  const bool has_double_memory = *gb == 20 || *gb >= 24 || (*gb == 10 && has_40gb);
  constexpr std::array kEighths{1, 2, 4, 4, 8, 8, 8};
  const int eighths = parts == 1 && has_double_memory ? 2 : kEighths[parts - 1];
  return Slice{parts / 7.0, eighths / 8.0};
}

// HAMi and Volcano list a node's cards in an annotation, as JSON or as
// "GPU-0,10,...,true:GPU-1,...".
struct Registered {
  std::int32_t cards = 0;
  std::int32_t healthy = 0;
  std::string model{};

  void add(bool is_healthy, std::string_view type) {
    ++cards;
    healthy += is_healthy ? 1 : 0;
    // The vendor goes before the card's own name.
    model = type.substr(type.starts_with("NVIDIA-") ? type.find('-') + 1 : 0);
    std::ranges::replace(model, ' ', '-');
  }
};

Registered registered_in(const Json& annotation) {
  Registered all;
  const Cell cell = annotation.cell();
  if (cell.text().starts_with('[')) {
    const Json cards = parse_json(cell, annotation.place());
    // HAMi leaves the key out where it is false.
    for (const Json& card : cards.children())
      all.add(card.cell("health").text() == "true", card.cell("type").text());
    return all;
  }
  for_each_piece(cell.text(), ':', [&](std::string_view card) {
    std::string_view type;
    bool is_healthy = true;
    for_each_piece(card, ',', [&](std::string_view part) {
      if (part.starts_with("NVIDIA")) type = part;
      is_healthy = is_healthy && part != "false";
    });
    all.add(is_healthy, type);
  });
  return all;
}

class CardCounter {
 public:
  explicit CardCounter(const Json& node)
      : labels_(node.object("metadata").object("labels")),
        annotations_(node.object("metadata").object("annotations")),
        offered_(resources_of(node)),
        installed_(node.object("status").object("capacity")),
        product_(first_label(labels_, {"nvidia.com/gpu.product", "amd.com/gpu.product-name",
                                       "cloud.google.com/gke-accelerator"})) {
    cards_.model = product_.substr(0, std::min(product_.find("-MIG-"), product_.find("-SHARED")));
    cards_.memory = labels_.cell("nvidia.com/gpu.memory").optional_amount(kInMiB);
  }

  Cards count() && {
    if (!count_registered()) count_nvidia();
    if (cards_.count == 0) count_others();
    return std::move(cards_);
  }

 private:
  std::int32_t label(const std::string& key) const { return devices_or_none(labels_.cell(key)); }
  std::int32_t offered(std::string_view key) const { return count_in(offered_.cell(key)); }
  // With the devices that are unhealthy.
  std::int32_t installed(std::string_view key) const {
    return offered(key) == 0 ? 0 : std::max(offered(key), count_in(installed_.cell(key)));
  }

  // The annotation outlives its plugin, whose resource then drops to 0.
  bool count_registered() {
    for (const Json& annotation : annotations_.children()) {
      const bool is_volcano = annotation.key() == "volcano.sh/node-vgpu-register";
      if (!is_volcano && !annotation.key().ends_with("/node-nvidia-register")) continue;
      const std::string_view resource = is_volcano ? "volcano.sh/vgpu-number" : kWholeCards;
      const Registered all = registered_in(annotation);
      if (all.cards == 0 || (offered_.has(resource) && offered(resource) == 0)) continue;
      cards_.count = all.healthy;
      if (cards_.model.empty()) cards_.model = all.model;
      cards_.remark = "each GPU is offered as several replicas, and is counted once";
      return true;
    }
    return false;
  }

  // The cards or slices behind a resource and its replicas, of which a label counts `labelled`.
  std::int32_t devices_of(const std::string& resource, std::int32_t labelled) {
    const std::string renamed = resource + std::string(kRenamed);
    const std::string& shared = offered(renamed) > 0 ? renamed : resource;
    const std::int32_t whole = offered(renamed) > 0 ? offered(resource) : 0;
    double replicas = std::max({1, label(resource + ".replicas"),
                                label("cloud.google.com/gke-max-shared-clients-per-gpu")});
    // The label of replicas lags behind a change of the plugin's settings; the count cannot.
    const std::int32_t sharing = labelled > whole ? labelled - whole : labelled;
    if (sharing > 0 && (installed(shared) > sharing * replicas || installed(shared) == sharing))
      replicas = static_cast<double>(installed(shared)) / sharing;
    if (replicas > 1 && offered(shared) > 0)
      cards_.remark = "each GPU is offered as several replicas, and is counted once";
    const std::int32_t devices = whole + rounded_up(offered(shared) / replicas);
    return labelled > 0 ? std::min(devices, labelled) : devices;
  }

  // Under MIG's single strategy and on GKE, what is offered as GPUs is slices of one profile.
  std::optional<Slice> slice_offered_as_gpu() const {
    if (const std::size_t at = product_.find("-MIG-"); at != std::string::npos)
      return slice_of(std::string_view(product_).substr(at), cards_.model);
    if (labels_.has("cloud.google.com/gke-gpu-partition-size"))
      return slice_of(labels_.cell("cloud.google.com/gke-gpu-partition-size").text(), cards_.model);
    if (!product_.empty() || labels_.cell("nvidia.com/mig.strategy").text() != "single")
      return std::nullopt;
    return slice_of(labels_.cell("nvidia.com/mig.config").text(), cards_.model);
  }

  void count_nvidia() {
    constexpr std::string_view kSliced = "GPUs that MIG divides are counted whole";
    const std::optional<Slice> slice = slice_offered_as_gpu();
    const int per_card = slice ? static_cast<int>(slice->per_card()) : 1;
    // The label counts slices only where the product names them too.
    const std::int32_t labelled = label("nvidia.com/gpu.count");
    const bool counts_slices = contains(product_, "-MIG-") && labelled % per_card == 0;
    cards_.count = devices_of(std::string(kWholeCards), labelled * (counts_slices ? 1 : per_card));
    if (slice && cards_.count > 0) {
      cards_.count = rounded_up(cards_.count / slice->per_card());
      if (cards_.memory && contains(product_, "-MIG-"))
        cards_.memory = std::llround(static_cast<double>(*cards_.memory) / slice->memory);
      cards_.remark = kSliced;
    } else if (const std::int32_t sliced = cards_of_mixed_slices(); sliced > 0) {
      cards_.count += sliced;
      cards_.remark = kSliced;
    }
  }

  // Under the mixed strategy each profile is a resource, and the label counts all cards.
  std::int32_t cards_of_mixed_slices() {
    Slice sum{0, 0};
    double fewest = 0;
    bool all_work = offered(kWholeCards) == installed(kWholeCards);
    for (const Json& resource : offered_.children()) {
      std::string_view key = resource.key();
      if (!key.starts_with(kSlices) || offered(key) == 0) continue;
      all_work = all_work && offered(key) == installed(key);
      if (key.ends_with(kRenamed)) {
        key.remove_suffix(kRenamed.size());
        if (offered(key) > 0) continue;  // counted with the others of its profile
      }
      const std::optional<Slice> slice = slice_of(key.substr(kSlices.size()), cards_.model);
      if (!slice) resource.cell().part(key).fail("a MIG profile such as nvidia.com/mig-1g.5gb");
      const double slices = devices_of(std::string(key), label(std::string(key) + ".count"));
      sum = {sum.compute + slices * slice->compute, sum.memory + slices * slice->memory};
      fewest = std::max(fewest, slices / slice->per_card());
    }
    const std::int32_t needed = rounded_up(std::max({sum.compute, sum.memory, fewest}));
    const std::int32_t labelled = label("nvidia.com/gpu.count") - cards_.count;
    if (needed == 0 || labelled <= 0) return needed;
    return all_work ? labelled : std::min(needed, labelled);
  }

  void count_others() {
    // Each with what one card is offered as.
    constexpr auto kResourcesOfCards =
        std::to_array<std::pair<std::string_view, int>>({{"alpha.kubernetes.io/nvidia-gpu", 1},
                                                         {"amd.com/gpu", 1},
                                                         {"aliyun.com/gpu-count", 1},
                                                         {"volcano.sh/gpu-number", 1},
                                                         {"tencent.com/vcuda-core", 100},
                                                         {"koordinator.sh/gpu-core", 100}});
    for (const auto& [key, per_card] : kResourcesOfCards)
      cards_.count = std::max(cards_.count, offered(key) / per_card);
    if (cards_.count > 0 || !cards_.remark.empty()) return;
    for (const Json& resource : offered_.children()) {
      if (contains(resource.key(), "gpu") && resource.cell().text() != "0") {
        cards_.remark = fmt::format("the resource {} is not known, so it counts as no GPU",
                                    in_quotes(resource.key()));
      }
    }
  }

  const Json& labels_;
  const Json& annotations_;
  const Json& offered_;
  const Json& installed_;
  std::string product_;
  Cards cards_;
};

}  // namespace

Cards cards_of(const Json& node) { return CardCounter(node).count(); }

}  // namespace berth::kubernetes
