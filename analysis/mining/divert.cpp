#include "analysis/mining/divert.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/distribution.hpp"
#include "analysis/mining/job_items.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "sim/model/feasibility.hpp"
#include "workloads/transforms/rewrite.hpp"
#include "workloads/transforms/transform.hpp"

namespace berth {
namespace {

// Over the later jobs for which it is known whether they have the keyword.
struct Tally {
  std::int64_t judged = 0;
  std::int64_t with_keyword = 0;
  std::int64_t matched = 0;
  std::int64_t right = 0;  // matched, and with the keyword

  void note(bool is_match, std::optional<bool> has_keyword) {
    if (!has_keyword) return;
    ++judged;
    with_keyword += *has_keyword ? 1 : 0;
    matched += is_match ? 1 : 0;
    right += is_match && *has_keyword ? 1 : 0;
  }

  std::optional<double> precision() const { return ratio_of(right, matched); }
  std::optional<double> recall() const { return ratio_of(right, with_keyword); }
  std::optional<double> base_rate() const { return ratio_of(with_keyword, judged); }
};

// Rules that were mined on the earlier part of a trace, and tried on the later part.
struct Prediction {
  std::string keyword{};  // as an item
  bool is_about_gpus = false;
  std::int64_t mined_jobs = 0;
  std::int64_t later_jobs = 0;
  std::vector<TriedRule> rules{};  // by falling lift
  // The later jobs that meet a rule; by name, since a window renumbers the jobs.
  std::unordered_set<std::string_view> matches{};
  Tally tally{};  // of all rules together
};

bool is_later(const Job& job, Time split) { return !job.preexisting && job.submit >= split; }

Prediction try_rules(const mining::JobItems& items, const mining::RuleSet& set,
                     std::span<const Job> jobs, std::span<const JobId> later) {
  Prediction result{.keyword = set.names[items.keyword],
                    .is_about_gpus = items.encoding_of(items.keyword).feature == mining::kGpuUse,
                    .mined_jobs = set.transactions(),
                    .later_jobs = std::ssize(later)};
  std::vector<bool> meets_any(jobs.size());
  for (const mining::Rule& rule : set.kept) {
    if (rule.kind != mining::Kind::cause ||
        set.itemsets[rule.consequent].rest != mining::kEmptyItemset)
      continue;
    const std::vector<mining::Item> needed = items_of(set.itemsets, rule.antecedent);
    Tally tally;
    for (const JobId job : later) {
      const bool is_match = std::ranges::all_of(
          needed, [&](auto item) { return items.has(job, item).value_or(false); });
      tally.note(is_match, items.has(job, items.keyword));
      if (is_match) meets_any[job] = true;
    }
    result.rules.push_back({fmt::format("{}", fmt::join(set.names_in(rule.antecedent), ", ")),
                            set.support(rule), set.confidence(rule), set.lift(rule), tally.matched,
                            tally.precision()});
  }
  for (const JobId job : later) {
    result.tally.note(meets_any[job], items.has(job, items.keyword));
    if (meets_any[job]) result.matches.insert(jobs[job].name);
  }
  return result;
}

std::string label_of(std::string pool, bool is_inside) {
  std::ranges::replace(pool, '|', '/');  // which would part one label from the next
  return fmt::format("divert.{}={}", pool, is_inside ? "in" : "out");
}

Time split_time(const Workload& workload, const DivertRule& rule) {
  if (rule.split_at) return *rule.split_at;
  std::vector<Time> times;
  for (const Job& job : workload.jobs()) {
    if (!job.preexisting) times.push_back(job.submit);
  }
  if (times.empty()) return 0;
  std::ranges::sort(times);
  const auto earlier =
      static_cast<std::size_t>(std::llround(rule.split * static_cast<double>(times.size())));
  return times[std::min(earlier, times.size() - 1)];
}

// Messages about mining name the flags of `berth rules`, which are keys here.
std::string with_keys(std::string message) {
  for (std::string key : {"max-share", "idle-percent"}) {
    const std::size_t at = message.find("--" + key);
    std::ranges::replace(key, '-', '_');
    if (at != std::string::npos) message.replace(at, key.size() + 2, "divert." + key);
  }
  return message;
}

// Learns only from the jobs that had ended by `split`, and only rules that lead from items known
// at submission to the keyword alone.
Prediction predict(const Trace& trace, Time split, const DivertRule& rule) try {
  const std::span<const Job> jobs = trace.workload.jobs();
  std::vector<JobId> earlier;
  std::vector<JobId> later;
  for (JobId id = 0; id < jobs.size(); ++id) {
    if (is_later(jobs[id], split)) {
      later.push_back(id);
    } else if (const auto end = recorded_end(jobs[id]); end && *end <= split) {
      earlier.push_back(id);
    }
  }
  if (earlier.empty() || later.empty()) {
    throw InputError(fmt::format(
        "found {} jobs that end by the split at {} s and {} that are submitted from then on, "
        "expected some of each",
        earlier.size(), to_seconds(split), later.size()));
  }
  mining::FeatureOptions options = rule.features;
  options.only_at_submission = true;
  const mining::JobItems items = items_of_jobs(trace, std::move(earlier), rule.keyword, options);
  return try_rules(items, mine_rules(items.transactions, items.keyword, rule.thresholds), jobs,
                   later);
} catch (const mining::TooMany& excess) {
  throw InputError(fmt::format(
      "divert: the thresholds give {}; raise min_support or lower max_items", excess.what()));
} catch (const InputError& error) {
  throw InputError("divert: " + with_keys(error.what()));
}

std::vector<NodeType> nodes_of(const std::string& pool, std::span<const NodeType> all) {
  std::vector<NodeType> types;
  std::vector<std::string_view> names;
  for (const NodeType& type : all) {
    if (type.pool == pool) types.push_back(type);
    if (std::ranges::count(names, type.pool) == 0) names.emplace_back(type.pool);
  }
  if (!types.empty() || all.empty()) return types;
  throw InputError(fmt::format("divert.pool: found {}, expected one of the fleet's pools: {}{}",
                               in_quotes(pool), list_of(names), did_you_mean(pool, names)));
}

class Diverter {
 public:
  Diverter(const DivertRule& rule, std::vector<NodeType> pool, const Prediction& prediction,
           Time split)
      : rule_(rule),
        prediction_(prediction),
        split_(rule.replays_all ? split : 0),
        nodes_(std::move(pool)) {}

