// One simulation, from a scenario to its results in memory. Every command that simulates uses it.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policies/registry.hpp"
#include "run/run.hpp"
#include "sim/engine/engine.hpp"

namespace berth {

inline constexpr std::array<std::string_view, 4> kBackendNames{"auto", "scalar", "simd", "cuda"};

// The value of --backend. Throws InputError, also for a back end that cannot work here.
Backend backend_named(std::string_view name);

using Warn = std::function<void(const std::string& line)>;

inline void ignore_warning(const std::string& /*line*/) {}

struct SimulatorOptions {
  Backend backend = Backend::simd;

  // Hears each warning as soon as it is known.
  Warn warn = ignore_warning;

  // These can be turned off by a caller that has no use for them. The second takes a further
  // simulation if the trace has request rewrites.
  bool finds_warnings = true;
  bool measures_rewrites = true;
};

// Owns the inputs and the engine that refers to them. Any call may throw InputError, and the
// simulator is then of no further use.
class Simulator {
 public:
  // `trace` is what load_trace() gives for the scenario; several simulators may share one. Without
  // it, the trace is loaded here.
  explicit Simulator(Scenario scenario, std::shared_ptr<const Trace> trace = nullptr,
                     SimulatorOptions options = {});

  // A run that has no results yet.
  const Run& inputs() const { return *run_; }

  // These must come before any of the calls below them, or they throw std::logic_error.

  // It takes the place of `scheduler.kind`, and the summary calls it "custom".
  void use_scheduler(SchedulerFactory scheduler);
  void begin_from(InitialState initial);
  void replace_node_changes(std::vector<NodeChange> changes);  // in order of time
  void observe(Observer& observer);  // it must last until finish() returns

  // As for an Engine.
  bool step() { return engine().step(); }
  void run_until(Time time) { engine().run_until(time); }
  const State& state() { return engine().state(); }

  // Simulates what is left, and measures it. Nothing is written.
  Run finish() &&;

 private:
  void check_not_started() const;
  void add_warnings(const std::vector<std::string>& lines);
  Engine& engine();
  Run run_without_rewrites() const;

  SimulatorOptions options_;
  std::unique_ptr<Run> run_;  // on the heap, so that the engine's references survive a move
  InitialState initial_;
  Observer* observer_ = nullptr;
  std::optional<Engine> engine_;
};

}  // namespace berth
