// Zip and tar archives, and zstd, xz and bzip2 data, read front to back.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>

#include "io/files/stream.hpp"

struct archive;

namespace berth {

// As a stream, it gives the content of its current file.
class Archive final : public ByteStream {
 public:
  enum class Kind : std::uint8_t { files, compressed_data };

  struct File {
    std::string path;
    std::int64_t size = 0;  // as declared; 0 if it is not
  };

  Archive(StreamPtr packed, Kind kind, std::string name);

  // Moves to the next regular file. Compressed data counts as one.
  std::optional<File> next_file();
  std::size_t files_seen() const { return files_seen_; }

  std::string_view next() override;

  // Reads what is left of the packed bytes, so that a checksum at their end is verified.
  void drain();

 private:
  [[noreturn]] void fail() const;

  StreamPtr packed_;
  std::string name_;
  std::exception_ptr read_failure_;  // cannot be thrown through C
  std::unique_ptr<archive, int (*)(archive*)> handle_;
  std::size_t files_seen_ = 0;
  bool in_file_ = false;
  std::array<char, kBlockSize> block_{};
};

// The content of zstd, xz or bzip2 data.
StreamPtr decompress(StreamPtr packed, std::string name);

}  // namespace berth
