#include "io/files/stream.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace berth {
namespace {

class FileStream final : public ByteStream {
 public:
  explicit FileStream(std::filesystem::path path)
      : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rbe")) {
    if (file_ == nullptr) fail();
  }
  ~FileStream() override { std::fclose(file_); }

  std::string_view next() override {
    const std::size_t size = std::fread(block_.data(), 1, block_.size(), file_);
    if (std::ferror(file_) != 0) fail();
    return {block_.data(), size};
  }

 private:
  [[noreturn]] void fail() const {
    const std::string reason = std::generic_category().message(errno);
    throw InputError(fmt::format("{}: cannot be read: {}", printable(path_.string()), reason));
  }

  std::filesystem::path path_;
  std::FILE* file_;
  std::array<char, kBlockSize> block_{};
};

class PrefixedStream final : public ByteStream {
 public:
  PrefixedStream(std::string first, StreamPtr rest)
      : first_(std::move(first)), rest_(std::move(rest)) {}

  std::string_view next() override {
    if (!std::exchange(started_, true) && !first_.empty()) return first_;
    return rest_ ? rest_->next() : std::string_view();
  }

 private:
  std::string first_;
  StreamPtr rest_;
  bool started_ = false;
};

}  // namespace

StreamPtr open_file(const std::filesystem::path& path) {
  return std::make_unique<FileStream>(path);
}

StreamPtr stream_of(std::string first, StreamPtr rest) {
  return std::make_unique<PrefixedStream>(std::move(first), std::move(rest));
}

std::string read_at_least(ByteStream& stream, std::size_t size) {
  std::string bytes;
  while (bytes.size() < size) {
    const std::string_view block = stream.next();
    if (block.empty()) break;
    bytes += block;
  }
  return bytes;
}

}  // namespace berth
