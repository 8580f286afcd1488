#include "analysis/mining/features.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/lifecycle.hpp"
#include "analysis/mining/transactions.hpp"
#include "base/text.hpp"
#include "workloads/transforms/combine.hpp"
#include "workloads/transforms/rewrite.hpp"

namespace berth::mining {
namespace {

using Text = std::optional<std::string>;
using Value = std::optional<double>;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](auto other) { return equal_ignoring_case(name, other); });
}

Text item_of(std::string_view feature, std::string_view value) {
  if (value.empty()) return std::nullopt;
  std::string item = std::string(feature).append(" = ").append(value);
  std::ranges::replace(item, kItemSeparator, '/');
  return item;
}

// As in the paper, a job is killed by its user, and fails by any other unexpected end.
Text outcome_of(std::string_view status) {
  if (is_among(status, {"failed", "failure", "error", "timeout", "node_fail", "out_of_memory",
                        "boot_fail", "deadline", "partial_failed"}))
    return "Failed";
  if (is_among(status, {"killed", "cancelled", "canceled", "stopped"})) return "Killed";
  if (is_among(status, {"completed", "terminated", "pass", "succeeded", "success", "finished"}))
    return "Completed";
  return item_of(kStatus, status);
}

Value in_seconds(std::optional<Time> time) { return time ? Value(to_seconds(*time)) : Value(); }

// For each job, the run of its group that ended last before its submission and `counts`.
std::vector<std::optional<JobId>> last_runs(std::span<const Job> jobs, const auto& counts) {
  std::vector<std::tuple<NameId, Time, JobId>> ends;
  for (JobId id = 0; id < jobs.size(); ++id) {
    const Job& job = jobs[id];
    const std::optional<Time> end = recorded_end(job);
    if (job.group != kNoName && end && counts(id)) ends.emplace_back(job.group, *end, id);
  }
  std::ranges::sort(ends);
  std::vector<std::optional<JobId>> last(jobs.size());
  for (JobId id = 0; id < jobs.size(); ++id) {
    const auto after =
        std::ranges::lower_bound(ends, std::tuple(jobs[id].group, jobs[id].submit, JobId{0}));
    if (after == ends.begin()) continue;
    const auto& [group, end, run] = *std::prev(after);
    if (group == jobs[id].group && run != id) last[id] = run;
  }
  return last;
}

// A view that is cheap to copy into each feature.
class Facts {
 public:
  Facts(const Trace& trace, const FeatureOptions& options) : trace_(&trace), options_(&options) {}

  std::vector<Feature> features() const {
    std::vector<Feature> all;
    add_owners(all);
    add_kinds(all);
    add_requests(all);
    if (!options_->with.empty()) add_history(all);  // which takes time, and is not usual
    for (Feature& feature : all) feature.at_submission = true;
    add_course(all);
    add_usage(all);
    std::erase_if(all, [&](const Feature& feature) { return !applies(feature); });
    return all;
  }

 private:
  const Workload& workload() const { return trace_->workload; }
  const Job& job(JobId id) const { return workload().jobs()[id]; }
  Usage usage(JobId id) const { return id < trace_->usage.size() ? trace_->usage[id] : Usage(); }
  Detail detail(JobId id) const {
    return id < trace_->details.size() ? trace_->details[id] : Detail();
  }
  bool is(std::initializer_list<std::string_view> formats) const {
    return is_among(trace_->format, formats);
  }

  bool any_job(const auto& holds) const {
    for (JobId id = 0; id < workload().jobs().size(); ++id) {
      if (holds(id)) return true;
    }
    return false;
  }

  bool applies(const Feature& feature) const {
    if (const auto* number = std::get_if<Number>(&feature.source))
      return any_job([&](JobId id) { return number->value(id).has_value(); });
    if (const auto* label = std::get_if<Label>(&feature.source))
      return any_job([&](JobId id) { return !(*label)(id).value_or("").empty(); });
    return std::get<Activity>(feature.source).names->size() > 1;
  }

