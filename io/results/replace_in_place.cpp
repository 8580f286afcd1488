// Each file of either result becomes a symbolic link, a detour, that leads through one more link to
// a copy of the earlier result. Turning that one link to the later result changes all files at
// once. Then the files take the places of their detours. Each step is synced before the next.
#include "io/results/replace_in_place.hpp"

#include <ranges>
#include <system_error>
#include <vector>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/results/file_lock.hpp"
#include "io/results/manifest.hpp"
#include "io/results/output_file.hpp"
#include "io/results/sync.hpp"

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

FileNames files_of_result(const fs::path& folder) {
  FileNames files = listed_and_present(folder);
  std::erase_if(files, [&](const fs::path& name) { return is_folder(folder / name); });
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

  void make(const fs::path& staged) {
    const FileNames earlier = files_of_result(folder_);
    const FileNames later = files_of_result(staged);
    for (const fs::path& name : later) check_free(name, earlier);
    FileNames both = earlier;
    both.insert(later.begin(), later.end());

    fs::create_directories(work_ / kEarlier);
    for (const fs::path& name : earlier) link_or_copy(folder_ / name, work_ / kEarlier / name);
    write_manifest(work_ / kEarlier / kManifest, earlier);
    write_manifest(work_ / kManifest, both);
    fs::rename(staged, work_ / kLater);
    sync_tree(work_);

    point(work_ / kShown, kEarlier);
    fs::rename(work_ / kManifest, folder_ / kManifest);
    sync_paths({work_, folder_});

    for (const fs::path& name : later) fs::create_directories((folder_ / name).parent_path());
    has_begun_ = true;
    for (const fs::path& name : both) point(folder_ / name, detour_for(name));
    sync_folders();

    point(work_ / kShown, kLater);
    sync_paths({work_});
    settle(work_ / kLater, both);
    remove_tree(work_);
  }

  // Makes plain files of the result that is shown, wherever a change has stopped.
  void recover() const {
    if (fs::exists(work_ / kShown / kManifest)) {
      FileNames detours = listed_and_present(folder_);
      std::erase_if(detours, [&](const fs::path& name) {
        return !fs::is_symlink(folder_ / name) ||
               fs::read_symlink(folder_ / name) != detour_for(name);
      });
      settle(work_ / kShown, detours);
    } else if (has_begun_) {
      return;  // without links, the copy may be all that there is of the earlier result
    }
    fs::remove_all(work_);
  }

 private:
  // Puts the files of `result` in the places of `detours`.
  void settle(const fs::path& result, const FileNames& detours) const {
    for (const fs::path& name : detours) {
      is_there(result / name) ? fs::rename(result / name, folder_ / name)
                              : void(fs::remove(folder_ / name));
    }
    const FileNames present = listed_and_present(folder_);
    for (const fs::path& name : std::views::reverse(present)) {
      if (is_folder(folder_ / name) && fs::is_empty(folder_ / name)) fs::remove(folder_ / name);
    }
    fs::rename(result / kManifest, folder_ / kManifest);
    sync_folders();
  }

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

  void write_manifest(const fs::path& path, const FileNames& names) const {
    OutputFile file(path, printable((folder_ / kManifest).string()));
    file.append(manifest_of(names));
    file.close();
  }

  // Where there are no symbolic links, as on FAT, the place stays empty, so results never mix.
  void point(const fs::path& link, const fs::path& target) const try {
    fs::create_symlink(target, work_ / kNext);
    fs::rename(work_ / kNext, link);
  } catch (const fs::filesystem_error& error) {
    const bool lacks_links = error.code() == std::errc::operation_not_permitted ||
                             error.code() == std::errc::operation_not_supported ||
                             error.code() == std::errc::function_not_supported;
    if (!lacks_links || is_there(work_ / kShown)) throw;
    fs::remove(link);
  }

  void sync_folders() const {
    std::vector<fs::path> folders{folder_};
    for (const fs::path& name : listed_and_present(folder_)) {
      if (is_folder(folder_ / name)) folders.push_back(folder_ / name);
    }
    sync_paths(folders);
  }

  fs::path folder_;
  fs::path work_;
  bool has_begun_ = false;  // to take away the earlier files
};

}  // namespace

void replace_in_place(const fs::path& folder, const fs::path& staged) {
  for (const char* name : {kChangeFolder, kChangeLock}) {
    if (!fs::is_symlink(folder / name)) continue;
    throw InputError(fmt::format("--out {}: its {} is a link, expected berth's own",
                                 printable(folder.string()), name));
  }
  const FileLock one_at_a_time(folder / kChangeLock, FileLock::Mode::transient);
  Change change(folder);
  change.recover();
  try {
    change.make(staged);
  } catch (const std::system_error&) {
    change.recover();
    throw;
  }
}

}  // namespace berth
