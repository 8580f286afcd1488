#include "report/folders.hpp"

#include <array>
#include <future>

#include "report/experiments/plan.hpp"
#include "report/run/run_report.hpp"
#include "run/inflation.hpp"
#include "run/results/run_summary.hpp"
#include "run/results/run_tables.hpp"
#include "run/run_folder.hpp"

namespace berth {

void add_report(ResultFolder& folder, const report::Page& page) {
  for (const auto& [path, content] : report::render(page)) folder.file(path).append(content);
}

void write_run(const Run& run, ResultFolder& folder, FolderOptions options) {
  const auto write_table = [&](const char* name, void (*write)(const Run&, report::CsvWriter&)) {
    return std::async(options.in_parallel ? std::launch::async : std::launch::deferred,
                      [&run, &file = folder.file(name), write] {
                        report::CsvWriter csv([&](std::string_view bytes) { file.append(bytes); });
                        write(run, csv);
                        csv.finish();
                      });
  };
  std::array tables{
      write_table("jobs.csv", write_jobs), write_table("placements.csv", write_placements),
      write_table("nodes.csv", write_nodes), write_table("timeline.csv", write_timeline)};
  if (run.inflation) write_table("inflation.csv", write_inflation).get();
  if (run.topics.exposures) write_table("apps.csv", write_apps).get();

  folder.file("scenario.yaml").append(stored_scenario(run));
  folder.file("summary.json").append(summarize(run).to_json());
  if (options.with_report) add_report(folder, run_report(run));
  for (std::future<void>& table : tables) table.get();
  folder.commit();
}

void write_plan(const plan::Plan& plan, ResultFolder& folder, bool with_report) {
  folder.file("plan.json").append(summarize(plan).to_json());
  folder.file("scenario.yaml").append(stored_scenario(plan.replay));
  folder.file("summary.json").append(summarize(plan.replay).to_json());
  if (with_report) add_report(folder, plan_report(plan));
  folder.commit();
}

}  // namespace berth
