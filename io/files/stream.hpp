// Bytes that arrive a block at a time.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace berth {

inline constexpr std::size_t kBlockSize = std::size_t{64} << 10;

class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  // The next block, valid until the next call; empty from the end on. Throws InputError.
  virtual std::string_view next() = 0;
};

using StreamPtr = std::unique_ptr<ByteStream>;

// Gives the same bytes from their beginning each time that it is called.
using StreamOpener = std::function<StreamPtr()>;

StreamPtr open_file(const std::filesystem::path& path);

// `first`, and then `rest` if there is one.
StreamPtr stream_of(std::string first, StreamPtr rest = nullptr);

// Whole blocks, until they hold `size` bytes or the stream ends.
std::string read_at_least(ByteStream& stream, std::size_t size);

// In all that follow, `name` is for messages.
StreamPtr gunzip(StreamPtr packed, std::string name);

// Bytes that are whole, but in no encoding that berth reads.
class UnknownEncoding : public InputError {
 public:
  using InputError::InputError;
};

// Valid UTF-8 with LF line ends, plain spaces and no byte-order marks, from UTF-8, UTF-16, UTF-32
// or Windows-1252 with any line ends.
StreamPtr as_text(StreamPtr bytes, std::string name);

}  // namespace berth
