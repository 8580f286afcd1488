// What all cures share. A cure changes what jobs ask for, and keeps each job under its id, so that
// a run can be compared with the same run without it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/trace.hpp"

namespace berth {

// What one cure did to one workload.
struct Treatment {
  std::string key{};          // in the scenario and in the summary, such as "right_size"
  std::string description{};  // for people, such as "right-sized to measured use"
  std::string workload{};     // empty unless it is one of a list
  std::int64_t changed = 0;   // jobs
  Audit::ByCause unchanged{};
  std::vector<std::pair<std::string, std::optional<double>>> figures{};  // further summary keys
};

struct Cure {
  std::shared_ptr<const Trace> before{};  // without any of the treatments
  std::vector<Treatment> treatments{};
  std::optional<Amount> gpu_memory{};  // MiB taken for a device whose node gives no size
};

// One job, for a cure to change.
struct Patient {
  JobId id = 0;
  Job job{};
  std::vector<Task> tasks{};    // their `shape` is not used
  std::vector<Shape> shapes{};  // by task
  Usage usage{};
};

// Returns nothing if it has changed the job, and else why not, in snake_case. `names` is the new
// workload, for adding to its name tables.
using Remedy = std::function<std::optional<std::string_view>(Patient& patient, Workload& names)>;

// Applies `remedy` to each job in order, and adds `treatment`, with its counts, to Trace::cure.
Trace treat(const Trace& trace, Treatment treatment, const Remedy& remedy,
            std::optional<Amount> gpu_memory = {});

// The devices that an instance with this GPU request touches.
constexpr Amount devices_for(Amount gpu) { return (gpu + kWholeGpu - 1) / kWholeGpu; }

}  // namespace berth
