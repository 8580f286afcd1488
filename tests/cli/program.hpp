// Runs the built program as a user would, in a scratch folder.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "tests/support/files.hpp"

namespace berth::testing {

// Shrinks the demo to a fiftieth.
inline const std::string small_demo =
    " --set workload.synthetic.scale=0.02 --set cluster.pools.cn.count=38 --set "
    "cluster.pools.hn.count=9";

class Program : public ::testing::Test {
 protected:
  struct Outcome {
    int status;
    std::string out;
    std::string err;
  };

  // `before` is shell text that comes ahead of the program's name.
  Outcome berth(const std::string& arguments, const std::string& before = "") const {
    const std::string to = streams_.path().string();
    const int status = std::system(("cd '" + folder.path().string() + "' && export BERTH_CACHE='" +
                                    to + "/cache' && " + before + " '" BERTH_PROGRAM "' " +
                                    arguments + " >'" + to + "/out' 2>'" + to + "/err'")
                                       .c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(to + "/out"),
            read_file(to + "/err")};
  }

  // Bad input gives status 2, and writes nothing.
  void expect_refusal(const std::string& command, const std::string& message) const {
    const Outcome outcome = berth(command + " --out refused");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "refused")) << command;
  }

  std::string read(const std::string& name) const { return read_file(folder.path() / name); }

  // The cells under a heading, in a CSV file that has no quotes.
  std::vector<std::string> column(const std::string& file, const std::string& heading) const {
    std::vector<std::string> found;
    std::ptrdiff_t position = -1;
    std::istringstream lines(read(file));
    for (std::string line; std::getline(lines, line);) {
      std::vector<std::string> cells;
      std::istringstream row(line + ',');
      for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell);
      if (position < 0) {
        position = std::ranges::find(cells, heading) - cells.begin();
      } else {
        found.push_back(cells.at(position));
      }
    }
    return found;
  }

  // The content of every file under a folder, by its relative path.
  std::map<std::string, std::string> files_in(const std::string& name) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path() / name)) {
      files[entry.path().lexically_relative(folder.path() / name)] =
          entry.is_directory() ? "" : read_file(entry.path());
    }
    return files;
  }

  ScratchFolder folder;

 private:
  ScratchFolder streams_;
};

}  // namespace berth::testing
