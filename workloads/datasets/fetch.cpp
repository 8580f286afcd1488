#include "workloads/datasets/fetch.hpp"

#include <algorithm>
#include <stdexcept>
#include <system_error>

#include <fmt/core.h>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "workloads/datasets/download.hpp"
#include "workloads/datasets/growing_file.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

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
