// The parameters of a synthetic PAI trace. docs/synthetic.md gives the source of each.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/units.hpp"
#include "workloads/synth/sampling.hpp"

namespace berth::synth::pai_model {

inline constexpr double kJobs = 1'055'501;
inline constexpr double kUsers = 1300;
inline constexpr std::int64_t kFirstDay = 13;
inline constexpr std::int64_t kDays = 62;

struct MachineType {
  std::string_view gpu_model;
  std::int64_t cores;
  std::int64_t memory_gib;
  std::int64_t gpus;
  double count;
};

inline constexpr std::array kMachineTypes{
    MachineType{"P100", 64, 512, 2, 798}, MachineType{"T4", 96, 512, 2, 497},
    MachineType{"MISC", 96, 512, 8, 280}, MachineType{"V100M32", 96, 384, 8, 135},
    MachineType{"V100", 96, 512, 8, 59},  MachineType{"V100", 96, 384, 8, 45},
    MachineType{"CPU", 96, 512, 0, 83}};

// The roles of a job's tasks. Only the workers ask for GPUs.
struct Framework {
  std::string_view worker;
  const Odds<std::int64_t>* workers;
  bool uses_gpus = true;
  bool has_servers = false;
  std::string_view aide{};  // one more instance
};

enum class Outcome : std::uint8_t { terminated, failed, running, waiting };

// Odds are of jobs unless they say otherwise.
struct Model {
  Odds<Framework> frameworks;
  Odds<std::int64_t> workers_per_server;
  Odds<std::int64_t> runs_in_group;
  Curve user_rank;  // from 0 for the busiest to 1
  Odds<std::string_view> apps;

  Odds<Amount> cpu;
  Odds<Amount> memory;
  Odds<Amount> gpu;
  Odds<std::string_view> model_for_share;
  Odds<std::string_view> model_for_one;
  Odds<std::string_view> model_for_several;

  Odds<Outcome> outcomes;
  Odds<std::string_view> rest_of_failed_job;  // the status of its instances but the first

  std::array<double, 24> hours_of_singles;
  std::array<double, 24> hours_of_gangs;
  Curve seconds_of_singles;
  Curve seconds_of_gangs;
  Curve run_to_run;  // a factor on the group's run time
  Curve seconds_of_wait;

  // Use, as a share of the request.
  Curve gpu_use;
  Curve cpu_use;
  Curve memory_use;
  Curve gpu_memory_gib;  // by percent of a GPU used
};

const Model& model();

inline constexpr double kWeekendRate = 0.7;
inline constexpr double kGangStretch = 1.35;  // of the run times of gangs
inline constexpr double kWaitFactorForOneGpu = 2.3;
inline constexpr double kWaitFactorForSeveralGpus = 16.7;
inline constexpr std::int64_t kMaxWorkersOfSeveralGpus = 16;

// No job asks for more than this share of the machines that it may use, and no group for more than
// this share of their GPU time.
inline constexpr double kLargestJob = 1.0 / 3;
inline constexpr double kLargestGroup = 0.004;

// Chances, for a group.
inline constexpr double kNoGpus = 0.007;
inline constexpr double kNoPlan = 0.0146;
inline constexpr double kInsistsOnV100 = 0.33;
inline constexpr double kInsistsOnOther = 0.004;
inline constexpr double kUseFollowsRunTime = 0.3;

// Chances, for a job.
inline constexpr double kFailedHasEnd = 0.102;
inline constexpr double kRunningHasEnd = 0.008;
inline constexpr double kNoGroupTag = 469 / kJobs;
inline constexpr double kNoUserInTag = 1 / kJobs;
inline constexpr double kHasSensors = 0.49;

// Chances, for a task.
inline constexpr double kNoInstanceCount = 130 / 1'261'050.0;
inline constexpr double kModelWithoutGpus = 0.028;

// Chances, for an instance.
inline constexpr double kRetried = 0.079;
inline constexpr double kLeftRunning = 0.04;  // in a job that terminated
inline constexpr double kLeftWaiting = 0.22;  // in a job that is running
inline constexpr double kReadyIfWaiting = 0.0215;
inline constexpr double kNoCpuReading = 5829 / 3'033'232.0;
inline constexpr double kNoMemoryReading = 1217 / 3'033'232.0;
inline constexpr double kNoTrafficReading = 3 / 3'033'232.0;

}  // namespace berth::synth::pai_model
