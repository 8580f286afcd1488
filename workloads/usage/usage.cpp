#include "workloads/usage/usage.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/tables/detect.hpp"
#include "workloads/formats/pai/tables.hpp"
#include "workloads/formats/published/supercloud.hpp"
#include "workloads/transforms/combine.hpp"
#include "workloads/usage/readers.hpp"

namespace berth {
namespace {

// The number that was written: 33.3, where a cast would give 33.29999924.
std::optional<double> widened(std::optional<float> value) {
  if (!value) return std::nullopt;
  std::array<char, 32> digits{};
  double wide = 0;
  std::from_chars(digits.data(), std::to_chars(digits.begin(), digits.end(), *value).ptr, wide);
  return wide;
}

// How long jobs held their GPUs. One that outlives the trace counts up to the trace's last time.
class HoldingTimes {
 public:
  explicit HoldingTimes(const Workload& workload) {
    for (const Job& job : workload.jobs()) {
      last_ = std::max({last_, job.submit, end_of(job).value_or(start_of(job))});
      has_services_ |= job.deletion.has_value();
    }
  }

  std::optional<double> seconds_of(const Job& job) const {
    const bool has_run = job.recorded.start || job.preexisting || has_services_;
    const Time end = end_of(job).value_or(has_run && !job.recorded.end_is_lost ? last_ : 0);
    const Time life = job.duration.value_or(end - start_of(job));
    return life > 0 ? std::optional(to_seconds(life)) : std::nullopt;
  }

 private:
  static Time start_of(const Job& job) { return job.recorded.start.value_or(job.eligible()); }
  static std::optional<Time> end_of(const Job& job) {
    if (job.recorded.end) return job.recorded.end;
    return job.duration ? start_of(job) + *job.duration : job.deletion;
  }

  Time last_ = 0;
  bool has_services_ = false;  // which need no recorded start
};

bool is_measured_by_gpu(std::string_view format) {
  return format == "philly" || format == "supercloud";
}

std::string_view instance_in(std::string_view format) {
  if (format == "philly") return "a job, averaged over its GPUs";
  if (format == "supercloud") return "a node of a job, averaged over the job's GPUs";
  return format == "pai" || format == "sacct" ? "an instance of a job, at the job's mean"
                                              : "an instance of a job";
}

class JobRows {
 public:
  JobRows(const Trace& trace, const UsageSink& sink)
      : trace_(trace),
        workload_(trace.workload),
        sink_(sink),
        times_(workload_),
        source_{.format = trace.format,
                .synthetic = trace.synthetic,
                .audit = trace.audit,
                .warnings = trace.warnings,
                .instance_is = instance_in(trace.format),
                .groups_are_teams = workload_.groups.size() == 1 && workload_.teams.size() > 1,
                .models = workload_.selectors,
                .users = workload_.users},
        has_requests_(std::ranges::any_of(
            workload_.shapes(), [](const Shape& shape) { return shape.request.gpu > 0; })) {
    const auto any_has = [&](std::optional<float> Usage::* measure) {
      return std::ranges::any_of(trace.usage,
                                 [&](const Usage& usage) { return (usage.*measure).has_value(); });
    };
    source_.memory_is_peak =
        !any_has(&Usage::gpu_memory_gib) && any_has(&Usage::peak_gpu_memory_gib);
    source_.groups = source_.groups_are_teams ? workload_.teams : workload_.groups;
  }

  void add(JobId id) {
    const Job& job = workload_.jobs()[id];
    const TracePart* part = part_of(trace_, id);
    const std::string& format = part != nullptr ? part->format : trace_.format;
    bool is_owned = false;
    for (std::size_t at = 0; const Task& task : workload_.tasks(job)) {
      const Amount gpu = workload_.shapes()[task.shape].request.gpu;
      std::optional<UsageRow> row = row_of(trace_.usage[id].of_task(at++), gpu, task.count);
      if (!row) continue;
      if (is_measured_by_gpu(format)) {
        spread(*row, gpu);
      } else if (format != "pai") {  // whose published figures take each instance for one GPU
        row->devices = static_cast<double>(std::max<Amount>(devices_for(gpu), 1));
      }
      if (!std::exchange(is_owned, true))
        source_.owners.push_back({job.user, source_.groups_are_teams ? job.team : job.group});
      row->seconds = times_.seconds_of(job);
      row->model = job.recorded.gpu_model;
      row->owner = static_cast<std::uint32_t>(source_.owners.size() - 1);
      sink_(*row);
    }
  }

  UsageSource finish(std::string_view name) && {
    if (source_.owners.empty()) {
      throw InputError(fmt::format(
          "{}: found GPU usage only for jobs that ask for no GPU, expected it for some that do",
          name));
    }
    if (unmeasured_ > 0) {
      source_.audit.left_out["instance_without_usage"] = unmeasured_;
      source_.warnings.push_back(
          fmt::format("{}: left out {} of the instances with GPUs, whose use was not measured "
                      "(instance_without_usage)",
                      name, unmeasured_));
    }
    if (const auto doubt = doubt_about_gpu_usage(trace_))
      source_.warnings.push_back(fmt::format("{}: {}", name, *doubt));
    return std::move(source_);
  }

