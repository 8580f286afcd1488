#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/stream.hpp"

namespace berth {

inline constexpr std::size_t kHeadSize = std::size_t{32} << 10;

// One file of an input, wherever it lies and however it is packed.
struct Member {
  std::string name{};            // for messages, such as "traces/data.zip/Venus/log.csv"
  std::filesystem::path file{};  // the file on disk that holds it
  std::int64_t size = 0;         // unpacked, or 0 if that is not known beforehand

  // The first lines, as text: about kHeadSize bytes. Empty if there is a problem.
  std::string head{};

  // If it cannot be read as text, the whole message that says why.
  std::string problem{};
  bool damaged = false;  // the problem is worse than being empty or of another kind

  // The content as UTF-8 with LF line ends. Throws the problem, if any, as an InputError.
  StreamOpener open{};

  // "log.csv" for "a/log.csv.gz"
  std::string_view file_name() const;
  // "log" for "a/log.csv.gz"
  std::string_view stem() const;
};

// What a file on disk holds: itself, or the files of the archive that it is.
std::vector<Member> members_of(const std::filesystem::path& file, bool in_folder);

// Throws InputError if an input of `count` members has too many.
void check_member_count(std::size_t count, std::string_view input_name);

}  // namespace berth
