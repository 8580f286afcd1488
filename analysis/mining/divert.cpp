#include "analysis/mining/divert.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/mining/prediction.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "sim/model/feasibility.hpp"
#include "workloads/transforms/rewrite.hpp"
#include "workloads/transforms/transform.hpp"

namespace berth {
namespace {

using mining::Prediction;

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

Prediction prediction_for(const Trace& trace, Time split, const DivertRule& rule) try {
  return mining::predict(trace, split, rule.keyword, rule.thresholds, rule.features);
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
  Diverter(const DivertRule& rule, std::vector<NodeType> pool, const Trace& whole,
           const Prediction& prediction, Time split)
      : rule_(rule),
        needs_gpu_(prediction.is_about_gpus),
        split_(rule.replays_all ? split : 0),
        nodes_(std::move(pool)) {
    const std::span<const Job> jobs = whole.workload.jobs();
    for (JobId id = 0; id < jobs.size(); ++id) {
      if (prediction.matches[id]) matches_.insert(jobs[id].name);
    }
  }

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
    if (!mining::is_later(requested.job, split_)) return "before_the_split";
    if (!matches_.contains(requested.job.name)) return "meets_no_rule";
    if (!asks_for_gpus(requested) && (needs_gpu_ || !rule_.pool)) return "no_gpu";
    JobRequest changed = requested;
    const bool has_shrunk = rule_.share && shrink(changed, *rule_.share);
    if (!rule_.pool && !has_shrunk) return "share_is_no_larger";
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
  bool needs_gpu_;
  Time split_;  // on the clock of the trace that is replayed
  std::vector<NodeType> nodes_;
  std::unordered_set<std::string_view> matches_;  // by name, since a window renumbers the jobs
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
  const mining::Score& score = prediction.score;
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
  for (const mining::Predictor& one : prediction.rules) {
    if (rewrite.rules.size() == kMaxShown) break;
    rewrite.rules.push_back({one.antecedent, one.support, one.confidence, one.lift,
                             one.score.matched, one.score.precision()});
  }
  return rewrite;
}

}  // namespace

Trace divert(const Trace& trace, const DivertRule& rule, std::span<const NodeType> fleet,
             std::optional<Amount> gpu_memory) {
  std::vector<NodeType> pool = rule.pool ? nodes_of(*rule.pool, fleet) : std::vector<NodeType>();
  const Time split = split_time(trace.workload, rule);
  const Prediction prediction = prediction_for(trace, split, rule);
  const Diverter diverter(rule, std::move(pool), trace, prediction, split);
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
