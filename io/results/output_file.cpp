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
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::fail() const {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot write " + shown_as_);
}

void write_file(const fs::path& path, std::string shown_as, std::string_view content) {
  fs::create_directories(path.parent_path());
  OutputFile file(path, std::move(shown_as));
  file.append(content);
  file.close();
}

}  // namespace berth
