#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

namespace berth {

// A lock between processes, which ends with this object or with its process. On a file system that
// has no locks, it holds nothing.
class FileLock {
 public:
  enum class Mode : std::uint8_t {
    shared,
    exclusive,
    transient,  // exclusive, and the file goes with the lock
  };

  // Makes the file if need be, and calls `before_waiting` if another process is in the way. Throws
  // std::system_error.
  FileLock(std::filesystem::path file, Mode mode, const std::function<void()>& before_waiting = {});
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  // False if the file was removed by the process that had the lock.
  bool take(const std::function<void()>& before_waiting);

  std::filesystem::path file_;
  Mode mode_;
  int descriptor_ = -1;
};

}  // namespace berth
