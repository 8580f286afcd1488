// The simulation itself. docs/model.md gives its rules.
#pragma once

#include <memory>

#include "sim/engine/simulation.hpp"
#include "sim/engine/state.hpp"

namespace berth {

class EventLoop;

// Owns the clock, the cluster and each job's progress. Any call may throw InputError, for an
// invalid decision or a time beyond what can be counted, and the engine is then of no further use.
class Engine {
 public:
  explicit Engine(Simulation simulation);
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  // Simulates the next instant at which anything happens. Returns false if there is none.
  bool step();

  // Simulates every instant up to and including `time`. The clock stays at the last of them.
  void run_until(Time time);

  const State& state() const;

  // Simulates what is left.
  RunResult finish() &&;

 private:
  std::unique_ptr<EventLoop> loop_;
};

}  // namespace berth