  std::optional<std::string_view> operator()(JobRequest& requested, Workload& names) const {
    const std::optional<std::string_view> why_not = change(requested, names);
    if (!rule_.pool) return why_not;
    const bool has_gpus = asks_for_gpus(requested);
    for (Shape& shape : requested.shapes) {
      const bool goes = !why_not && (shape.request.gpu > 0 || !has_gpus);
      if (!goes && !rule_.is_reserved) continue;
      const std::string& own = names.selectors[shape.labels];
      shape.labels =
          names.selectors.intern(own + (own.empty() ? "" : "|") + label_of(*rule_.pool, goes));
    }
    return why_not;
  }

 private:
  static bool asks_for_gpus(const JobRequest& requested) {
    return std::ranges::any_of(requested.shapes,
                               [](const Shape& shape) { return shape.request.gpu > 0; });
  }

  std::optional<std::string_view> change(JobRequest& requested, const Workload& names) const {
    if (!is_later(requested.job, split_)) return "before_the_split";
    if (!prediction_.matches.contains(requested.job.name)) return "meets_no_rule";
    if (!asks_for_gpus(requested) && (prediction_.is_about_gpus || !rule_.pool)) return "no_gpu";
    JobRequest changed = requested;
    const bool is_exclusive = requested.job.exclusive;  // so a smaller share would free nothing
    const bool has_shrunk = rule_.share && !is_exclusive && shrink(changed, *rule_.share);
    if (!rule_.pool && !has_shrunk) return is_exclusive ? "exclusive" : "share_is_no_larger";
    if (rule_.pool && !fits_pool(changed, names)) return "does_not_fit_the_pool";
    requested = std::move(changed);
    return std::nullopt;
  }

  static bool shrink(JobRequest& requested, Amount share) {
    if (share < kWholeGpu && can_split(requested)) split_by_device(requested);
    bool has_shrunk = false;
    for (Shape& shape : requested.shapes) {
      const Amount request = gpu_held_for(share * devices_for(shape.request.gpu));
      has_shrunk |= request < shape.request.gpu;
      shape.request.gpu = std::min(shape.request.gpu, request);
    }
    return has_shrunk;
  }

