#include "workloads/datasets/http.hpp"

#include <array>
#include <exception>
#include <memory>
#include <stdexcept>
#include <utility>

#include <curl/curl.h>
#include <fmt/core.h>

#include "base/environment.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"

#define CURL_CALL(function) BERTH_LOADED("libcurl.so.4", curl_##function)

namespace berth {
namespace {

using enum HttpOutcome::Kind;

constexpr long kMaxRedirects = 10;

constexpr long kOk = 200;
constexpr long kPartialContent = 206;
constexpr long kRequestTimeout = 408;
constexpr long kRangeNotSatisfiable = 416;
constexpr long kTooManyRequests = 429;
constexpr long kFirstServerError = 500;

bool carries_the_file(long status) { return status == kOk || status == kPartialContent; }

bool may_pass(long status) {
  return status == kRequestTimeout || status == kTooManyRequests || status >= kFirstServerError;
}

HttpOutcome::Kind kind_of(CURLcode failure) {
  switch (failure) {
    case CURLE_RANGE_ERROR:
      return cannot_resume;
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return interrupted;
    default:
      return refused;
  }
}

struct Transfer {
  std::int64_t offset;
  const HttpReceiver& receive;
  std::unique_ptr<CURL, void (*)(CURL*)> handle{CURL_CALL(easy_init)(), CURL_CALL(easy_cleanup)};
  std::exception_ptr receive_failure{};  // cannot be thrown through C

  template <class Value>
  Value get(CURLINFO info) const {
    Value value{};
    CURL_CALL(easy_getinfo)(handle.get(), info, &value);
    return value;
  }
};

std::size_t on_block(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  auto& self = *static_cast<Transfer*>(context);
  try {
    if (!carries_the_file(self.get<long>(CURLINFO_RESPONSE_CODE))) return size;
    const auto rest = self.get<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    self.receive({data, size}, rest < 0 ? std::nullopt : std::optional(self.offset + rest));
    return size;
  } catch (...) {
    self.receive_failure = std::current_exception();
    return 0;
  }
}

}  // namespace

HttpOutcome http_get(const std::string& url, std::int64_t offset, std::chrono::seconds stall_limit,
                     const HttpReceiver& receive) {
  std::array<char, CURL_ERROR_SIZE> message{};
  Transfer transfer{offset, receive};
  if (!transfer.handle) throw std::runtime_error("libcurl failed to start");
  const auto set = [&](CURLoption option, auto value) {
    const CURLcode code = CURL_CALL(easy_setopt)(transfer.handle.get(), option, value);
    if (code == CURLE_OK) return;
    throw std::runtime_error(fmt::format("libcurl refuses option {}: {}", static_cast<int>(option),
                                         CURL_CALL(easy_strerror)(code)));
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, "berth");
  set(CURLOPT_RESUME_FROM_LARGE, curl_off_t{offset});
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kMaxRedirects);
  // This binds redirects too.
#if CURL_AT_LEAST_VERSION(7, 85, 0)
  set(CURLOPT_PROTOCOLS_STR, "http,https");
#else
  set(CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
  // libcurl leaves these variables to its caller. The last wins, as with the curl program.
  for (const auto& [variable, option] : {std::pair("SSL_CERT_DIR", CURLOPT_CAPATH),
                                         {"SSL_CERT_FILE", CURLOPT_CAINFO},
                                         {"CURL_CA_BUNDLE", CURLOPT_CAINFO}}) {
    if (const auto path = environment_value(variable)) set(option, path->c_str());
  }
  set(CURLOPT_CONNECTTIMEOUT, long{stall_limit.count()});
  set(CURLOPT_LOW_SPEED_TIME, long{stall_limit.count()});
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_ERRORBUFFER, message.data());
  set(CURLOPT_WRITEFUNCTION, curl_write_callback{on_block});
  set(CURLOPT_WRITEDATA, &transfer);

  const CURLcode result = CURL_CALL(easy_perform)(transfer.handle.get());
  if (transfer.receive_failure) std::rethrow_exception(transfer.receive_failure);
  const long status = transfer.get<long>(CURLINFO_RESPONSE_CODE);
  const std::string answer = fmt::format("the server answered with status {}", status);
  if (status == kRangeNotSatisfiable && offset > 0) return {past_the_end, answer};
  if (result == CURLE_OK && carries_the_file(status)) return {complete};
  if (result == CURLE_OK || result == CURLE_HTTP_RETURNED_ERROR)
    return {may_pass(status) ? interrupted : refused, answer};
  std::string cause =
      printable(message[0] != '\0' ? message.data() : CURL_CALL(easy_strerror)(result));
  if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE)
    cause += "; $CURL_CA_BUNDLE, or else $SSL_CERT_FILE, names a file of certificates to trust";
  return {kind_of(result), std::move(cause)};
}

}  // namespace berth
