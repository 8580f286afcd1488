#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace berth {

// A file being written. Throws std::system_error, naming the file, if that fails.
class OutputFile {
 public:
  // `shown_as` is its name in messages.
  OutputFile(const std::filesystem::path& path, std::string shown_as);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void append(std::string_view bytes);
  void close();

 private:
  [[noreturn]] void fail() const;

  std::string shown_as_;
  int descriptor_;
  std::size_t cached_ = 0;  // bytes that the disk has not been asked to write
};

}  // namespace berth
