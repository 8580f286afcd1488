// A synthetic PAI trace: its plan, its rows and its two forms.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/formats/pai/tables.hpp"
#include "workloads/synth/pai_model.hpp"
#include "workloads/synth/synth.hpp"

namespace berth::synth {

struct PaiMachine {
  std::string name;
  const pai_model::MachineType* type;
};

// The runs of a group are alike in all of this.
struct PaiGroup {
  const pai_model::Framework* framework = nullptr;
  std::int64_t workers = 1;
  std::int64_t servers = 0;
  Resources worker_request{};
  Resources other_request{};
  bool has_plan = true;  // else its requests for CPU and memory are not recorded
  std::string_view gpu_model{};
  bool insists_on_model = false;
  double seconds = 0;
  double gpu_use = 0;  // as a share of the request
  std::string name{};
  std::string user{};
  std::string_view app{};
};

// What is settled before the rows are drawn: the machines, and the groups of recurring jobs.
struct PaiPlan {
  std::vector<PaiMachine> machines;
  std::vector<PaiGroup> groups;
  std::vector<std::uint32_t> group_of_job;
};

PaiPlan plan_pai(double scale, Random& random);

std::string hex_digits(std::size_t count, Random& random);

// Where an attempt ran. Both are empty if it never got a machine.
struct PaiWorker {
  std::string_view name{};
  std::string_view machine{};
};

// The columns of a sensor row that berth does not read.
struct PaiSensorRest {
  std::uint64_t device = 0;
  std::array<std::optional<double>, 4> traffic{};
};

// Gets each row as the reader would see it, with the rest of its columns. A job's own row comes
// before its others.
class PaiRowSink {
 public:
  virtual ~PaiRowSink() = default;

  virtual void add(const pai::JobRow& row) = 0;
  virtual void add(const pai::GroupRow& row) = 0;
  virtual void add(const pai::TaskRow& row, std::string_view status) = 0;
  virtual void add(const pai::InstanceRow& row, const PaiWorker& worker) = 0;
  virtual void add(const pai::SensorRow& row, const pai::InstanceRow& instance,
                   const PaiWorker& worker, const PaiSensorRest& rest) = 0;
};

void draw_pai_rows(const PaiPlan& plan, Random& random, PaiRowSink& sink);

// Callers go through synth.hpp, which checks the spec.
Trace synthesize_pai(const SynthSpec& spec);
void write_pai(const SynthSpec& spec, const SynthSink& sink);

}  // namespace berth::synth
