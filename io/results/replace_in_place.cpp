// Each file of either result becomes a symbolic link, a detour, that leads through one more link to
// a copy of the earlier result. Turning that one link to the later result changes all files at
// once. Then the files take the places of their detours.
#include "io/results/replace_in_place.hpp"

#include <ranges>
#include <system_error>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/results/file_lock.hpp"
#include "io/results/manifest.hpp"
#include "io/results/output_file.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

// In the change folder.
constexpr const char* kEarlier = "earlier";
constexpr const char* kLater = "later";
constexpr const char* kShown = "shown";  // the link to one of the two
constexpr const char* kNext = "next";    // about to be renamed into its place

fs::file_type type_of(const fs::path& path) { return fs::symlink_status(path).type(); }
bool is_there(const fs::path& path) { return type_of(path) != fs::file_type::not_found; }
bool is_folder(const fs::path& path) { return type_of(path) == fs::file_type::directory; }

// Without the folders and the manifest.
FileNames files_of_result(const fs::path& folder) {
  FileNames files = listed_and_present(folder);
  std::erase_if(
      files, [&](const fs::path& name) { return name == kManifest || is_folder(folder / name); });
  return files;
}

void link_or_copy(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  std::error_code no_hard_links;
  fs::create_hard_link(from, to, no_hard_links);
  if (no_hard_links) fs::copy(from, to, fs::copy_options::copy_symlinks);
}

// Relative, so that a folder that is moved or copied meanwhile stays whole.
fs::path detour_for(const fs::path& name) {
  const fs::path root = "/";
  return (root / kChangeFolder / kShown / name).lexically_relative((root / name).parent_path());
}

class Change {
 public:
  explicit Change(const fs::path& folder) : folder_(folder), work_(folder / kChangeFolder) {}

  void make(const fs::path& staged) const {
    const FileNames earlier = files_of_result(folder_);
    const FileNames later = files_of_result(staged);
    for (const fs::path& name : later) check_free(name, earlier);
    FileNames both = earlier;
    both.insert(later.begin(), later.end());

    write_manifest(work_ / kEarlier / kManifest, earlier);
    for (const fs::path& name : earlier) link_or_copy(folder_ / name, work_ / kEarlier / name);
    link_or_copy(staged / kManifest, work_ / kLater / kManifest);
    for (const fs::path& name : later) link_or_copy(staged / name, work_ / kLater / name);
    const bool has_links = show_earlier();
    write_manifest(work_ / kNext, both);
    fs::rename(work_ / kNext, folder_ / kManifest);
    for (const fs::path& name : later) fs::create_directories((folder_ / name).parent_path());

    if (has_links) {
      for (const fs::path& name : both) put_link(folder_ / name, detour_for(name));
      put_link(work_ / kShown, kLater);
    } else {
      // At least the two never mix, and the copy of the earlier one stays until all is done.
      for (const fs::path& name : earlier) fs::remove(folder_ / name);
      for (const fs::path& name : later) fs::rename(work_ / kLater / name, folder_ / name);
      fs::rename(work_ / kLater, work_ / kShown);
    }
  }

  // Makes plain files of the result that is shown, wherever a change has stopped.
  void settle() const {
    const fs::path shown = work_ / kShown;
    if (fs::exists(shown / kManifest)) {
      const FileNames present = listed_and_present(folder_);
      for (const fs::path& name : std::views::reverse(present)) {
        const fs::path file = folder_ / name;
        if (fs::is_symlink(file) && fs::read_symlink(file) == detour_for(name)) {
          is_there(shown / name) ? fs::rename(shown / name, file) : void(fs::remove(file));
        } else if (is_folder(file) && fs::is_empty(file)) {
          fs::remove(file);
        }
      }
      fs::rename(shown / kManifest, folder_ / kManifest);
    }
    for (const char* name : {kShown, kNext, kEarlier, kLater}) fs::remove_all(work_ / name);
  }

 private:
  void check_free(const fs::path& name, const FileNames& earlier) const {
    fs::path obstacle = is_there(folder_ / name) && !earlier.contains(name) ? name : "";
    for (fs::path above = name.parent_path(); !above.empty(); above = above.parent_path()) {
      if (is_there(folder_ / above) && !is_folder(folder_ / above)) obstacle = above;
    }
    if (obstacle.empty()) return;
    throw InputError(fmt::format(
        "--out {}: it holds {}, which berth did not write; move it away and repeat the command",
        printable(folder_.string()), in_quotes(obstacle.string())));
  }

  void write_manifest(const fs::path& file, const FileNames& names) const {
    write_file(file, printable((folder_ / kManifest).string()), manifest_of(names));
  }

  // False on a file system without symbolic links, such as FAT.
  bool show_earlier() const try {
    put_link(work_ / kShown, kEarlier);
    return true;
  } catch (const fs::filesystem_error& error) {
    for (const auto lack : {std::errc::operation_not_permitted, std::errc::operation_not_supported,
                            std::errc::function_not_supported}) {
      if (error.code() == lack) return false;
    }
    throw;
  }

  void put_link(const fs::path& link, const fs::path& target) const {
    fs::create_symlink(target, work_ / kNext);
    fs::rename(work_ / kNext, link);
  }

  fs::path folder_;
  fs::path work_;
};

}  // namespace

void replace_in_place(const fs::path& folder, const fs::path& staged) try {
  fs::create_directory(folder / kChangeFolder);
  if (!is_folder(folder / kChangeFolder)) {
    throw InputError(fmt::format("--out {}: its {} is a link, expected berth's own folder",
                                 printable(folder.string()), kChangeFolder));
  }
  const FileLock one_at_a_time(folder / kChangeFolder / "lock", FileLock::Mode::exclusive);
  const Change change(folder);
  change.settle();
  try {
    change.make(staged);
  } catch (const std::system_error&) {
    // Without links, the copy may be all that there is of the earlier result.
    if (fs::is_symlink(folder / kChangeFolder / kShown)) change.settle();
    throw;
  }
  change.settle();
} catch (const fs::filesystem_error& error) {
  throw std::system_error(error.code(), "cannot write " + printable(folder.string()));
}

}  // namespace berth
