#include "io/results/manifest.hpp"

#include <fstream>

namespace berth {

namespace fs = std::filesystem;

namespace {

bool is_bookkeeping(const fs::path& name) { return name.native().starts_with(".berth-"); }

}  // namespace

std::string manifest_of(const FileNames& files) {
  std::string text;
  for (const fs::path& name : files) text += name.string() + '\n';
  return text;
}

FileNames listed_in(const fs::path& folder) {
  FileNames listed{kManifest};
  std::ifstream manifest(folder / kManifest);
  for (std::string line; std::getline(manifest, line);) {
    for (fs::path part = line; part.has_relative_path(); part = part.parent_path())
      listed.insert(part);
  }
  return listed;
}

FileNames listed_and_present(const fs::path& folder) {
  const FileNames listed = listed_in(folder);
  FileNames present;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path name = entry->path().lexically_relative(folder);
    if (listed.contains(name) && !is_bookkeeping(name)) {
      present.insert(name);
    } else {
      entry.disable_recursion_pending();
    }
  }
  return present;
}

std::optional<fs::path> first_foreign_file(const fs::path& folder) {
  const FileNames listed = listed_in(folder);
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    fs::path name = entry->path().lexically_relative(folder);
    if (is_bookkeeping(name)) {
      entry.disable_recursion_pending();
    } else if (!listed.contains(name)) {
      return name;
    }
  }
  return std::nullopt;
}

}  // namespace berth
