// berth as a library: link to the CMake target berth::berth. Times are in seconds.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace berth::api {

// The caller's input is at fault. The message is the one that the program prints before it exits
// with status 2. Other failures, such as a lack of memory, throw other standard exceptions.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Column {
  using Flags = std::vector<std::uint8_t>;  // each is 0 or 1
  using Integers = std::vector<std::int64_t>;
  using Reals = std::vector<double>;
  using Texts = std::vector<std::string>;

  std::string name;
  std::variant<Flags, Integers, Reals, Texts> values;  // the type depends on the name alone
  Flags is_valid;  // 0 where the CSV file has an empty cell; the value there is 0 or ""
};

// What one CSV file of a run's folder holds. All columns have the same length.
struct Table {
  std::vector<Column> columns;

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().is_valid.size(); }

  // Throws InputError if there is no such column.
  const Column& operator[](std::string_view name) const;
};

// What `berth run` would write. It is immutable, and cheap to copy.
class Results {
 public:
  // The text of summary.json.
  std::string summary_json() const;

  // "jobs", "placements", "nodes" and "timeline"; then "inflation" and "apps" if the run has them.
  std::vector<std::string> table_names() const;

  // Each call builds the table anew. Throws InputError for any other name.
  Table table(std::string_view name) const;

  const std::vector<std::string>& warnings() const;

 private:
  friend class Simulator;
  struct Data;
  explicit Results(std::shared_ptr<const Data> data);

  std::shared_ptr<const Data> data_;
};

struct Options {
  std::vector<std::string> set{};  // KEY=VALUE, as for --set
  std::string backend = "auto";    // as for --backend

  // Hears each warning as soon as it is known.
  std::function<void(const std::string& line)> on_warning{};
};

// The run after the last instant that was simulated.
struct Status {
  double time = 0;
  std::int64_t jobs = 0;  // all of the trace, also those that are still to arrive
  std::int64_t waiting = 0;
  std::int64_t running = 0;
};

// One simulation, which owns its inputs and writes nothing. Each may be used by one thread at a
// time. Once it has finished, failed or been moved from, any call throws std::logic_error.
class Simulator {
 public:
  // Both read the trace and the fleet, and throw InputError.
  static Simulator load(const std::string& name_or_path, const Options& options = {});
  static Simulator from_yaml(const std::string& text, const Options& options = {});

  Simulator(Simulator&& other) noexcept;
  Simulator& operator=(Simulator&& other) noexcept;
  ~Simulator();

  // Simulates the next instant at which anything happens. Returns false if there is none.
  bool step();

  // Simulates every instant up to and including `time`. The clock stays at the last of them.
  void run_until(double time);

  Status status();

  // Simulates what is left.
  Results finish();

 private:
  struct Data;
  explicit Simulator(std::unique_ptr<Data> data);

  std::unique_ptr<Data> data_;
};

}  // namespace berth::api
