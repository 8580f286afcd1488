// What can be said about a job, before it is turned into items. docs/rules.md lists the features.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "workloads/trace.hpp"

namespace berth::mining {

// The format of a trace that is made from the jobs.csv of a run.
inline constexpr std::string_view kRunFormat = "run";

inline constexpr std::string_view kGpuUse = "SM Util";
inline constexpr std::string_view kWait = "Queue";
inline constexpr std::string_view kStatus = "Status";

// Models, in lower case, and the family that each is counted under.
using Families = std::map<std::string, std::string, std::less<>>;
Families usual_families();

struct FeatureOptions {
  std::int64_t bins = 4;
  double standard_share = 0.3;  // of jobs that must share a request for it to be the standard
  double idle_percent = 0;      // utilisation up to this counts as 0%
  double frequent_share = 0.25;
  double rare_share = 0.25;
  Time new_user_span = 7 * kDay;
  double max_share = 0.8;  // an item in more jobs than this is dropped
  Families families = usual_families();
  std::vector<std::string> with{};  // names of features
  std::vector<std::string> without{};
  bool only_at_submission = false;
  bool all_jobs = false;  // also those for which the keyword's feature is unknown

  bool operator==(const FeatureOptions&) const = default;
};

// In each kind, a job has no value if the trace does not know it.
struct Number {
  std::function<std::optional<double>(JobId)> value;
  std::string_view unit{};
  std::string_view zero{};  // the name of a bin for zero, if it has one
  double zero_up_to = 0;
  bool may_be_standard = false;
};

// The name of the job's item, which is empty if it has none.
using Label = std::function<std::optional<std::string>(JobId)>;

// Users or groups, which are told apart by how many jobs they have.
struct Activity {
  NameId Job::* owner;
  const NameTable* names;
  bool has_rare = false;
};

struct Feature {
  std::string name;
  std::variant<Number, Label, Activity> source;
  bool at_submission = false;  // it is known when the job is submitted
  bool is_usual = true;        // if not, it has to be asked for
};

// Those that apply to the trace. They refer to both arguments.
std::vector<Feature> features_of(const Trace& trace, const FeatureOptions& options);

}  // namespace berth::mining