  // That with the most GPU for each instance, and then with the most instances.
  const Task& main_task(JobId id) const {
    return *std::ranges::max_element(workload().tasks(job(id)), {}, [&](const Task& task) {
      return std::pair(workload().shapes()[task.shape].request.gpu, task.count);
    });
  }
  const Shape& main_shape(JobId id) const { return workload().shapes()[main_task(id).shape]; }

  // Of one GPU, except in PAI, whose readings the paper takes as they are.
  Value gpu_use(JobId id) const {
    const Value percent = usage(id).gpu_percent;
    const Amount gpu = main_shape(id).request.gpu;
    if (!percent || gpu == 0) return std::nullopt;
    return is({"pai"}) ? *percent
                       : *percent / static_cast<double>(std::max<Amount>(gpu / kWholeGpu, 1));
  }

  Feature named(const std::string& name, NameId Job::* field, const NameTable& names,
                bool is_usual = true) const {
    const auto label = [*this, name, field, &names](JobId id) {
      return item_of(name, names[job(id).*field]);
    };
    return {name, label, true, is_usual};
  }

  // A user who is there within the first span may have been there for years.
  Label new_users() const {
    std::vector<Time> first(workload().users.size(), kMaxInputTime);
    for (const Job& one : workload().jobs())
      first[one.user] = std::min(first[one.user], one.submit);
    Time start = kMaxInputTime;
    for (const Job& one : workload().jobs()) {
      if (!one.preexisting) start = std::min(start, one.submit);
    }
    return [*this, first = std::move(first), start](JobId id) -> Text {
      const Job& one = job(id);
      const Time span = options_->new_user_span;
      if (one.user == kNoName) return std::nullopt;
      return first[one.user] >= start + span && one.submit < first[one.user] + span ? "New User"
                                                                                    : "";
    };
  }

  void add_owners(std::vector<Feature>& all) const {
    all.push_back({"User", Activity{&Job::user, &workload().users, true}});
    all.push_back({"New User", new_users()});
    all.push_back({"Group", Activity{&Job::group, &workload().groups}});
    all.push_back(named("User Name", &Job::user, workload().users, false));
    all.push_back(named("Group Name", &Job::group, workload().groups, false));
    all.push_back(named("Team", &Job::team, workload().teams));
    if (!is({kRunFormat})) return;
    all.push_back({"Workload", [*this](JobId id) {
                     const TracePart* part = part_of(*trace_, id);
                     return item_of("Workload", part != nullptr ? part->name : "");
                   }});
  }

  Text framework(JobId id) const {
    const std::string& role = workload().roles[job(id).role];
    if (equal_ignoring_case(role, "tensorflow")) return "Tensorflow";
    return lowered(role).starts_with("pytorch") ? "PyTorch" : item_of("Framework", role);
  }

  void add_kinds(std::vector<Feature>& all) const {
    if (is({"pai"})) {
      all.push_back({"Framework", [*this](JobId id) { return framework(id); }});
    } else {
      const char* role = is({"supercloud", "acme"}) ? "Job Type"
                         : is({"sacct"})            ? "Partition"
                                                    : "Role";
      all.push_back(named(role, &Job::role, workload().roles));
    }
    if (!is({"sacct"}))
      all.push_back(named("Partition", &Job::partition, workload().partitions, false));
    all.push_back(named("QOS", &Job::qos, workload().qos_levels, false));
    const std::string app = is({"pai"}) ? "Model" : "App";
    all.push_back({app, [*this, app](JobId id) {
                     const std::string& name = workload().apps[job(id).app];
                     const auto family = options_->families.find(lowered(name));
                     return item_of(app,
                                    family != options_->families.end() ? family->second : name);
                   }});
    // Slurm's priority grows while a job waits, so its logs do not give that at submission.
    const auto priority = [*this](JobId id) -> Value { return job(id).priority; };
    if (!is({"supercloud", "sacct"}) && any_job([&](JobId id) { return job(id).priority != 0; }))
      all.push_back({"Priority", Number{priority}});
  }

