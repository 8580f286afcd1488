#pragma once

#include "io/results/result_folder.hpp"
#include "run/run.hpp"

namespace berth {

struct FolderOptions {
  bool with_report = true;
  bool in_parallel = true;
};

// The text of scenario.yaml.
std::string stored_scenario(const Run& run);

// Writes every file of a run, and commits the folder.
void write_run(const Run& run, ResultFolder& folder, FolderOptions options);

}  // namespace berth
