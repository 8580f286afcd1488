// A small sweep of 12 runs, in in/s.yaml.
#pragma once

#include <gmock/gmock.h>

#include "tests/cli/program.hpp"

namespace berth::testing {

class SweepProgram : public Program {
 protected:
  // On one GPU, a job waits for the whole of the one before it.
  SweepProgram() {
    folder.write("in/a.csv", "job,submit,duration,gpus\nlong,0,100,1\nshort,0,10,1\n");
    folder.write("in/b.csv", "job,submit,duration,gpus\nlong,0,40,1\nshort,0,20,1\nhuge,0,5,9\n");
    folder.write("in/s.yaml", R"(workload: {trace: a.csv}
cluster:
  pools: [{name: gpu, count: 1, gpus: 1}]
sweep:
  workload.trace: [a.csv, b.csv]
  scheduler.queue: [fifo, sjf]
  seed: {from: 1, to: 3}
)");
  }

  // Expects it to succeed, and returns what it printed.
  std::string sweep(const std::string& arguments, const std::string& before = "") const {
    const Outcome outcome = berth("sweep in/s.yaml " + arguments, before);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  // All but the journal.
  std::map<std::string, std::string> results_in(const std::string& name) const {
    auto files = files_in(name);
    std::erase_if(files, [](const auto& file) { return file.first.starts_with(".berth-runs"); });
    return files;
  }

  void expect_plain_results(const std::string& name, const std::string& arguments = "") const {
    sweep("--jobs 1 --out plain " + arguments);
    EXPECT_EQ(read(name + "/runs.csv"), read("plain/runs.csv"));
    EXPECT_TRUE(results_in(name) == results_in("plain"));
  }
};

}  // namespace berth::testing