 private:
  std::optional<UsageRow> row_of(const Usage& usage, Amount gpu, std::int64_t count) {
    // A PAI job's mean is that of its tasks with GPUs.
    if (gpu == 0 && has_requests_ && (usage.gpu_percent.value_or(0) == 0 || trace_.format != "csv"))
      return std::nullopt;
    if (!usage.gpu_percent) {
      unmeasured_ += count;
      return std::nullopt;
    }
    UsageRow row{.percent = widened(usage.gpu_percent),
                 .memory_gib = widened(source_.memory_is_peak ? usage.peak_gpu_memory_gib
                                                              : usage.gpu_memory_gib),
                 .count = count};
    if (gpu > 0) row.requested = static_cast<double>(gpu) * 100 / kWholeGpu;
    return row;
  }

  static void spread(UsageRow& row, Amount gpu) {
    row.gpus = static_cast<double>(std::max<Amount>(devices_for(gpu), 1));
    for (std::optional<double>* total : {&row.percent, &row.requested}) {
      if (*total) **total /= row.gpus;
    }
  }

  const Trace& trace_;
  const Workload& workload_;
  const UsageSink& sink_;
  HoldingTimes times_;
  UsageSource source_;
  bool has_requests_;
  std::int64_t unmeasured_ = 0;
};

std::optional<UsageSource> stream_tables(const TraceSource& source, bool in_parallel,
                                         const UsageSink& sink) {
  if (!source.columns.empty()) return std::nullopt;
  const auto folder = pai::folder_of(source.path, {pai::Kind::sensor, pai::Kind::task});
  const Input input(folder.value_or(whole_trace_of(source.path)), Hashing::off);
  const auto may_be = [&](std::string_view format) {
    return !source.format || *source.format == format;
  };
  std::optional<UsageSource> read;
  if (const Member* dcgm = may_be("supercloud") ? find_dcgm(input) : nullptr) {
    read = stream_dcgm(input, *dcgm, sink);
  } else if (may_be("pai") && std::ranges::any_of(input.members(), pai::is_part_of_trace)) {
    read = stream_pai_sensors(input, in_parallel, sink);
  }
  if (read) std::ranges::move(damage_warnings(input), std::back_inserter(read->warnings));
  return read;
}

}  // namespace

bool has_gpu_usage(const Trace& trace) {
  return std::ranges::any_of(trace.usage,
                             [](const Usage& usage) { return usage.gpu_percent.has_value(); });
}

std::optional<std::string> doubt_about_gpu_usage(const Trace& trace) {
  if (trace.format != "csv") return std::nullopt;
  const Workload& workload = trace.workload;
  std::optional<float> most;  // of the instances with several GPUs
  for (JobId job = 0; job < trace.usage.size(); ++job) {
    for (std::size_t at = 0; const Task& task : workload.tasks(workload.jobs()[job])) {
      const Usage& usage = trace.usage[job].of_task(at++);
      if (workload.shapes()[task.shape].request.gpu > kWholeGpu)
        most = std::max(most, usage.gpu_percent);
    }
  }
  if (!most || *most > 100) return std::nullopt;
  return "no instance of several GPUs has a gpu_util above 100, which is one GPU kept busy; if the "
         "column is a mean over the GPUs, multiply it by their number";
}

std::string lack_of_usage(std::string_view format) {
  static const std::map<std::string_view, std::string> expected{
      {"pai",
       "values in the column gpu_wrk_util of pai_sensor_table, in the folder of the other tables; "
       "`berth fetch pai-v2020 --all` gets the real one"},
      {"supercloud",
       "values in the column avgsmutilization_pct of dcgm.csv; give the folder that holds it and "
       "the Slurm log"},
      {"philly",
       "readings of the jobs' GPUs in cluster_gpu_util; give the folder that holds it and "
       "cluster_job_log"},
      {"sacct",
       "gres/gpuutil in the column TRESUsageInAve or TRESUsageInTot of the jobs' steps; Slurm "
       "23.02 "
       "and later record it if gres.conf has AutoDetect=nvml or rsmi, and sacct -X leaves it out"},
      {"csv", "values in a column gpu_util; workload.columns can map one of another name"}};
  if (expected.contains(format)) return "found no GPU usage, expected " + expected.at(format);
  return fmt::format(
      "found no GPU usage, since the format '{}' has no column for it; expected PAI's "
      "pai_sensor_table, SuperCloud's dcgm.csv, Philly's cluster_gpu_util, sacct's TRESUsageInAve, "
      "or a plain table with a column gpu_util",
      format);
}

void fail_for_lack_of_usage(std::string_view name, std::string_view format) {
  throw InputError(fmt::format("{}: {}", name, lack_of_usage(format)));
}

UsageSource usage_of(const Trace& trace, std::string_view name, const UsageSink& sink) {
  if (!has_gpu_usage(trace)) fail_for_lack_of_usage(name, trace.format);
  JobRows rows(trace, sink);
  for (JobId job = 0; job < trace.workload.jobs().size(); ++job) rows.add(job);
  return std::move(rows).finish(name);
}

UsageSource stream_usage(const TraceSource& source, bool in_parallel, const UsageSink& sink) {
  if (std::optional<UsageSource> read = stream_tables(source, in_parallel, sink))
    return std::move(*read);
  return usage_of(read_trace(source), printable(source.path.string()), sink);
}

}  // namespace berth
