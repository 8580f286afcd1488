// One HTTP request, through libcurl.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace berth {

struct HttpOutcome {
  enum class Kind : std::uint8_t {
    complete,
    past_the_end,   // the file has no bytes from the offset on
    cannot_resume,  // the server does not send from the offset
    interrupted,    // worth another try
    refused,
  };

  Kind kind;
  std::string cause{};
};

// Gets each block of the file, and the size of the whole file if the server has said it.
using HttpReceiver = std::function<void(std::string_view, std::optional<std::int64_t>)>;

// Asks for the bytes from `offset` on. Follows redirects, to http and https only. Passes on what
// `receive` throws.
HttpOutcome http_get(const std::string& url, std::int64_t offset, std::chrono::seconds stall_limit,
                     const HttpReceiver& receive);

}  // namespace berth
