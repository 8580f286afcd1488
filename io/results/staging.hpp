// Files that are written out of sight, synced, and only then put in their place.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "io/results/output_file.hpp"

namespace berth {

// A hidden folder on the file system of `target`. It goes when this object does or, if the process
// is killed, when the next one is made there. Each member throws std::system_error.
class Staging {
 public:
  // `target` is absolute. Messages name the files as if they were in `shown_as`.
  Staging(std::filesystem::path target, std::filesystem::path shown_as);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  // Opens the file on first use; `name` may include a folder.
  OutputFile& file(const std::string& name);

  // Makes the files the result in the folder `target`, all in one step. A new folder is renamed
  // into its place, and one that is there is changed by replace_in_place.
  void commit_folder();

  // Makes `target` of the one file, which has its name.
  void commit_file();

 private:
  std::filesystem::path target_;
  std::filesystem::path shown_as_;
  std::filesystem::path path_;
  std::map<std::string, OutputFile> files_;
};

}  // namespace berth
