// The rows of PAI's tables in berth's units, as far as berth uses them. Texts are views that last
// only as long as the row.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/text.hpp"
#include "base/units.hpp"

namespace berth::pai {

inline constexpr std::string_view kTerminated = "Terminated";
inline constexpr std::string_view kFailed = "Failed";
inline constexpr std::string_view kRunning = "Running";
inline constexpr std::string_view kWaiting = "Waiting";
inline constexpr std::string_view kInterrupted = "Interrupted";
inline constexpr std::string_view kReady = "Ready";

inline constexpr std::size_t kJobNameLength = 24;
inline constexpr std::size_t kJobIdLength = 60;

// The local time of the trace's time 0: its times are Unix times, and its cluster is in UTC+8.
inline constexpr Time kOrigin = 8 * kHour;

// Where a model is expected, "CPU" stands for a machine without GPUs.
inline std::string_view gpu_model_of(std::string_view type) {
  return equal_ignoring_case(type, "CPU") ? std::string_view() : type;
}

struct Period {
  std::optional<Time> start{};
  std::optional<Time> end{};
};

struct JobRow {
  std::string_view job{};
  std::string_view id{};  // inst_id, which despite its name is a second name of the job
  std::string_view user{};
  std::string_view status{};
  Period period{};  // starts at the submission
  std::optional<Time> estimate{};
};

struct TaskRow {
  std::string_view job{};
  std::string_view role{};
  std::optional<std::int64_t> instances{};
  Period period{};
  std::optional<Amount> cpu{};
  std::optional<Amount> memory{};
  std::optional<Amount> gpu{};
  std::string_view gpu_model{};  // as assigned
};

struct InstanceRow {
  std::string_view job{};
  std::string_view role{};
  std::string_view name{};  // shared by the attempts of one instance
  std::string_view job_id{};
  std::string_view status{};
  Period period{};
};

struct GroupRow {
  std::string_view job_id{};
  std::string_view user{};
  std::string_view gpu_model{};  // as asked for
  std::string_view group{};
  std::string_view app{};
};

// In the order of the table, and in its units.
inline constexpr std::array<std::string_view, 6> kMeasures{
    "cpu_usage", "gpu_wrk_util", "avg_mem", "max_mem", "avg_gpu_wrk_mem", "max_gpu_wrk_mem"};

struct SensorRow {
  std::string_view job{};
  std::array<std::optional<double>, kMeasures.size()> measures{};
};

}  // namespace berth::pai
