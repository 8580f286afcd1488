// What is known of each run before any starts.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "scenario/sweep/grid.hpp"

namespace berth::sweep {

// The hash of the running program, in hexadecimal.
const std::string& build_id();

// Tells whether two runs must give the same result. Hashes each input once, on any number of
// threads.
class Fingerprints {
 public:
  // Files under `results` are not counted where an input is a folder that holds it.
  explicit Fingerprints(const std::filesystem::path& results) : results_(results) {}

  // Of the filled-in scenario, the content of all that it reads, and this build of berth.
  std::string of(const Scenario& scenario);

  // Throws InputError if one of the scenario's inputs has been written to since it was hashed.
  void check_unchanged(const Scenario& scenario);

  // All that have been hashed.
  std::vector<std::filesystem::path> inputs();

 private:
  struct Content {
    std::once_flag once;
    std::string stamp;  // sizes and times, which are quick to take again
    std::string hash;
  };

  const Content& content_of(const std::filesystem::path& input);
  std::vector<std::filesystem::path> files_of(const std::filesystem::path& input) const;

  std::filesystem::path results_;
  std::mutex mutex_;
  std::map<std::filesystem::path, Content> contents_;
};

// Runs with the same `source` parse the same trace, and those with the same `workload` also change
// it alike. Each is the number of the first such run.
struct Task {
  std::size_t run = 0;
  std::size_t source = 0;
  std::size_t workload = 0;
};

struct Tasks {
  std::vector<Task> all;  // by run
  std::vector<std::string> fingerprints;
};

// Checks every run's scenario. Throws an InputError that names each mistake once.
Tasks list_tasks(const Grid& grid, Fingerprints& fingerprints, int threads);

}  // namespace berth::sweep
