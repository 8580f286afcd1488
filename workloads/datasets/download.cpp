#include "workloads/datasets/download.hpp"

#include <algorithm>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/files/sha256.hpp"
#include "workloads/datasets/growing_file.hpp"
#include "workloads/datasets/http.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;
using enum HttpOutcome::Kind;

constexpr int kMaxFruitlessTries = 4;

// No dataset is written in markup, and portals and proxies send their pages with status 200.
bool is_markup(std::string_view start) {
  const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return first != std::string_view::npos && start[first] == '<';
}

// Tries until `part` holds the file, and returns the cause if it has to give up.
std::optional<std::string> transfer(const DatasetFile& file, GrowingFile& part,
                                    const FetchOptions& options) {
  const auto receive = [&](std::string_view block, std::optional<std::int64_t> total) {
    part.append(block);
    if (options.progress) options.progress({file.name, part.size(), total});
  };
  std::int64_t furthest = part.size();
  for (int fruitless = 0;;) {
    const std::int64_t offset = part.size();
    const auto [kind, cause] = http_get({file.url, offset, options.stall_limit, receive});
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

std::optional<std::string> transfer_and_verify(const DatasetFile& file, GrowingFile& part,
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

}  // namespace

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

void download(const DatasetFile& file, const fs::path& folder, const FetchOptions& options) {
  // Hidden, so that the reader of a folder passes over it.
  GrowingFile part(folder / ('.' + file.name + ".part"));
  const auto cause = transfer_and_verify(file, part, options);
  if (!cause) return part.publish_as(folder / file.name);
  if (part.size() == 0) fs::remove(part.path());
  throw std::runtime_error(fmt::format(
      "cannot download {}: {}\n  Fetch again{}, or get the file in another way and save it as {}",
      printable(file.url), *cause,
      part.size() > 0 ? fmt::format(" to go on from byte {}", part.size()) : "",
      printable((folder / file.name).string())));
}

}  // namespace berth
