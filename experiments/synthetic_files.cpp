#include "experiments/synthetic_files.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/results/result_folder.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

// Whether the file begins as the new trace does: with its header, and a generated job's name. The
// tables of a run on synthetic data have such names too.
bool is_synthetic_file(const fs::path& path, std::string_view new_trace) {
  std::string head(1024, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head.starts_with(fmt::format("{}\nsynthetic_", new_trace.substr(0, new_trace.find('\n'))));
}

}  // namespace

fs::path write_synthetic_files(const SynthSpec& spec, const fs::path& out) {
  const bool is_folder = std::ranges::any_of(synth_kinds(), [&](const SynthKind& kind) {
    return kind.name == spec.kind && kind.is_folder;
  });
  if (out.extension() != ".csv") {
    ResultFolder folder(out, ResultKind::synth);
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
  Staging staging(fs::absolute(out), out.parent_path());
  OutputFile& file = staging.file(out.filename());
  bool is_first = true;
  write_synthetic(spec, [&](std::string_view /*name*/, std::string_view bytes) {
    if (std::exchange(is_first, false) && fs::exists(out) && !is_synthetic_file(out, bytes)) {
      throw InputError(fmt::format(
          "--out {}: it exists, and `berth synth {}` did not write it; expected a new file",
          printable(out.string()), spec.kind));
    }
    file.append(bytes);
  });
  staging.commit_file();
  return out;
}

}  // namespace berth
