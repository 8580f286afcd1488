#include "workloads/datasets/http.hpp"

#include <array>
#include <exception>
#include <memory>
#include <stdexcept>

#include <curl/curl.h>
#include <fmt/core.h>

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

class Transfer {
 public:
  explicit Transfer(const HttpRequest& request)
      : request_(&request), handle_(CURL_CALL(easy_init)(), CURL_CALL(easy_cleanup)) {
    if (!handle_) throw std::runtime_error("libcurl failed to start");
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_USERAGENT, "berth");
    set(CURLOPT_RESUME_FROM_LARGE, curl_off_t{request.offset});
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, kMaxRedirects);
    // This binds redirects too.
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    set(CURLOPT_PROTOCOLS_STR, "http,https");
#else
    set(CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
    set(CURLOPT_CONNECTTIMEOUT, long{request.stall_limit.count()});
    set(CURLOPT_LOW_SPEED_TIME, long{request.stall_limit.count()});
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_ERRORBUFFER, message_.data());
    set(CURLOPT_WRITEFUNCTION, curl_write_callback{on_block});
    set(CURLOPT_WRITEDATA, this);
  }

  HttpOutcome perform() {
    const CURLcode result = CURL_CALL(easy_perform)(handle_.get());
    if (receive_failure_) std::rethrow_exception(receive_failure_);
    const long status = get<long>(CURLINFO_RESPONSE_CODE);
    const std::string answer = fmt::format("the server answered with status {}", status);
    if (status == kRangeNotSatisfiable && request_->offset > 0) return {past_the_end, answer};
    if (result == CURLE_OK && carries_the_file(status)) return {complete};
    if (result == CURLE_OK || result == CURLE_HTTP_RETURNED_ERROR) {
      return {may_pass(status) ? interrupted : refused, answer};
    }
    return {kind_of(result),
            printable(message_[0] != '\0' ? message_.data() : CURL_CALL(easy_strerror)(result))};
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    const CURLcode result = CURL_CALL(easy_setopt)(handle_.get(), option, value);
    if (result == CURLE_OK) return;
    throw std::runtime_error(fmt::format("libcurl refuses option {}: {}", static_cast<int>(option),
                                         CURL_CALL(easy_strerror)(result)));
  }

  template <class Value>
  Value get(CURLINFO info) const {
    Value value{};
    CURL_CALL(easy_getinfo)(handle_.get(), info, &value);
    return value;
  }

  static std::size_t on_block(char* data, std::size_t /*one*/, std::size_t size, void* context) {
    auto& self = *static_cast<Transfer*>(context);
    try {
      if (!carries_the_file(self.get<long>(CURLINFO_RESPONSE_CODE))) return size;
      const auto rest = self.get<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
      self.request_->receive({data, size},
                             rest < 0 ? std::nullopt : std::optional(self.request_->offset + rest));
      return size;
    } catch (...) {
      self.receive_failure_ = std::current_exception();
      return 0;
    }
  }

  const HttpRequest* request_;
  std::array<char, CURL_ERROR_SIZE> message_{};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_;
  std::exception_ptr receive_failure_;  // cannot be thrown through C
};

}  // namespace

HttpOutcome http_get(const HttpRequest& request) { return Transfer(request).perform(); }

}  // namespace berth
