// Fills result folders.
#pragma once

#include "io/results/result_folder.hpp"
#include "report/charts/page.hpp"

namespace berth {

struct Run;

namespace plan {
struct Plan;
}

namespace mining {
struct Findings;
}

// Adds report.html and figures/.
void add_report(ResultFolder& folder, const report::Page& page);

struct FolderOptions {
  bool with_report = true;
  bool in_parallel = true;
};

// These write every file of the result, and commit the folder.
void write_run(const Run& run, ResultFolder& folder, FolderOptions options);
void write_plan(const plan::Plan& plan, ResultFolder& folder, bool with_report);
void write_findings(const mining::Findings& findings, std::size_t top, ResultFolder& folder,
                    bool with_report);

}  // namespace berth
