#include "io/files/input.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/files/sha256.hpp"

namespace berth {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_open(const fs::path& path, std::error_code error) {
  std::vector<std::string> neighbours;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    if (entry.path().filename() != path.filename()) neighbours.push_back(entry.path().filename());
  }
  std::ranges::sort(neighbours);
  const std::vector<std::string_view> names(neighbours.begin(), neighbours.end());
  const std::string name = printable(path.string());
  if (error != std::errc::no_such_file_or_directory) {
    throw InputError(fmt::format("{}: cannot be read: {}", name, error.message()));
  }
  throw InputError(fmt::format("{}: no such file or folder{}", name,
                               did_you_mean(path.filename().string(), names)));
}

std::vector<Member> members_of_folder(const fs::path& folder) {
  const std::string name = printable(folder.string());
  std::vector<fs::path> files;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const std::string last = entry->path().filename();
      std::error_code broken_link;
      if (last.starts_with('.') || last == "__MACOSX") {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file(broken_link) || broken_link) {
        files.push_back(entry->path());
        check_member_count(files.size(), name);
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: cannot list the folder or one inside it: {}", name,
                                 error.code().message()));
  }
  std::ranges::sort(files);
  std::vector<Member> members;
  for (const fs::path& file : files) {
    std::ranges::move(members_of(file, true), std::back_inserter(members));
    check_member_count(members.size(), name);
  }
  return members;
}

// The members at or below `path`, which leads into an archive.
std::vector<Member> members_inside_archive(const fs::path& path, std::error_code error) {
  fs::path archive = path;
  std::error_code ignored;
  while (archive.has_relative_path() && !fs::is_regular_file(archive, ignored))
    archive = archive.parent_path();
  if (!archive.has_relative_path()) fail_to_open(path, error);
  const std::string prefix = printable((path / "").string());
  std::vector<Member> all = members_of(archive, false);
  std::vector<Member> chosen;
  std::vector<std::string_view> others;
  for (Member& member : all) {
    if (member.damaged && all.size() == 1) throw InputError(member.problem);
    if ((member.name + '/').starts_with(prefix)) {
      chosen.push_back(std::move(member));
    } else {
      others.emplace_back(member.name);
    }
  }
  if (!chosen.empty()) return chosen;
  throw InputError(fmt::format("{}: no such file or folder in the archive, which holds {}",
                               printable(path.string()), list_of(others)));
}

}  // namespace

class Input::Hashes {
 public:
  // `folder` is empty if the input is a file.
  explicit Hashes(fs::path folder) : folder_(std::move(folder)) {}
  Hashes(const Hashes&) = delete;
  Hashes& operator=(const Hashes&) = delete;
  ~Hashes() { stop_.request_stop(); }

  void add(const fs::path& file) {
    Hash& hash = hashes_[file.lexically_relative(folder_).string()];
    if (hash.valid()) return;
    if (latest_.valid()) latest_.wait();
    latest_ = hash = std::async(std::launch::async, [file, stop = stop_.get_token()] {
      return berth::sha256(*open_file(file), stop);
    });
  }

  std::string combined() const {
    if (folder_.empty() && latest_.valid()) return latest_.get();
    std::string lines;
    for (const auto& [name, hash] : hashes_) lines += fmt::format("{}  {}\n", hash.get(), name);
    return berth::sha256(*stream_of(std::move(lines)));
  }

 private:
  using Hash = std::shared_future<std::string>;

  fs::path folder_;
  std::stop_source stop_;
  std::map<std::string, Hash> hashes_;
  Hash latest_;
};

Input::Input(const fs::path& path, Hashing hashing) : name_(printable(path.string())) {
  if (path.empty())
    throw InputError("found an empty path, expected a file, a folder or an archive");
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error == std::errc::not_a_directory) {
    members_ = members_inside_archive(path, error);
  } else if (error) {
    fail_to_open(path, error);
  } else if (fs::is_directory(status)) {
    members_ = members_of_folder(path);
  } else if (fs::is_regular_file(status)) {
    members_ = members_of(path, false);
  } else {
    throw InputError(name_ + ": is a pipe or a device, expected a file, a folder or an archive");
  }
  if (members_.empty()) throw InputError(name_ + ": holds no files");
  if (members_.size() == 1 && !members_[0].problem.empty()) throw InputError(members_[0].problem);

  if (hashing == Hashing::off) return;
  hashes_ = std::make_unique<Hashes>(fs::is_directory(status) ? path : fs::path());
  if (!fs::is_directory(status)) hashes_->add(members_[0].file);
  for (Member& member : members_) {
    member.open = [hashes = hashes_.get(), file = member.file, open = std::move(member.open)] {
      StreamPtr stream = open();
      hashes->add(file);
      return stream;
    };
  }
}

Input::~Input() = default;

const Member* Input::find(std::string_view name) const {
  const Member* found = nullptr;
  for (const Member& member : members_) {
    const bool matches = member.file_name() == name ||
                         (member.stem() == name && !member.file_name().ends_with(".header"));
    if (matches && member.problem.empty()) return &member;
    if (matches && found == nullptr) found = &member;
  }
  return found;
}

std::string Input::sha256() const { return hashes_->combined(); }

}  // namespace berth