  void add_request(std::vector<Feature>& all, const char* name, Resource resource, Amount per_unit,
                   std::string_view unit, bool is_usual = true) const {
    const auto value = [*this, resource, per_unit, each = is({"pai"})](JobId id) -> Value {
      const Resources request = each ? main_shape(id).request : workload().total_request(job(id));
      return static_cast<double>(request[resource]) / static_cast<double>(per_unit);
    };
    if (!any_job([&](JobId id) { return value(id) > 0; })) return;
    all.push_back({name, Number{value, unit, "0", 0, resource != Resource::gpu}, true, is_usual});
  }

  void add_requests(std::vector<Feature>& all) const {
    const bool counts_gpus = is({"supercloud", "philly"});
    add_request(all, "GPU Request", Resource::gpu, kWholeGpu, "GPUs", !counts_gpus);
    add_request(all, "CPU Request", Resource::cpu, kCore, "cores");
    add_request(all, "Mem Request", Resource::memory, kGiB, "GiB");
    add_request(all, "Disk Request", Resource::disk, kGiB, "GiB");
    add_request(all, "RDMA Request", Resource::rdma, 1, "%");
    all.push_back({"GPU Count", [*this, counts_gpus](JobId id) -> Text {
                     const Amount gpu = workload().total_request(job(id)).gpu;
                     if (gpu > kWholeGpu) return "Multi-GPU";
                     return !counts_gpus ? "" : gpu > 0 ? "Single-GPU" : "No GPU";
                   }});
    all.push_back({"GPU Asked", [*this](JobId id) {
                     const std::string& models = workload().selectors[main_shape(id).gpu_models];
                     return item_of("GPU Asked", models).value_or("");
                   }});
    all.push_back({"Tasks", [*this](JobId id) -> Text {
                     // Nodes that share out a request unevenly are not tasks of their own.
                     return job(id).task_count > 1 && !job(id).one_per_node ? "Multiple Tasks" : "";
                   }});
    const auto instances = [*this](JobId id) -> Value {
      return static_cast<double>(workload().instance_count(job(id)));
    };
    if (any_job([&](JobId id) { return instances(id) > 1; }))
      all.push_back({"Instances", Number{instances}});
    const auto limit = [*this](JobId id) { return in_seconds(job(id).time_limit); };
    all.push_back({"Time Limit", Number{.value = limit, .unit = "s", .may_be_standard = true}});
  }

  void add_history(std::vector<Feature>& all) const {
    const auto idle = [*this](JobId id) -> Text {
      const Value use = gpu_use(id);
      if (!use) return std::nullopt;
      return *use <= options_->idle_percent ? "Last Run Idle" : "Last Run Busy";
    };
    const auto outcome = [*this](JobId id) {
      const Text item = outcome_of(workload().statuses[job(id).recorded.status]);
      return item ? Text("Last Run " + *item) : item;
    };
    for (const auto& [name, label] :
         {std::pair<const char*, Label>{"Last Use", idle}, {"Last Status", outcome}}) {
      auto last =
          last_runs(workload().jobs(), [&of = label](JobId id) { return of(id).has_value(); });
      all.push_back({name,
                     [of = label, last = std::move(last)](JobId id) {
                       const std::optional<JobId> run = last[id];
                       return run ? of(*run) : std::nullopt;
                     },
                     true, false});
    }
  }

  // The paper calls PAI's low-end GPUs "None", and counts its P100s and V100s together.
  Text gpu_type(JobId id) const {
    const std::string& model = workload().selectors[job(id).recorded.gpu_model];
    if (!is({"pai"}) || model.empty() || model == "T4") return item_of("GPU Type", model);
    return item_of("GPU Type", model == "MISC" ? "None" : "Non-T4");
  }

