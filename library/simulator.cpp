#include "berth/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "run/results/run_summary.hpp"
#include "run/results/tables.hpp"
#include "run/simulator.hpp"

namespace berth::api {

struct Results::Data {
  Run run;
};

struct Simulator::Data {
  berth::Simulator simulator;
};

namespace {

auto with_public_errors(const auto& act) {
  try {
    return act();
  } catch (const berth::InputError& error) {
    throw InputError(error.what());
  }
}

berth::Simulator simulator_of(Scenario scenario, const Options& options) {
  SimulatorOptions chosen{backend_named(options.backend)};
  if (options.on_warning) chosen.warn = options.on_warning;
  return berth::Simulator(std::move(scenario), nullptr, std::move(chosen));
}

// An engine that has thrown is of no further use, so it is let go.
auto drive(auto& data, const auto& act) {
  if (!data) throw std::logic_error("the simulator has finished, failed or been moved from");
  try {
    return with_public_errors([&] { return act(data->simulator); });
  } catch (...) {
    data.reset();
    throw;
  }
}

const auto& named(const auto& items, std::string_view name, std::string_view noun) {
  std::vector<std::string_view> names;
  for (const auto& item : items) {
    if (item.name == name) return item;
    names.emplace_back(item.name);
  }
  throw InputError(fmt::format("found the {} {}, expected one of {}{}", noun, in_quotes(name),
                               list_of(names, names.size()), did_you_mean(name, names)));
}

}  // namespace

const Column& Table::operator[](std::string_view name) const {
  return named(columns, name, "column");
}

Results::Results(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

std::string Results::summary_json() const { return summarize(data_->run).to_json(); }

std::vector<std::string> Results::table_names() const {
  std::vector<std::string> names;
  for (const RunTable& one : tables_of(data_->run)) names.emplace_back(one.name);
  return names;
}

Table Results::table(std::string_view name) const {
  const std::vector<RunTable> tables = tables_of(data_->run);
  return named(tables, name, "table").collect(data_->run);
}

const std::vector<std::string>& Results::warnings() const { return data_->run.warnings; }

Simulator::Simulator(std::unique_ptr<Data> data) : data_(std::move(data)) {}
Simulator::Simulator(Simulator&& other) noexcept = default;
Simulator& Simulator::operator=(Simulator&& other) noexcept = default;
Simulator::~Simulator() = default;

Simulator Simulator::load(const std::string& name_or_path, const Options& options) {
  return Simulator(std::make_unique<Data>(Data{with_public_errors(
      [&] { return simulator_of(load_scenario(name_or_path, options.set), options); })}));
}

Simulator Simulator::from_yaml(const std::string& text, const Options& options) {
  return Simulator(std::make_unique<Data>(Data{with_public_errors(
      [&] { return simulator_of(parse_scenario(text, options.set), options); })}));
}

bool Simulator::step() {
  return drive(data_, [](berth::Simulator& simulator) { return simulator.step(); });
}

void Simulator::run_until(double time) {
  if (std::isnan(time)) throw InputError("run_until: found NaN, expected a time in seconds");
  // The product alone can fall just short of a millisecond that `time` stands for exactly.
  Time last = std::llround(std::clamp(time, -1.0, to_seconds(kForever)) * kSecond);
  if (to_seconds(last) > time) --last;
  drive(data_, [&](berth::Simulator& simulator) { simulator.run_until(last); });
}

Status Simulator::status() {
  return drive(data_, [](berth::Simulator& simulator) {
    const State& state = simulator.state();
    return Status{to_seconds(state.now()), static_cast<std::int64_t>(state.job_count()),
                  state.waiting_count(), state.running_count()};
  });
}

Results Simulator::finish() {
  Run run = drive(data_, [](berth::Simulator& simulator) { return std::move(simulator).finish(); });
  data_.reset();
  return Results(std::make_shared<const Results::Data>(Results::Data{std::move(run)}));
}

}  // namespace berth::api
