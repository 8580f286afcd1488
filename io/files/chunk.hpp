// Tests sixteen bytes of a line at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace berth {

// In the result of each test, bit i stands for byte i of the chunk.
class Chunk {
 public:
  static constexpr std::size_t kSize = 16;

  // Calls `visit(position, chunk)` for each chunk of `text`. The last one may be shorter.
  [[gnu::always_inline]] static void for_each(std::string_view text, const auto& visit) {
    std::size_t at = 0;
    for (; at + kSize <= text.size(); at += kSize) visit(at, Chunk(&text[at], 0));
    if (at == text.size()) return;
    const std::size_t spare = at + kSize - text.size();
    std::array<char, kSize> padded{};
    if (at == 0) text.copy(&padded[spare], text.size());
    visit(at, Chunk(at == 0 ? padded.data() : &text[at - spare], spare));
  }

  unsigned all() const { return 0xffffU >> spare_; }
  unsigned equal_to(char byte) const { return bits_of(bytes_ == static_cast<unsigned char>(byte)); }
  unsigned at_most(char byte) const { return bits_of(bytes_ <= static_cast<unsigned char>(byte)); }

 private:
  using Bytes [[gnu::vector_size(kSize)]] = unsigned char;

  // The first `spare` of the bytes are not part of it.
  Chunk(const char* bytes, std::size_t spare) : spare_(spare) {
    std::memcpy(&bytes_, bytes, kSize);
  }

  unsigned bits_of(auto results) const {
#ifdef __SSE2__
    const auto bits = static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(results)));
#else
    unsigned bits = 0;
    for (std::size_t at = 0; at < kSize; ++at) bits |= (results[at] & 1U) << at;
#endif
    return bits >> spare_;
  }

  Bytes bytes_{};
  std::size_t spare_;
};

}  // namespace berth
