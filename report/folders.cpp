#include "report/folders.hpp"

#include <future>
#include <vector>

#include "report/experiments/plan.hpp"
#include "report/experiments/studies.hpp"
#include "report/run/run_report.hpp"
#include "run/results/run_summary.hpp"
#include "run/results/tables.hpp"

namespace berth {

void add_report(ResultFolder& folder, const report::Page& page) {
  for (const auto& [path, content] : report::render(page)) folder.file(path).append(content);
}

void write_run(const Run& run, ResultFolder& folder, FolderOptions options) {
  std::vector<std::future<void>> tables;
  for (const RunTable& table : tables_of(run)) {
    tables.push_back(
        std::async(options.in_parallel ? std::launch::async : std::launch::deferred,
                   [&run, table, &file = folder.file(std::string(table.name) + ".csv")] {
                     report::CsvWriter csv([&](std::string_view bytes) { file.append(bytes); });
                     table.write(run, csv);
                     csv.finish();
                   }));
  }

  folder.file("scenario.yaml").append(run.scenario.document.stored(run.provenance()));
  folder.file("summary.json").append(summarize(run).to_json());
  if (options.with_report) add_report(folder, run_report(run));
  for (std::future<void>& table : tables) table.get();
  folder.commit();
}

void write_plan(const plan::Plan& plan, ResultFolder& folder, bool with_report) {
  folder.file("plan.json").append(summarize(plan).to_json());
  folder.file("scenario.yaml")
      .append(plan.replay.scenario.document.stored(plan.replay.provenance()));
  folder.file("summary.json").append(summarize(plan.replay).to_json());
  if (with_report) add_report(folder, plan_report(plan));
  folder.commit();
}

void write_findings(const mining::Findings& findings, std::size_t top, ResultFolder& folder,
                    bool with_report) {
  folder.file("summary.json").append(summarize(findings, top).to_json());
  write_tables(findings, folder);
  if (with_report) add_report(folder, findings_report(findings, top));
  folder.commit();
}

}  // namespace berth
