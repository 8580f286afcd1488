// Reading synthetic traces from files, in bytes for each second of the reading thread's CPU time.
// The thread that hashes the files is not counted.
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "base/random.hpp"
#include "io/files/input.hpp"
#include "io/tables/table.hpp"
#include "tests/support/files.hpp"
#include "workloads/synth/synth.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;
using testing::ScratchFolder;

// The columns of the plain table after its first, which is the job's name.
constexpr std::array kNumbers{"submit", "duration", "cpu", "memory", "gpu"};

fs::path write_plain(const ScratchFolder& folder) {
  constexpr int kRows = 200'000;
  Random random(1, Stream::synthesis);
  const auto draw = [&](std::uint64_t most) { return 1 + random.below(most); };
  std::string text = "job";
  for (const char* name : kNumbers) text.append(",").append(name);
  for (int row = 0; row < kRows; ++row) {
    const std::array numbers{draw(100'000), draw(32), 8 * draw(16), draw(8)};
    text += fmt::format("\nsynthetic_{},{},{},{},{},{}", row, 30 * row, numbers[0], numbers[1],
                        numbers[2], numbers[3]);
  }
  return folder.write("jobs.csv", text);
}

fs::path write_like(const ScratchFolder& folder, const SynthSpec& spec) {
  write_synthetic(spec, [&](std::string_view name, std::string_view bytes) {
    std::ofstream(folder.path() / name, std::ios::binary | std::ios::app) << bytes;
  });
  return folder.path();
}

fs::path write_dlrm(const ScratchFolder& folder) { return write_like(folder, {"dlrm"}); }
fs::path write_pai(const ScratchFolder& folder) { return write_like(folder, {"pai", 0.02}); }

double sum_with_streams(const fs::path& path) {
  std::ifstream file(path);
  double sum = 0;
  std::string line;
  std::string cell;
  std::getline(file, line);
  while (std::getline(file, line)) {
    std::istringstream cells(line);
    std::getline(cells, cell, ',');
    while (std::getline(cells, cell, ',')) sum += std::stod(cell);
  }
  return sum;
}

double sum_with_table(const fs::path& path) {
  const Input input(path);
  Table table(input.members().front(), {.columns = {"job"}});
  std::array<Column, kNumbers.size()> columns;
  for (std::size_t at = 0; at < columns.size(); ++at) columns[at] = table.column(kNumbers[at]);
  double sum = 0;
  while (table.next()) {
    for (const Column& column : columns) sum += table[column].number();
  }
  return sum;
}

double count_jobs(const fs::path& path) {
  return static_cast<double>(read_trace({.path = path, .with_usage = true}).workload.jobs().size());
}

void read(benchmark::State& state, fs::path (*write)(const ScratchFolder&),
          double (*reader)(const fs::path&)) {
  const ScratchFolder folder;
  const fs::path path = write(folder);
  std::int64_t bytes = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder.path()))
    bytes += static_cast<std::int64_t>(file.file_size());
  while (state.KeepRunning()) benchmark::DoNotOptimize(reader(path));
  state.counters["items"] = static_cast<double>(bytes);
  state.SetLabel("synthetic");
}

BENCHMARK_CAPTURE(read, baseline, write_plain, sum_with_streams);
BENCHMARK_CAPTURE(read, table, write_plain, sum_with_table);
BENCHMARK_CAPTURE(read, csv_trace, write_plain, count_jobs);
BENCHMARK_CAPTURE(read, dlrm_trace, write_dlrm, count_jobs);
BENCHMARK_CAPTURE(read, pai_trace, write_pai, count_jobs);

}  // namespace
}  // namespace berth
