// Peels the layers of compression and archiving off a file, by their magic bytes.
#include "io/files/member.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/files/archive.hpp"

namespace berth {
namespace {

using namespace std::string_view_literals;

constexpr int kMaxLayers = 6;
constexpr std::size_t kMaxMembers = 50'000;
constexpr std::int64_t kMiB = std::int64_t{1} << 20;
constexpr std::int64_t kMaxUnpackedSize = std::int64_t{64} << 30;
constexpr std::int64_t kMaxRatio = 500;
constexpr std::int64_t kAnyRatioUpTo = 256 * kMiB;
constexpr std::int64_t kLargeTable = 32 * kMiB;

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) {
  return last_part(path).substr(0, last_part(path).find('.'));
}

bool is_hidden(std::string_view path) {
  return last_part(path).starts_with('.') || path.find("__MACOSX/") != std::string_view::npos;
}

bool is_compressed(std::string_view start) {
  return start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\xfd\x37zXZ\0"sv) ||
         (start.starts_with("BZh") && start.find("1AY&SY") == 4);
}

bool is_archive(std::string_view start) {
  constexpr std::size_t kTarMagicAt = 257;
  const std::string_view tar_magic = start.substr(std::min(kTarMagicAt, start.size()));
  return start.starts_with("PK\3\4") || start.starts_with("PK\5\6") ||
         tar_magic.starts_with("ustar\0"sv) || tar_magic.starts_with("ustar  \0"sv);
}

constexpr std::string_view kWorkbook =
    "is an Excel or other office workbook; save its sheet as CSV";
constexpr std::string_view kBinary =
    "is a binary file, expected text or a gzip, zip, tar, zstd, xz or bzip2 archive";

// Why a file that begins with these bytes is not text, or nothing.
std::string_view foreign_kind(std::string_view start) {
  if (start.starts_with("\xd0\xcf\x11\xe0")) return kWorkbook;
  if (start.starts_with("PAR1\x15")) return "is a Parquet file; export it as CSV";
  return start.starts_with("%PDF-") ? kBinary : "";
}

bool is_binary(std::string_view start) {
  const auto is_control = [](unsigned char byte) { return byte < '\t'; };
  constexpr std::ptrdiff_t kStrayControls = 4;  // free text in a log may hold a few
  return std::ranges::count_if(start, is_control) >
         std::min(kStrayControls, std::ssize(start) / 100);
}

class LimitedStream final : public ByteStream {
 public:
  LimitedStream(StreamPtr bytes, std::int64_t limit, std::string name)
      : bytes_(std::move(bytes)), limit_(limit), name_(std::move(name)) {}

  static void check(std::int64_t size, std::int64_t limit, std::string_view name) {
    if (size <= limit) return;
    throw InputError(fmt::format(
        "{}: unpacks to more than the limit of {} MiB ({} times the stored size, at least {} MiB "
        "and at most {} GiB); unpack it first if it is a real trace",
        name, limit / kMiB, kMaxRatio, kAnyRatioUpTo / kMiB, kMaxUnpackedSize >> 30));
  }

  std::string_view next() override {
    const std::string_view block = bytes_->next();
    size_ += std::ssize(block);
    check(size_, limit_, name_);
    return block;
  }

 private:
  StreamPtr bytes_;
  std::int64_t limit_;
  std::string name_;
  std::int64_t size_ = 0;
};

// Keeps an archive's place between streams, so that reading its files in order unpacks it once.
struct Bookmark {
  StreamOpener open;
  std::string name;
  std::unique_ptr<Archive> idle{};
};

class ArchivedFile final : public ByteStream {
 public:
  // `number` counts from 1.
  ArchivedFile(std::shared_ptr<Bookmark> bookmark, std::size_t number, bool is_last)
      : bookmark_(std::move(bookmark)), archive_(std::move(bookmark_->idle)), is_last_(is_last) {
    if (!archive_ || archive_->files_seen() >= number) {
      archive_ =
          std::make_unique<Archive>(bookmark_->open(), Archive::Kind::files, bookmark_->name);
    }
    while (archive_->files_seen() < number) {
      if (!archive_->next_file()) throw InputError(bookmark_->name + ": changed while it was read");
    }
  }
  ~ArchivedFile() override {
    if (!is_last_) bookmark_->idle = std::move(archive_);
  }

  std::string_view next() override {
    const std::string_view block = archive_->next();
    if (block.empty() && is_last_) archive_->drain();
    return block;
  }

 private:
  std::shared_ptr<Bookmark> bookmark_;
  std::unique_ptr<Archive> archive_;
  bool is_last_;
};

class BorrowedStream final : public ByteStream {
 public:
  explicit BorrowedStream(ByteStream& lender) : lender_(&lender) {}
  std::string_view next() override { return lender_->next(); }

 private:
  ByteStream* lender_;
};

// Bytes that have yet to be identified.
struct Layer {
  std::string name;
  StreamOpener open;
  std::int64_t size = 0;
  int depth = 0;
  bool has_siblings = false;
};

class Explorer {
 public:
  Explorer(std::filesystem::path file, std::int64_t stored_size)
      : file_(std::move(file)),
        limit_(std::clamp(std::min(stored_size, kMaxUnpackedSize) * kMaxRatio, kAnyRatioUpTo,
                          kMaxUnpackedSize)) {}

