// One view of a file, a folder or an archive: a list of members.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/member.hpp"

namespace berth {

enum class Hashing : bool { off, on };

// For use on one thread; without hashing, members of different files may be read at once. Its
// members and their streams must not outlive it.
class Input {
 public:
  // `path` may lead into an archive: "data.zip/Venus". Throws InputError if nothing is there, or
  // if all that is there is one file with a problem.
  explicit Input(const std::filesystem::path& path, Hashing hashing = Hashing::on);
  ~Input();

  const std::string& name() const { return name_; }

  // Never empty. A folder's files come in order of name, and an archive's in its own order.
  std::span<const Member> members() const { return members_; }

  // The member named `name` in any folder, or null. Compression suffixes do not count, and a name
  // without an extension matches any but ".header". Prefers a member without a problem.
  const Member* find(std::string_view name) const;

  // Of the file as it is stored; for a folder, of the lines "HASH  NAME\n" of the files opened so
  // far, in order of name. A second thread hashes each file from when it is first opened. Needs
  // hashing.
  std::string sha256() const;

 private:
  class Hashes;

  std::string name_;
  std::vector<Member> members_;
  std::unique_ptr<Hashes> hashes_;
};

}  // namespace berth
