#include "experiments/sweep/fingerprint.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "io/files/sha256.hpp"

namespace berth::sweep {
namespace {

namespace fs = std::filesystem;

std::string stamp_of(const std::vector<fs::path>& files) {
  std::string stamp;
  for (const fs::path& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    stamp +=
        fmt::format("{} {}.{};", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }
  return stamp;
}

// If it matters that the file cannot be read, the run that reads it says so.
std::string hash_of(const fs::path& file) try {
  return sha256(*open_file(file));
} catch (const InputError&) {
  return "unreadable";
}

}  // namespace

Fingerprints::Fingerprints(const fs::path& results) : results_(results) {}

// Like the readers, this passes over hidden files.
std::vector<fs::path> Fingerprints::files_of(const fs::path& input) const {
  const fs::path whole = whole_trace_of(input);
  std::error_code error;
  if (fs::is_regular_file(whole, error)) return {whole};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(whole, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.') ||
        (entry->is_directory(ignored) && fs::equivalent(entry->path(), results_, ignored))) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored)) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

const Fingerprints::Content& Fingerprints::content_of(const fs::path& input) {
  std::unique_lock lock(mutex_);
  Content& content = contents_[input];
  lock.unlock();
  std::call_once(content.once, [&] {
    const std::vector<fs::path> files = files_of(input);
    content.stamp = stamp_of(files);
    std::string lines;
    for (const fs::path& file : files) lines += hash_of(file) + file.string() + '\0';
    content.hash = sha256(*stream_of(std::move(lines)));
  });
  return content;
}

std::string Fingerprints::of(const Scenario& scenario) {
  // Stored hashes can cause warnings, which are kept with a result. A stored version does nothing.
  const auto& [stored_version, trace, nodes, others] = scenario.provenance;
  std::string text = fmt::format("{} {} {} {} {} {}", version(), build_id(), trace, nodes, others,
                                 scenario.document.identity());
  for (const fs::path& input : scenario.inputs()) text += content_of(input).hash;
  return sha256(*stream_of(std::move(text)));
}

void Fingerprints::check_unchanged(const Scenario& scenario) {
  for (const fs::path& input : scenario.inputs()) {
    if (content_of(input).stamp != stamp_of(files_of(input)))
      throw InputError(printable(input.string()) + ": changed while the sweep was running");
  }
}

std::vector<fs::path> Fingerprints::inputs() {
  const std::lock_guard lock(mutex_);
  std::vector<fs::path> all;
  all.reserve(contents_.size());
  for (const auto& entry : contents_) all.push_back(entry.first);
  return all;
}

}  // namespace berth::sweep
