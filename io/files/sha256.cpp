#include "io/files/sha256.hpp"

#include <array>

#include <fmt/core.h>
// The EVP interface that replaces these functions takes milliseconds to set up its providers.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "base/shared_library.hpp"

#define CRYPTO(function) BERTH_LOADED("libcrypto.so.3", function)

namespace berth {

std::string sha256(ByteStream& bytes, const std::stop_token& stop) {
  SHA256_CTX context;
  CRYPTO(SHA256_Init)(&context);
  for (std::string_view block = bytes.next(); !block.empty(); block = bytes.next()) {
    if (stop.stop_requested()) return {};
    CRYPTO(SHA256_Update)(&context, block.data(), block.size());
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  CRYPTO(SHA256_Final)(digest.data(), &context);
  std::string hex;
  for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

}  // namespace berth
