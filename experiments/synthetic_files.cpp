#include "experiments/synthetic_files.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/results/result_folder.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

// Generated jobs' names begin with this, and come first in their rows.
bool is_synthetic_file(const fs::path& path) {
  std::string head(1024, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head.substr(head.find('\n') + 1).starts_with("synthetic_");
}

}  // namespace

fs::path write_synthetic_files(const SynthSpec& spec, const fs::path& out) {
  const bool is_folder = std::ranges::any_of(synth_kinds(), [&](const SynthKind& kind) {
    return kind.name == spec.kind && kind.is_folder;
  });
  if (out.extension() != ".csv") {
    ResultFolder folder(out);
    std::string last;
    write_synthetic(spec, [&](std::string_view name, std::string_view bytes) {
      folder.file(last = name).append(bytes);
    });
    folder.commit();
    return is_folder ? out : out / last;
  }

  if (is_folder)
    throw InputError(fmt::format("--out {}: a {} trace is several files; expected a folder",
                                 printable(out.string()), spec.kind));
  if (fs::exists(out) && !is_synthetic_file(out)) {
    throw InputError(
        fmt::format("--out {}: it exists, and berth did not write it; expected a new file",
                    printable(out.string())));
  }
  Staging staging(fs::absolute(out), out.parent_path());
  OutputFile& file = staging.file(out.filename());
  write_synthetic(spec,
                  [&](std::string_view /*name*/, std::string_view bytes) { file.append(bytes); });
  staging.commit_file();
  return out;
}

}  // namespace berth