  void add_course(std::vector<Feature>& all) const {
    const auto timed = [*this](Measure measure) {
      return Number{
          [*this, measure](JobId id) { return in_seconds(measure(recorded_lifecycle(job(id)))); },
          "s"};
    };
    all.push_back({std::string(kWait), timed(wait_of)});
    all.push_back({"Runtime", timed(runtime_of)});
    // In a run, only a job that has waited has a reason, so it would give the wait away.
    const bool is_run = is({kRunFormat});
    all.push_back({is_run ? "Blocked By" : std::string(kStatus),
                   [*this, is_run](JobId id) -> Text {
                     const std::string& status = workload().statuses[job(id).recorded.status];
                     return is_run ? item_of("Blocked By", status).value_or("")
                                   : outcome_of(status);
                   },
                   false, !is_run});
    all.push_back({"Attempts", [*this](JobId id) -> Text {
                     return detail(id).attempts > 1 ? "Num Attempts > 1" : "";
                   }});
    all.push_back(
        {"GPU Type", [*this](JobId id) { return gpu_type(id); }, false, !is({"supercloud"})});
    all.push_back({"GPU Memory", [*this](JobId id) -> Text {
                     const std::int32_t gib = detail(id).device_memory_gib;
                     return gib > 0 ? Text("GPU " + std::to_string(gib) + "GB Mem") : std::nullopt;
                   }});
  }

  void add_usage(std::vector<Feature>& all) const {
    const double idle = options_->idle_percent;
    const auto used = [*this](std::optional<float> Usage::* best,
                              std::optional<float> Usage::* next) {
      return [*this, best, next](JobId id) -> Value {
        const Usage of_job = usage(id);
        return of_job.*best ? of_job.*best : of_job.*next;
      };
    };
    const auto told = [*this](std::optional<float> Detail::* field) {
      return [*this, field](JobId id) -> Value { return detail(id).*field; };
    };
    const auto range = [*this](JobId id) -> Value {
      const Detail of_job = detail(id);
      if (!of_job.least_gpu_percent || !of_job.most_gpu_percent) return std::nullopt;
      return *of_job.most_gpu_percent - *of_job.least_gpu_percent;
    };
    const bool is_philly = is({"philly"});
    all.push_back(
        {std::string(kGpuUse), Number{[*this](JobId id) { return gpu_use(id); }, "%", "0%", idle}});
    all.push_back({"Min SM Util", Number{told(&Detail::least_gpu_percent), "%", "0%", idle}, false,
                   is_philly});
    all.push_back({"Max SM Util", Number{told(&Detail::most_gpu_percent), "%", "0%", idle}, false,
                   is_philly});
    all.push_back({"SM Util Var", Number{range, "%"}, false, !is_philly});
    all.push_back({"GMem Util", Number{told(&Detail::bandwidth_percent), "%"}});
    all.push_back({"GMem Util Var", Number{told(&Detail::bandwidth_range), "%"}});
    all.push_back({"GPU Power", Number{told(&Detail::gpu_watts), "W"}});
    all.push_back({"GMem Used", Number{used(&Usage::gpu_memory_gib, &Usage::peak_gpu_memory_gib),
                                       "GiB", "0GB"}});
    all.push_back({"CPU Util", Number{used(&Usage::cores, &Usage::host_cpu_percent),
                                      is_philly ? "%" : "cores", "0%"}});
    all.push_back(
        {"Mem Used", Number{used(&Usage::memory_gib, &Usage::peak_memory_gib), "GiB", "0GB"}});
  }

  const Trace* trace_;
  const FeatureOptions* options_;
};

}  // namespace

Families usual_families() {
  return {{"resnet", "CV"},  {"vgg", "CV"},         {"inception", "CV"},
          {"bert", "NLP"},   {"nmt", "NLP"},        {"xlnet", "NLP"},
          {"ctr", "RecSys"}, {"graphlearn", "GNN"}, {"rl", "RL"}};
}

std::vector<Feature> features_of(const Trace& trace, const FeatureOptions& options) {
  return Facts(trace, options).features();
}

}  // namespace berth::mining
