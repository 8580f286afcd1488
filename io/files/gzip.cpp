// Through zlib, because libarchive's gzip filter does not verify the checksum.
#include <array>
#include <new>
#include <utility>

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/error.hpp"
#include "io/files/stream.hpp"

namespace berth {
namespace {

class GzipStream final : public ByteStream {
 public:
  GzipStream(StreamPtr packed, std::string name)
      : packed_(std::move(packed)), name_(std::move(name)) {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&zlib_, kGzipWrapper + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&zlib_); }

  std::string_view next() override {
    zlib_.next_out = reinterpret_cast<Bytef*>(block_.data());
    zlib_.avail_out = kBlockSize;
    while (zlib_.avail_out > 0 && refill()) {
      if (between_members_ && *zlib_.next_in == 0) {  // padding
        ++zlib_.next_in;
        --zlib_.avail_in;
        continue;
      }
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      between_members_ = status == Z_STREAM_END;
      if (between_members_) {
        inflateReset(&zlib_);
      } else if (status != Z_OK) {
        fail(zlib_.msg != nullptr ? zlib_.msg : zError(status));
      }
    }
    return {block_.data(), kBlockSize - zlib_.avail_out};
  }

 private:
  bool refill() {
    if (zlib_.avail_in > 0) return true;
    const std::string_view block = packed_->next();
    if (block.empty() && !between_members_) fail("it ends too early");
    zlib_.next_in = reinterpret_cast<const Bytef*>(block.data());
    zlib_.avail_in = static_cast<uInt>(block.size());
    return !block.empty();
  }

  [[noreturn]] void fail(std::string_view reason) const {
    throw InputError(fmt::format("{}: the gzip data is truncated or corrupt: {}", name_, reason));
  }

  StreamPtr packed_;
  std::string name_;
  z_stream zlib_{};
  bool between_members_ = false;
  std::array<char, kBlockSize> block_{};
};

}  // namespace

StreamPtr gunzip(StreamPtr packed, std::string name) {
  return std::make_unique<GzipStream>(std::move(packed), std::move(name));
}

}  // namespace berth
