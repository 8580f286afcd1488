#include "tests/io/archives.hpp"

#include <memory>
#include <stdexcept>

#include <archive.h>
#include <archive_entry.h>

namespace berth::testing {
namespace {

std::string packed(const char* format, const char* filter, const NamedFiles& files) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status < 0) throw std::runtime_error(archive_error_string(writer.get()));
  };
  check(archive_write_set_format_by_name(writer.get(), format));
  if (filter != nullptr) check(archive_write_add_filter_by_name(writer.get(), filter));
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  const auto append = [](archive*, void* target, const void* data, std::size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [name, content] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_entry_set_size(entry.get(), std::ssize(content));
    check(archive_write_header(writer.get(), entry.get()));
    check(archive_write_data(writer.get(), content.data(), content.size()));
  }
  check(archive_write_close(writer.get()));
  return bytes;
}

}  // namespace

std::string archived(const char* format, const NamedFiles& files) {
  return packed(format, nullptr, files);
}

std::string compressed(const char* filter, const std::string& content) {
  return packed("raw", filter, {{"data", content}});
}

}  // namespace berth::testing