  // A job that is given in totals is cut to the nodes later, down to one GPU or core.
  static Resources least_piece(const JobRequest& requested, const Shape& shape) {
    Resources piece = shape.request;
    if (!requested.job.totals_only) return piece;
    const Amount pieces =
        std::max<Amount>(piece.gpu > 0 ? piece.gpu / kWholeGpu : piece.cpu / kCore, 1);
    for (const Resource resource : kResources) piece[resource] /= pieces;
    return piece;
  }

  bool fits_pool(const JobRequest& requested, const Workload& names) const {
    const bool has_gpus = asks_for_gpus(requested);
    return nodes_.empty() || std::ranges::all_of(requested.shapes, [&](const Shape& shape) {
             if (has_gpus && shape.request.gpu == 0) return true;
             return std::ranges::any_of(nodes_, [&](const NodeType& node) {
               return !refuses(node, shape, names) &&
                      covers(node.capacity(), least_piece(requested, shape)) &&
                      shape.gpu_memory <= node.gpu_memory.value_or(shape.gpu_memory);
             });
           });
  }

  const DivertRule& rule_;
  const Prediction& prediction_;
  Time split_;  // on the clock of the trace that is replayed
  std::vector<NodeType> nodes_;
};

std::string describe(const DivertRule& rule, const Prediction& prediction) {
  std::vector<std::string> deeds;
  if (rule.pool) deeds.push_back("sent to the pool " + *rule.pool);
  if (rule.share)
    deeds.push_back(
        fmt::format("cut to {:g} of each GPU", in_usual_unit(Resource::gpu, *rule.share)));
  return fmt::format("{} by {} for {}", fmt::join(deeds, " and "),
                     counted(std::ssize(prediction.rules), "rule"), prediction.keyword);
}

std::string percent_text(std::optional<double> share) {
  return share ? format_percent(*share) : "n/a";
}

Rewrite rewrite_of(const DivertRule& rule, const Prediction& prediction, Time split) {
  const Tally& score = prediction.tally;
  Rewrite rewrite{
      .key = "divert",
      .description = describe(rule, prediction),
      .figures = {{"split", to_seconds(split)},
                  {"precision", score.precision()},
                  {"recall", score.recall()},
                  {"base_rate", score.base_rate()}},
      .counts = {{"mined_jobs", prediction.mined_jobs},
                 {"later_jobs", prediction.later_jobs},
                 {"judged_jobs", score.judged},
                 {"judged_matches", score.matched},
                 {"rule_count", std::ssize(prediction.rules)}},
      .notes = {
          fmt::format("mined on {} that had ended by {}; {}", counted(prediction.mined_jobs, "job"),
                      format_span(to_seconds(split)),
                      rule.replays_all ? "the whole trace is replayed" : "the replay begins there"),
          fmt::format("on {} with a known outcome: precision {}, recall {}, base rate {}",
                      counted(score.judged, "later job"), percent_text(score.precision()),
                      percent_text(score.recall()), percent_text(score.base_rate()))}};
  constexpr std::size_t kMaxShown = 50;
  rewrite.rules = prediction.rules;
  rewrite.rules.resize(std::min(rewrite.rules.size(), kMaxShown));
  return rewrite;
}

}  // namespace

Trace divert(const Trace& trace, const DivertRule& rule, std::span<const NodeType> fleet,
             std::optional<Amount> gpu_memory) {
  std::vector<NodeType> pool = rule.pool ? nodes_of(*rule.pool, fleet) : std::vector<NodeType>();
  const Time split = split_time(trace.workload, rule);
  const Prediction prediction = predict(trace, split, rule);
  const Diverter diverter(rule, std::move(pool), prediction, split);
  std::optional<Trace> later;
  if (!rule.replays_all) later = transform(trace, {.from = split}, 0);
  Trace result = rewrite_requests(later ? *later : trace, rewrite_of(rule, prediction, split),
                                  std::cref(diverter), gpu_memory);
  if (prediction.rules.empty()) {
    result.warnings.push_back(fmt::format(
        "divert: no rule leads from what is known at submission to {}, so no job is "
        "diverted; lower min_confidence, min_support or min_lift, or add features under `with`",
        in_quotes(prediction.keyword)));
  }
  return result;
}

void label_for_diversion(NodeType& type, const std::string& pool) {
  std::string label = label_of(pool, type.pool == pool);
  if (std::ranges::count(type.labels, label) == 0) type.labels.push_back(std::move(label));
}

}  // namespace berth
