#include "workloads/datasets/fetch.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "io/files/sha256.hpp"
#include "workloads/datasets/http.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;
using enum HttpOutcome::Kind;

constexpr int kMaxFruitlessTries = 4;

// A file that is written at its end, and made if need be. Throws std::runtime_error with the path
// and the system's reason, such as a full disk.
class GrowingFile {
 public:
  explicit GrowingFile(fs::path path)
      : path_(std::move(path)),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail();
  }
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  ~GrowingFile() { close(descriptor_); }

  const fs::path& path() const { return path_; }
  std::int64_t size() const { return lseek(descriptor_, 0, SEEK_END); }

  void append(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      if (written < 0) fail();
      bytes.remove_prefix(written);
    }
  }

  void clear() const {
    if (ftruncate(descriptor_, 0) != 0) fail();
  }

  // Gives it its final name, once its content is safely on the disk.
  void publish_as(const fs::path& name) const {
    if (fsync(descriptor_) != 0 || std::rename(path_.c_str(), name.c_str()) != 0) fail();
  }

  // False if another holds the lock. It lasts until this object or the process goes. Some cluster
  // file systems have no locks, and that should not stop a download.
  bool try_lock() const {
    return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
  }

 private:
  [[noreturn]] void fail() const {
    const int reason = errno;
    throw std::system_error(reason, std::generic_category(),
                            printable(path_.string()) + ": cannot be written");
  }

  fs::path path_;
  int descriptor_;
};

// No dataset is written in markup, and portals and proxies send their pages with status 200.
bool is_markup(std::string_view start) {
  const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return first != std::string_view::npos && start[first] == '<';
}

// Why the content at `path` cannot be `file`, in words that follow "it", or nothing.
std::optional<std::string> fault_of(const fs::path& path, const DatasetFile& file) {
  const std::string start = read_at_least(*open_file(path), 1);
  if (start.empty()) return "is empty";
  if (start.starts_with("version https://git-lfs")) return "is a Git LFS pointer, not the data";
  if (is_markup(start)) return "is a web page, not the data";
  if (file.sha256.empty()) return std::nullopt;
  const std::string found = sha256(*open_file(path));
  if (found == file.sha256) return std::nullopt;
  return fmt::format("has the SHA-256 {}, expected {}", found, file.sha256);
}

// Tries until `part` holds the file, and returns the cause if it has to give up.
std::optional<std::string> transfer(const DatasetFile& file, const GrowingFile& part,
                                    const FetchOptions& options) {
  const auto receive = [&](std::string_view block, std::optional<std::int64_t> total) {
    part.append(block);
    if (options.progress) options.progress({file.name, part.size(), total});
  };
  std::int64_t furthest = part.size();
  for (int fruitless = 0;;) {
    const std::int64_t offset = part.size();
    const auto [kind, cause] = http_get(file.url, offset, options.stall_limit, receive);
    // Only a checksum can tell a part that is whole from one that is too long.
    if (kind == complete || (kind == past_the_end && !file.sha256.empty())) return std::nullopt;
    if (kind != interrupted) {
      if (kind == refused || offset == 0) return cause;
      part.clear();
      continue;
    }
    fruitless = part.size() > furthest ? 0 : fruitless + 1;
    furthest = std::max(furthest, part.size());
    if (fruitless == kMaxFruitlessTries) return cause;
    std::this_thread::sleep_for(options.retry_pause * (1 << fruitless));
  }
}

std::optional<std::string> transfer_and_verify(const DatasetFile& file, const GrowingFile& part,
                                               const FetchOptions& options) {
  const bool resumes = part.size() > 0;
  if (auto cause = transfer(file, part, options)) return cause;
  const auto fault = fault_of(part.path(), file);
  if (!fault) return std::nullopt;
  part.clear();
  // The fault may lie in what an earlier fetch left.
  if (resumes) return transfer_and_verify(file, part, options);
  return fmt::format("what came was removed, because it {}", *fault);
}

