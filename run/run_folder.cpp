#include "run/run_folder.hpp"

#include <array>
#include <future>
#include <utility>

#include "base/version.hpp"
#include "run/inflation.hpp"
#include "run/run_report.hpp"
#include "run/run_summary.hpp"
#include "run/run_tables.hpp"
#include "run/topics/topics.hpp"
#include "scenario/yaml.hpp"

namespace berth {

std::string stored_scenario(const Run& run) {
  Setting provenance{.kind = Setting::Kind::map, .key = "provenance"};
  provenance.children.push_back({Setting::Kind::scalar, "berth", std::string(version())});
  for (const auto& [key, text] : run.hashes()) {
    if (!text.empty()) provenance.children.push_back({Setting::Kind::scalar, key, text});
  }
  Setting root = run.scenario.settings;
  std::erase_if(root.children, [&](const Setting& member) { return member.key == provenance.key; });
  root.children.push_back(std::move(provenance));
  return to_yaml(root);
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
  if (options.with_report) folder.add_report(with_topics(run_report(run), run));
  for (std::future<void>& table : tables) table.get();
  folder.commit();
}

}  // namespace berth