  // `bytes` is an open stream of the layer: opening it again could mean unpacking all before it.
  void explore(Layer layer, StreamPtr bytes) {
    if (layer.depth > kMaxLayers) {
      throw InputError(fmt::format("{}: is nested past the limit of {} layers of packing",
                                   layer.name, kMaxLayers));
    }
    const std::string start = read_at_least(*bytes, kHeadSize);
    bytes = stream_of(start, std::move(bytes));
    if (start.starts_with("\x1f\x8b")) {
      unpack(std::move(layer), std::move(bytes), gunzip);
    } else if (is_compressed(start)) {
      unpack(std::move(layer), std::move(bytes), decompress);
    } else if (is_archive(start)) {
      list(layer, std::move(bytes));
    } else if (const std::string_view kind = foreign_kind(start); !kind.empty()) {
      refuse(layer, kind);
    } else {
      add_text(layer, std::move(bytes), start);
    }
  }

  void add_problem(const std::string& problem, std::string name, bool damaged) {
    members.push_back({.name = std::move(name),
                       .file = file_,
                       .problem = problem,
                       .damaged = damaged,
                       .open = [problem]() -> StreamPtr { throw InputError(problem); }});
  }

  std::vector<Member> members;

 private:
  void refuse(const Layer& layer, std::string_view why, bool damaged = false) {
    add_problem(fmt::format("{}: {}", layer.name, why), layer.name, damaged);
  }

  void unpack(Layer layer, StreamPtr bytes, StreamPtr (*method)(StreamPtr, std::string)) {
    const auto unpacked = [method, limit = limit_,
                           name = layer.name](StreamPtr packed) -> StreamPtr {
      return std::make_unique<LimitedStream>(method(std::move(packed), name), limit, name);
    };
    layer.open = [unpacked, open = layer.open] { return unpacked(open()); };
    layer.size = 0;
    ++layer.depth;
    explore(std::move(layer), unpacked(std::move(bytes)));
  }

  void list(const Layer& layer, StreamPtr bytes) {
    const std::size_t members_before = members.size();
    const auto bookmark = std::make_shared<Bookmark>(Bookmark{layer.open, layer.name});
    Archive archive(std::move(bytes), Archive::Kind::files, layer.name);
    while (const auto file = archive.next_file()) {
      check_member_count(std::max(members.size(), archive.files_seen()), layer.name);
      if (file->path == "[Content_Types].xml" || file->path == "META-INF/manifest.xml") {
        members.resize(members_before);
        return refuse(layer, kWorkbook);
      }
      if (is_hidden(file->path)) continue;
      const std::string name = fmt::format(
          "{}/{}", layer.name, printable(file->path.substr(file->path.starts_with("./") ? 2 : 0)));
      LimitedStream::check(file->size, limit_, name);
      // Looking past a file means unpacking it, and a folder may hold gigabytes of tables, each
      // in an archive of its own name, that the reader has no use for.
      const bool is_last =
          layer.has_siblings && file->size > kLargeTable && stem_of(name) == stem_of(layer.name);
      const auto open = [bookmark, number = archive.files_seen(), is_last, name, limit = limit_] {
        return std::make_unique<LimitedStream>(
            std::make_unique<ArchivedFile>(bookmark, number, is_last), limit, name);
      };
      explore({name, open, file->size, layer.depth + 1, true},
              std::make_unique<BorrowedStream>(archive));
      if (is_last) return;
    }
    archive.drain();
  }

  void add_text(const Layer& layer, StreamPtr bytes, std::string_view start) {
    std::string head;
    try {
      head = head_of(std::move(bytes), layer.name);
    } catch (const UnknownEncoding& unknown) {
      // The other files of its archive can still be read.
      if (is_binary(start)) return refuse(layer, kBinary);
      return add_problem(unknown.what(), layer.name, false);
    }
    if (is_binary(head)) {
      refuse(layer, kBinary);
    } else if (head.size() < kHeadSize && trimmed(head).empty()) {
      refuse(layer, "is empty");
    } else if (head.starts_with("version ") && head.find("\noid sha256:") != std::string::npos) {
      refuse(layer, "is a Git LFS pointer, not the data; run 'git lfs pull' in its repository",
             true);
    } else {
      members.push_back({.name = layer.name,
                         .file = file_,
                         .size = layer.size,
                         .head = std::move(head),
                         .open = [layer] { return as_text(layer.open(), layer.name); }});
    }
  }

  static std::string head_of(StreamPtr bytes, const std::string& name) {
    std::string text = read_at_least(*as_text(std::move(bytes), name), kHeadSize);
    if (text.size() < kHeadSize) return text;
    const std::size_t line_end = text.rfind('\n', kHeadSize - 1);
    return text.substr(
        0, line_end == std::string::npos || line_end < kHeadSize / 2 ? kHeadSize : line_end + 1);
  }

  std::filesystem::path file_;
  std::int64_t limit_;
};

}  // namespace

std::string_view Member::file_name() const {
  std::string_view result = last_part(name);
  for (const std::string_view suffix : {".gz", ".zst", ".xz", ".bz2"}) {
    if (result.ends_with(suffix)) result.remove_suffix(suffix.size());
  }
  return result;
}

std::string_view Member::stem() const { return stem_of(name); }

std::vector<Member> members_of(const std::filesystem::path& file, bool in_folder) {
  const std::string name = printable(file.string());
  std::error_code unreadable;  // opening it will say why
  const std::uintmax_t stored_size = std::filesystem::file_size(file, unreadable);
  const std::int64_t size = unreadable ? 0 : static_cast<std::int64_t>(stored_size);
  Explorer explorer(file, size);
  try {
    explorer.explore({name, [file] { return open_file(file); }, size, 0, in_folder},
                     open_file(file));
  } catch (const InputError& error) {
    explorer.members.clear();
    explorer.add_problem(error.what(), name, true);
  }
  return std::move(explorer.members);
}

void check_member_count(std::size_t count, std::string_view input_name) {
  if (count <= kMaxMembers) return;
  throw InputError(
      fmt::format("{}: holds more than the limit of {} files", input_name, kMaxMembers));
}

}  // namespace berth