// Brings the file whole or not at all. The caller must hold the folder's lock.
void download(const DatasetFile& file, const fs::path& folder, const FetchOptions& options) {
  // Hidden, so that the reader of a folder passes over it.
  const GrowingFile part(folder / ('.' + file.name + ".part"));
  const auto cause = transfer_and_verify(file, part, options);
  if (!cause) return part.publish_as(folder / file.name);
  if (part.size() == 0) fs::remove(part.path());
  throw std::runtime_error(fmt::format(
      "cannot download {}: {}\n  Fetch again{}, or get the file in another way and save it as {}",
      printable(file.url), *cause,
      part.size() > 0 ? fmt::format(" to go on from byte {}", part.size()) : "",
      printable((folder / file.name).string())));
}

// Without a slash at its end.
std::optional<std::string> mirror_of(const FetchOptions& options) {
  auto mirror = options.mirror ? options.mirror : environment_value("BERTH_MIRROR");
  if (!mirror) return std::nullopt;
  if (!mirror->starts_with("http://") && !mirror->starts_with("https://")) {
    throw InputError(
        fmt::format("{}: found {}, expected an address that begins with http:// or https://",
                    options.mirror ? "the mirror" : "$BERTH_MIRROR", in_quotes(*mirror)));
  }
  return mirror->substr(0, mirror->find_last_not_of('/') + 1);
}

fs::path make_folder(const Dataset& dataset, const FetchOptions& options) {
  const auto folder = options.folder ? options.folder : cache_folder(dataset);
  if (!folder) throw InputError("there is no folder for downloads; set $BERTH_CACHE to one");
  std::error_code error;
  fs::create_directories(*folder, error);
  if (error) throw std::system_error(error, printable(folder->string()) + ": cannot be made");
  return fs::canonical(*folder);
}

std::vector<DatasetFile> wanted_files(const Dataset& dataset, bool all) {
  std::vector<DatasetFile> files = dataset.files;
  std::erase_if(files, [&](const DatasetFile& file) {
    return !all && file.need == DatasetFile::Need::optional;
  });
  std::ranges::stable_sort(files, {}, &DatasetFile::need);
  return files;
}

[[noreturn]] void ask_for_it_by_hand(const Dataset& dataset, const fs::path& folder) {
  std::string message =
      fmt::format("{} has to be downloaded by hand: at {}, {}. Then save {} in {}", dataset.name,
                  dataset.home, dataset.by_hand,
                  dataset.files.empty() ? "the files" : "these files", printable(folder.string()));
  for (const DatasetFile& file : dataset.files) message += "\n  " + file.url;
  throw InputError(message);
}

}  // namespace

Fetched fetch(const Dataset& dataset, const FetchOptions& options) {
  const std::optional<std::string> mirror = mirror_of(options);
  const bool may_download = mirror || dataset.by_hand.empty();
  Fetched fetched{.folder = make_folder(dataset, options)};
  const GrowingFile lock(fetched.folder / ".lock");
  if (!lock.try_lock()) {
    throw std::runtime_error(
        fmt::format("{}: another fetch is at work here; try again when it ends",
                    printable(fetched.folder.string())));
  }

  for (DatasetFile& file : wanted_files(dataset, options.all)) {
    const fs::path path = fetched.folder / file.name;
    if (const auto fault = fs::exists(path) ? fault_of(path, file) : std::nullopt) {
      const std::string problem = fmt::format("{}: {}", printable(path.string()), *fault);
      // Outside the cache, it may be the user's own work.
      if (options.folder || !may_download)
        throw InputError(problem + "; move it away and fetch again");
      fs::remove(path);
      fetched.warnings.push_back(problem + "; it was downloaded again");
    }
    const bool was_cached = fs::exists(path);
    if (!was_cached) {
      if (!may_download) ask_for_it_by_hand(dataset, fetched.folder);
      if (mirror) file.url = fmt::format("{}/{}/{}", *mirror, dataset.folder(), file.name);
      download(file, fetched.folder, options);
    }
    fetched.files.push_back({file.name, static_cast<std::int64_t>(fs::file_size(path)), was_cached,
                             !file.sha256.empty()});
  }

  const auto trace = trace_in(fetched.folder, dataset);
  if (!trace) ask_for_it_by_hand(dataset, fetched.folder);
  fetched.trace = *trace;
  return fetched;
}

}  // namespace berth
