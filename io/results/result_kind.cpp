#include "io/results/result_kind.hpp"

#include <array>
#include <fstream>
#include <string>
#include <utility>

#include "io/results/manifest.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

// The file that only results of that kind have.
constexpr std::array kKindsByFile{
    std::pair("runs.csv", ResultKind::sweep), std::pair("plan.json", ResultKind::plan),
    std::pair("rules.csv", ResultKind::rules), std::pair("jobs.csv", ResultKind::run)};

// `analyze` and `waste` write files of the same names, but only one has this key.
bool is_summary_of_waste(const fs::path& file) {
  std::ifstream summary(file);
  for (std::string line; std::getline(summary, line);) {
    if (line.starts_with(R"(  "memory_time_wasted":)")) return true;
  }
  return false;
}

// By the manifest, so that a result keeps its kind when the user deletes a large table.
ResultKind kind_of_result(const fs::path& folder) {
  const FileNames listed = listed_in(folder);
  for (const auto& [file, kind] : kKindsByFile) {
    if (listed.contains(file)) return kind;
  }
  if (!listed.contains("summary.json")) return ResultKind::synth;
  return is_summary_of_waste(folder / "summary.json") ? ResultKind::waste : ResultKind::analyze;
}

}  // namespace

std::string_view command_of(ResultKind kind) {
  constexpr std::array kCommands{"run", "sweep", "plan", "analyze", "waste", "rules", "synth"};
  return kCommands.at(static_cast<std::size_t>(kind));
}

std::optional<ResultKind> other_kind_in(const fs::path& folder, ResultKind kind) {
  if (kind != ResultKind::sweep && fs::exists(folder / kJournalFolder)) return ResultKind::sweep;
  const ResultKind found = kind_of_result(folder);
  return found == kind || listed_and_present(folder).empty() ? std::nullopt : std::optional(found);
}

}  // namespace berth
