#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace berth {

// A file that is written at its end, and made if need be. Throws std::runtime_error with the path
// and the system's reason, such as a full disk.
class GrowingFile {
 public:
  explicit GrowingFile(std::filesystem::path path);
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  ~GrowingFile();

  const std::filesystem::path& path() const { return path_; }
  std::int64_t size() const { return size_; }

  void append(std::string_view bytes);
  void clear();

  // Gives it its final name, once its content is safely on the disk.
  void publish_as(const std::filesystem::path& name);

  // False if another holds the lock. It lasts until this object or the process goes.
  bool try_lock() const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
  std::int64_t size_ = 0;
};

}  // namespace berth
