#include "workloads/datasets/growing_file.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/text.hpp"

namespace berth {

GrowingFile::GrowingFile(std::filesystem::path path)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail();
  size_ = lseek(descriptor_, 0, SEEK_END);
}

GrowingFile::~GrowingFile() { close(descriptor_); }

void GrowingFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail();
    size_ += written;
    bytes.remove_prefix(written);
  }
}

void GrowingFile::clear() {
  if (ftruncate(descriptor_, 0) != 0) fail();
  size_ = 0;
}

void GrowingFile::publish_as(const std::filesystem::path& name) {
  if (fsync(descriptor_) != 0 || std::rename(path_.c_str(), name.c_str()) != 0) fail();
  path_ = name;
}

// Some cluster file systems have no locks, and that should not stop a download.
bool GrowingFile::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void GrowingFile::fail() const {
  const int reason = errno;
  throw std::system_error(reason, std::generic_category(),
                          printable(path_.string()) + ": cannot be written");
}

}  // namespace berth
