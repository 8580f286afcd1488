#include "run/explain.hpp"

#include "cli/console.hpp"
#include "report/run/run_text.hpp"
#include "run/backend.hpp"

namespace berth::cli {
namespace {

void explain(const Options& options) {
  ProgressLine progress(options);
  progress.show("Replaying the run");
  const ExplainedJob explained =
      explain_job(options.operand, options.second_operand, backend_named(options.backend),
                  [&](const std::string& line) {
                    progress.show("");
                    print_warning(options, line);
                  });
  progress.show("");
  print_result(options, explanation_text(explained), explanation_summary(explained).to_json());
}

}  // namespace

Command explain_command() {
  return {"explain",
          "Say why a job waited, and why it went where it did",
          {"RUN_DIR", "The folder that `berth run` wrote"},
          {Flag::json, Flag::jobs, Flag::backend},
          "  berth explain runs/demo instance_9000",
          explain,
          {"JOB", "A name from the first column of its jobs.csv"}};
}

}  // namespace berth::cli
