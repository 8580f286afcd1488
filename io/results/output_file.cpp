#include "io/results/output_file.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace berth {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path, std::string shown_as)
    : shown_as_(std::move(shown_as)),
      descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::append(std::string_view bytes) {
  cached_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
  // The disk works while a large file is still being made, so that little is left for its sync.
  if (cached_ < std::size_t{2} << 20U) return;
  sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
  cached_ = 0;
}

void OutputFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::fail() const {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot write " + shown_as_);
}

}  // namespace berth
