#include "run/stored_run.hpp"

#include <fstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "run/summary.hpp"

namespace berth {

namespace fs = std::filesystem;

bool is_run_folder(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path / "scenario.yaml", absent) && fs::exists(path / "jobs.csv", absent);
}

void check_run_folder(const fs::path& folder) {
  if (!is_run_folder(folder)) {
    const std::string_view found = fs::exists(folder / "runs.csv") ? "a sweep"
                                   : fs::is_directory(folder) ? "no scenario.yaml with a jobs.csv"
                                   : fs::exists(folder)       ? "a file"
                                                              : "no such folder";
    throw InputError(fmt::format("{}: found {}, expected the folder that `berth run` wrote",
                                 printable(folder.string()), found));
  }
  const fs::path summary = folder / "summary.json";
  // Nothing else is read from it, so one that is gone or damaged stops nothing.
  auto stored = nlohmann::json::parse(std::ifstream(summary), nullptr, false);
  if (!stored.contains("format") || !stored["format"].is_number_integer()) return;
  const std::int64_t format = stored["format"];
  if (format <= kResultFormat) return;
  throw InputError(
      fmt::format("{}: format: found {}, expected at most {}; a newer berth wrote this folder",
                  printable(summary.string()), format, kResultFormat));
}

}  // namespace berth
