#include "run/stored_run.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "run/summary.hpp"

namespace berth {

namespace fs = std::filesystem;

namespace {

// Whether `now` has all that `stored` has. It may have further keys.
bool includes_json(const nlohmann::json& now, const nlohmann::json& stored) {
  if (now.is_array() && stored.is_array()) return std::ranges::equal(now, stored, includes_json);
  if (!now.is_object() || !stored.is_object()) return now == stored;
  return std::all_of(stored.items().begin(), stored.items().end(), [&](const auto& item) {
    return now.contains(item.key()) && includes_json(now[item.key()], item.value());
  });
}

// A value that equals no other, if the file is gone or damaged.
nlohmann::json read_summary(const fs::path& folder) {
  return nlohmann::json::parse(std::ifstream(folder / "summary.json"), nullptr, false);
}

}  // namespace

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
  const std::int64_t format = stored_format(folder);
  if (format <= kResultFormat) return;
  throw InputError(
      fmt::format("{}: format: found {}, expected at most {}; a newer berth wrote this folder",
                  printable((folder / "summary.json").string()), format, kResultFormat));
}

std::int64_t stored_format(const fs::path& folder) {
  auto stored = read_summary(folder);
  return stored.contains("format") && stored["format"].is_number_integer()
             ? stored["format"].get<std::int64_t>()
             : kResultFormat;
}

bool contradicts_stored(const Summary& summary, const fs::path& folder) {
  if (!fs::exists(folder / "summary.json")) return false;
  nlohmann::json stored = read_summary(folder);
  if (stored_format(folder) == 1) {
    nlohmann::json comparable = nlohmann::json::object();
    for (const char* key : {"seed", "cluster", "makespan", "jobs", "jct", "concurrency", "queue"}) {
      if (stored.contains(key)) comparable[key] = stored[key];
    }
    stored = std::move(comparable);
  }
  return !includes_json(nlohmann::json::parse(summary.to_json()), stored);
}

}  // namespace berth
