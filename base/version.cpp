#include "base/version.hpp"

#include <cstring>
#include <span>

#include <fmt/core.h>
#include <link.h>

namespace berth {
namespace {

// The GNU build id among the notes of one segment, or nothing.
std::string id_in(std::string_view notes, std::size_t alignment) {
  const auto aligned = [&](std::size_t size) { return (size + alignment - 1) & ~(alignment - 1); };
  ElfW(Nhdr) note{};
  while (notes.size() >= sizeof note) {
    std::memcpy(&note, notes.data(), sizeof note);
    const std::size_t start = aligned(sizeof note + note.n_namesz);
    const std::size_t end = aligned(start + note.n_descsz);
    if (end > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with("GNU")) {
      std::string hex;
      for (const unsigned char byte : notes.substr(start, note.n_descsz))
        hex += fmt::format("{:02x}", byte);
      return hex;
    }
    notes.remove_prefix(end);
  }
  return {};
}

int read_program_id(dl_phdr_info* program, std::size_t /*size*/, void* result) {
  for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* notes = reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
    *static_cast<std::string*>(result) +=
        id_in({notes, segment.p_memsz}, segment.p_align == 8 ? 8 : 4);
  }
  return 1;  // the program comes first, and its libraries are not wanted
}

}  // namespace

std::string_view version() { return BERTH_VERSION; }

const std::string& build_id() {
  static const std::string id = [] {
    std::string noted;
    dl_iterate_phdr(read_program_id, &noted);
    return noted;
  }();
  return id;
}

}  // namespace berth
