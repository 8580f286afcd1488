#include "io/results/sync.hpp"

#include <algorithm>
#include <cerrno>
#include <future>

#include <fcntl.h>
#include <unistd.h>

namespace berth {
namespace {

namespace fs = std::filesystem;

void sync_one(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  // Some file systems cannot sync a folder, and a folder may be open only for writing.
  if (error != 0 && error != EINVAL && error != EACCES)
    throw fs::filesystem_error("cannot sync", path, {error, std::generic_category()});
}

// Calls that wait for the disk at the same time share most of the wait.
void side_by_side(const std::vector<fs::path>& paths, void (*act)(const fs::path&)) {
  const std::size_t threads = std::min<std::size_t>(paths.size(), 16);
  const auto do_share = [&](std::size_t first) {
    for (std::size_t at = first; at < paths.size(); at += threads) act(paths[at]);
  };
  std::vector<std::future<void>> others;
  for (std::size_t first = 1; first < threads; ++first)
    others.push_back(std::async(do_share, first));
  do_share(0);
  for (std::future<void>& other : others) other.get();
}

// The files and folders, without the links.
std::vector<fs::path> tree_of(const fs::path& folder) {
  std::vector<fs::path> paths{folder};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink() && (entry.is_regular_file() || entry.is_directory()))
      paths.push_back(entry.path());
  }
  return paths;
}

}  // namespace

void sync_paths(const std::vector<fs::path>& paths) { side_by_side(paths, sync_one); }

void sync_tree(const fs::path& folder) { sync_paths(tree_of(folder)); }

void remove_tree(const fs::path& folder) {
  side_by_side(tree_of(folder), [](const fs::path& path) { unlink(path.c_str()); });
  fs::remove_all(folder);  // the folders, and whatever failed
}

}  // namespace berth
