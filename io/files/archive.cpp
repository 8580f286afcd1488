#include "io/files/archive.hpp"

#include <clocale>
#include <new>
#include <utility>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"

#define ARCHIVE(function) BERTH_LOADED("libarchive.so.13", archive_##function)

namespace berth {
namespace {

// libarchive gives names in the locale's character set, and none at all if they do not fit it.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

}  // namespace

Archive::Archive(StreamPtr packed, Kind kind, std::string name)
    : packed_(std::move(packed)),
      name_(std::move(name)),
      handle_(ARCHIVE(read_new)(), ARCHIVE(read_free)) {
  if (!handle_) throw std::bad_alloc();
  if (kind == Kind::files) {
    ARCHIVE(read_support_format_tar)(handle_.get());
    ARCHIVE(read_support_format_zip_streamable)(handle_.get());
  } else {
    ARCHIVE(read_support_filter_zstd)(handle_.get());
    ARCHIVE(read_support_filter_xz)(handle_.get());
    ARCHIVE(read_support_filter_bzip2)(handle_.get());
    ARCHIVE(read_support_format_raw)(handle_.get());
    ARCHIVE(read_support_format_empty)(handle_.get());
  }
  const auto read = [](archive*, void* context, const void** data) -> la_ssize_t {
    auto& self = *static_cast<Archive*>(context);
    try {
      const std::string_view block = self.packed_->next();
      *data = block.data();
      return static_cast<la_ssize_t>(block.size());
    } catch (...) {
      self.read_failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (ARCHIVE(read_open)(handle_.get(), this, nullptr, read, nullptr) != ARCHIVE_OK) fail();
}

std::optional<Archive::File> Archive::next_file() {
  const Utf8Locale while_reading_names;
  archive_entry* entry = nullptr;
  do {
    const int status = ARCHIVE(read_next_header)(handle_.get(), &entry);
    // A warning means only that the file's name or another attribute could not be converted.
    in_file_ = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    if (read_failure_ || (!in_file_ && status != ARCHIVE_EOF)) fail();
    if (!in_file_) return std::nullopt;
  } while (ARCHIVE(entry_filetype)(entry) != AE_IFREG);
  ++files_seen_;
  const char* path = ARCHIVE(entry_pathname)(entry);
  return File{.path = path != nullptr ? path : fmt::format("file-{}", files_seen_),
              .size = ARCHIVE(entry_size)(entry)};
}

std::string_view Archive::next() {
  if (!in_file_) return {};
  const la_ssize_t size = ARCHIVE(read_data)(handle_.get(), block_.data(), block_.size());
  if (size < 0 || read_failure_) fail();
  in_file_ = size > 0;
  return {block_.data(), static_cast<std::size_t>(size)};
}

void Archive::drain() {
  in_file_ = false;
  while (!packed_->next().empty()) {
  }
}

void Archive::fail() const {
  if (read_failure_) std::rethrow_exception(read_failure_);
  const char* reason = ARCHIVE(error_string)(handle_.get());
  throw InputError(
      fmt::format("{}: the archive is truncated or corrupt: {}", name_,
                  printable(trimmed(reason != nullptr ? reason : "it ends too early"))));
}

StreamPtr decompress(StreamPtr packed, std::string name) {
  auto data =
      std::make_unique<Archive>(std::move(packed), Archive::Kind::compressed_data, std::move(name));
  data->next_file();
  return data;
}

}  // namespace berth
