#include "workloads/transforms/right_size.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "workloads/transforms/rewrite.hpp"
#include "workloads/usage/usage.hpp"

namespace berth {
namespace {

using Basis = RightSizeRule::Basis;

struct KinField {
  std::string_view name;
  NameId Job::* field;
};

const KinField& kin_of(const RightSizeRule& rule) {
  static constexpr std::array<KinField, 3> kFields{
      {{"group", &Job::group}, {"user", &Job::user}, {"app", &Job::app}}};
  return kFields[static_cast<std::size_t>(rule.by)];
}

// On each device of an instance.
struct Use {
  double gpus = 0;
  std::optional<double> memory{};  // MiB
};

std::optional<Use> use_of(const Usage& usage, const Shape& shape) {
  if (shape.request.gpu == 0 || !usage.gpu_percent) return std::nullopt;
  const auto devices = static_cast<double>(devices_for(shape.request.gpu));
  Use use{*usage.gpu_percent / 100.0 / devices};
  if (const auto gib = usage.most_gpu_memory_gib()) use.memory = double{*gib} * kGiB / devices;
  return use;
}

class History {
 public:
  History(const Trace& trace, const RightSizeRule& rule)
      : kin_(kin_of(rule).field), most_(rule.runs) {
    const Workload& workload = trace.workload;
    for (JobId id = 0; id < workload.jobs().size(); ++id) {
      const Job& job = workload.jobs()[id];
      const std::optional<Time> end = recorded_end(job);
      if (job.*kin_ == kNoName || !end) continue;
      for (std::size_t at = 0; const Task& task : workload.tasks(job)) {
        const Shape& shape = workload.shapes()[task.shape];
        if (const auto use = use_of(trace.usage[id].of_task(at++), shape))
          runs_[{job.*kin_, shape.role}].push_back({*end, *use});
      }
    }
    for (auto& [key, runs] : runs_) std::ranges::stable_sort(runs, {}, &Ended::end);
  }

  std::optional<Use> before(const Job& job, const Shape& shape) const {
    const auto found = runs_.find({job.*kin_, shape.role});
    if (found == runs_.end()) return std::nullopt;
    const std::vector<Ended>& runs = found->second;
    const auto last = std::ranges::lower_bound(runs, job.submit, {}, &Ended::end);
    if (last == runs.begin()) return std::nullopt;
    Use most;
    for (const Ended& run : std::span(last - std::min(most_, last - runs.begin()), last))
      most = {std::max(most.gpus, run.use.gpus), std::max(most.memory, run.use.memory)};
    return most;
  }

 private:
  struct Ended {
    Time end;
    Use use;
  };

  NameId Job::* kin_;
  std::int64_t most_;
  std::map<std::pair<NameId, NameId>, std::vector<Ended>> runs_;  // by kin and role
};

class Sizer {
 public:
  Sizer(const Trace& trace, const RightSizeRule& rule) : rule_(rule) {
    if (rule.to == Basis::history) history_.emplace(trace, rule);
  }

  std::optional<std::string_view> resize(JobRequest& requested) {
    // It would hold its whole nodes all the same.
    if (requested.job.exclusive) return "exclusive";
    std::optional<std::string_view> why_not = "no_gpu";
    bool lacks_memory = false;
    for (std::size_t at = 0; at < requested.shapes.size(); ++at) {
      Shape& shape = requested.shapes[at];
      if (shape.request.gpu == 0) continue;
      const std::optional<Use> use = expected_use(requested, at);
      if (!use) {
        if (why_not == "no_gpu") why_not = history_ ? "no_history" : "not_measured";
        continue;
      }
      if (can_split(requested) && request_for(*use, kWholeGpu) < kWholeGpu)
        split_by_device(requested);
      const Amount request = request_for(*use, shape.request.gpu);
      if (request == shape.request.gpu) {
        if (why_not) why_not = "needs_its_request";
        continue;
      }
      shape.request.gpu = request;
      why_not.reset();
      lacks_memory |= !use->memory;
    }
    without_memory_ += lacks_memory ? 1 : 0;
    return why_not;
  }

  // Jobs that were changed with nothing known of their GPU memory.
  std::int64_t without_memory() const { return without_memory_; }

 private:
  std::optional<Use> expected_use(const JobRequest& requested, std::size_t task) {
    const Shape& shape = requested.shapes[task];
    std::optional<Use> use = history_ ? history_->before(requested.job, shape)
                                      : use_of(requested.usage.of_task(task), shape);
    if (use && !use->memory && shape.gpu_memory > 0) use->memory = shape.gpu_memory;
    return use;
  }

  Amount request_for(const Use& use, Amount asked) const {
    // Measurements are floats, in which 10 % may be a trifle more than 10 %.
    constexpr double kTolerance = 1 - 1e-6;
    const Amount devices = devices_for(asked);
    double part = use.gpus;
    if (use.memory && rule_.gpu_memory)
      part = std::max(part, *use.memory / static_cast<double>(*rule_.gpu_memory));
    const double need =
        std::min(part * (1 + rule_.margin), 1.0) * static_cast<double>(devices * kWholeGpu);
    const auto rounded_up = [&](Amount unit) {
      const double units = std::ceil(need * kTolerance / static_cast<double>(unit));
      return std::max<Amount>(std::llround(units), 1) * unit;
    };
    const Amount whole = rounded_up(kWholeGpu);
    const Amount request = whole > kWholeGpu ? whole : std::min(rounded_up(rule_.step), whole);
    return rule_.grow ? request : std::min(request, asked);
  }

  const RightSizeRule& rule_;
  std::optional<History> history_;
  std::int64_t without_memory_ = 0;
};

std::string describe(const RightSizeRule& rule) {
  return fmt::format("right-sized to {} plus {:g}%",
                     rule.to == Basis::measured
                         ? std::string("measured use")
                         : fmt::format("the {}'s earlier use", kin_of(rule).name),
                     100 * rule.margin);
}

}  // namespace

Trace right_size(const Trace& trace, const RightSizeRule& rule) {
  if (!has_gpu_usage(trace)) throw InputError("right_size: " + lack_of_usage(trace.format));
  const KinField& kin = kin_of(rule);
  const auto has_kin = [&](const Job& job) { return job.*kin.field != kNoName; };
  if (rule.to == Basis::history && std::ranges::none_of(trace.workload.jobs(), has_kin)) {
    throw InputError(fmt::format(
        "right_size.by: found '{0}', but no job of the trace has one{1}; expected another of "
        "group, user and app",
        kin.name, trace.format == "pai" ? " (groups and apps are in pai_group_tag_table)" : ""));
  }

  Sizer sizer(trace, rule);
  Trace result = rewrite_requests(
      trace, {.key = "right_size", .description = describe(rule)},
      [&](JobRequest& requested, Workload&) { return sizer.resize(requested); }, rule.gpu_memory);
  if (const auto doubt = doubt_about_gpu_usage(trace))
    result.warnings.push_back("right_size: " + *doubt);
  if (!rule.gpu_memory) {
    result.warnings.emplace_back(
        "right_size: the size of a GPU's memory is not known, so requests go by compute alone; "
        "give the pools a `gpu_memory`, or set `right_size.gpu_memory`");
  } else if (sizer.without_memory() > 0) {
    result.warnings.push_back(
        fmt::format("right_size: the GPU memory of {} of the changed jobs was not measured, so "
                    "their requests go by compute alone",
                    sizer.without_memory()));
  }
  return result;
}

}  // namespace berth
