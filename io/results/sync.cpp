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

}  // namespace

// Syncs that wait at the same time share one flush of the disk.
void sync_paths(const std::vector<fs::path>& paths) {
  const std::size_t threads = std::min<std::size_t>(paths.size(), 16);
  const auto sync_share = [&](std::size_t first) {
    for (std::size_t at = first; at < paths.size(); at += threads) sync_one(paths[at]);
  };
  std::vector<std::future<void>> others;
  for (std::size_t first = 1; first < threads; ++first)
    others.push_back(std::async(sync_share, first));
  sync_share(0);
  for (std::future<void>& other : others) other.get();
}

void sync_tree(const fs::path& folder) {
  std::vector<fs::path> paths{folder};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink() && (entry.is_regular_file() || entry.is_directory()))
      paths.push_back(entry.path());
  }
  sync_paths(paths);
}

}  // namespace berth
