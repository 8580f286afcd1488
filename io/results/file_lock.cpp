#include "io/results/file_lock.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/text.hpp"

namespace berth {

FileLock::FileLock(const std::filesystem::path& file, Mode mode,
                   const std::function<void()>& before_waiting)
    : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (const int error = errno; descriptor_ < 0) {
    throw std::system_error(error, std::generic_category(),
                            "cannot write " + printable(file.string()));
  }
  const int operation = mode == Mode::shared ? LOCK_SH : LOCK_EX;
  if (flock(descriptor_, operation | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  if (before_waiting) before_waiting();
  while (flock(descriptor_, operation) != 0 && errno == EINTR) continue;
}

FileLock::~FileLock() { close(descriptor_); }

bool FileLock::is_held(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool held = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return held;
}

}  // namespace berth
