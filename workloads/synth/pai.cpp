#include "workloads/synth/pai.hpp"

#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "workloads/formats/pai/join.hpp"
#include "workloads/formats/pai/tables.hpp"

namespace berth::synth {
namespace {

using namespace pai;

std::string file_name(Kind kind) { return std::string(schema_of(kind).name) + ".csv"; }

// Hands the rows to the reader's own join, with the places that they have in the files.
class Joiner final : public PaiRowSink {
 public:
  Joiner(TraceBuilder& trace, Join& join) : trace_(&trace), join_(&join) {}

  void add(const JobRow& row) override { join_->add(row, next(Kind::job)); }
  void add(const GroupRow& row) override { join_->add(row, next(Kind::group_tag)); }
  void add(const TaskRow& row, std::string_view) override { join_->add(row, next(Kind::task)); }
  void add(const InstanceRow& row, const PaiWorker&) override {
    join_->add(row, next(Kind::instance));
  }
  void add(const SensorRow& row, const InstanceRow&, const PaiWorker&,
           const PaiSensorRest&) override {
    join_->add(row, next(Kind::sensor));
  }

 private:
  Place next(Kind kind) {
    trace_->count_rows();
    return {schema_of(kind).name, ++lines_[static_cast<std::size_t>(kind)]};
  }

  TraceBuilder* trace_;
  Join* join_;
  std::array<std::int64_t, kSchemas.size()> lines_{};
};

// Each `put` appends cells, and a comma after each.
void put(std::string& text, std::string_view cell) { text.append(cell) += ','; }

// As pandas prints a float: the shortest form that reads back the same, and 1.0 for 1.
void put(std::string& text, const std::optional<double>& cell) {
  if (cell) {
    std::array<char, 400> digits;  // enough for any double
    const char* end =
        std::to_chars(digits.data(), digits.data() + digits.size(), *cell, std::chars_format::fixed)
            .ptr;
    const std::string_view number(digits.data(), end);
    text.append(number).append(number.find('.') == std::string_view::npos ? ".0" : "");
  }
  text += ',';
}

template <std::size_t kSize>
void put(std::string& text, const std::array<std::optional<double>, kSize>& cells) {
  for (const std::optional<double>& cell : cells) put(text, cell);
}

std::optional<double> in_units_of(std::int64_t unit, std::optional<std::int64_t> value) {
  if (!value) return std::nullopt;
  return static_cast<double>(*value) / static_cast<double>(unit);
}

void put(std::string& text, const Period& period) {
  put(text, std::array{in_units_of(kSecond, period.start), in_units_of(kSecond, period.end)});
}

class Writer final : public PaiRowSink {
 public:
  explicit Writer(const SynthSink& sink) : sink_(&sink) {}

  void add(const JobRow& row) override {
    write(Kind::job, row.job, row.id, row.user, row.status, row.period);
  }
  void add(const GroupRow& row) override {
    write(Kind::group_tag, row.job_id, row.user, row.gpu_model, row.group, row.app);
  }
  void add(const TaskRow& row, std::string_view status) override {
    write(Kind::task, row.job, row.role, in_units_of(1, row.instances), status, row.period,
          in_units_of(kCore / 100, row.cpu), in_units_of(kGiB, row.memory),
          in_units_of(kWholeGpu / 100, row.gpu), row.gpu_model);
  }
  void add(const InstanceRow& row, const PaiWorker& worker) override {
    write(Kind::instance, row.job, row.role, row.name, worker.name, row.job_id, row.status,
          row.period, worker.machine);
  }
  void add(const SensorRow& row, const InstanceRow& instance, const PaiWorker& worker,
           const PaiSensorRest& rest) override {
    write(Kind::sensor, row.job, instance.role, worker.name, instance.job_id, worker.machine,
          "/dev/nvidia" + std::to_string(rest.device), row.measures, rest.traffic);
  }
  void add(const PaiMachine& machine) {
    const pai_model::MachineType& type = *machine.type;
    write(Kind::machine, machine.name, type.gpu_model, std::to_string(type.cores),
          std::to_string(type.memory_gib), std::to_string(type.gpus));
  }

  void finish() {
    for (std::size_t table = 0; table < kSchemas.size(); ++table) {
      const Schema& schema = kSchemas[table];
      (*sink_)(file_name(static_cast<Kind>(table)), chunks_[table]);
      (*sink_)(std::string(schema.name) + ".header", std::string(schema.header) + '\n');
    }
  }

 private:
  void write(Kind kind, const auto&... cells) {
    constexpr std::size_t kChunkBytes = std::size_t{1} << 20U;
    std::string& chunk = chunks_[static_cast<std::size_t>(kind)];
    if (chunk.size() >= kChunkBytes) {
      (*sink_)(file_name(kind), chunk);
      chunk.clear();
    }
    (put(chunk, cells), ...);
    chunk.back() = '\n';
  }

  const SynthSink* sink_;
  std::array<std::string, kSchemas.size()> chunks_;
};

}  // namespace

Trace synthesize_pai(const SynthSpec& spec) {
  Random random(spec.seed, Stream::synthesis);
  TraceBuilder trace;
  Join join(trace, Purpose::replay);
  Joiner joiner(trace, join);
  draw_pai_rows(plan_pai(spec.scale, random), random, joiner);
  std::move(join).finish();
  return std::move(trace).finish("the synthetic PAI trace");
}

void write_pai(const SynthSpec& spec, const SynthSink& sink) {
  Random random(spec.seed, Stream::synthesis);
  const PaiPlan plan = plan_pai(spec.scale, random);
  Writer writer(sink);
  for (const PaiMachine& machine : plan.machines) writer.add(machine);
  draw_pai_rows(plan, random, writer);
  writer.finish();
}

}  // namespace berth::synth
