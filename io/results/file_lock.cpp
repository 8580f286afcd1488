#include "io/results/file_lock.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.hpp"

namespace berth {

FileLock::FileLock(std::filesystem::path file, Mode mode,
                   const std::function<void()>& before_waiting)
    : file_(std::move(file)), mode_(mode) {
  while (!take(before_waiting)) close(descriptor_);
}

FileLock::~FileLock() {
  if (mode_ == Mode::transient) unlink(file_.c_str());
  close(descriptor_);
}

bool FileLock::take(const std::function<void()>& before_waiting) {
  descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (const int error = errno; descriptor_ < 0) {
    throw std::system_error(error, std::generic_category(),
                            "cannot write " + printable(file_.string()));
  }
  const int operation = mode_ == Mode::shared ? LOCK_SH : LOCK_EX;
  if (flock(descriptor_, operation | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return true;
    if (before_waiting) before_waiting();
    while (flock(descriptor_, operation) != 0 && errno == EINTR) continue;
  }
  struct stat held{};
  struct stat named{};
  return fstat(descriptor_, &held) != 0 ||
         (stat(file_.c_str(), &named) == 0 && named.st_ino == held.st_ino);
}

}  // namespace berth
