#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.hpp"

// A blocking HTTP client. Requests share nothing, so any thread may send one.
namespace http {

struct Header {
  std::string name;
  std::string value;
};

struct Tls {
  bool insecure = false;
  std::string ca_file;
  std::string ca_path;
  std::string cert_file;
  std::string key_file;
  std::string server_name;  // Asked for and verified in place of the URL's host.
};

struct Response {
  int status = 0;
  std::vector<Header> headers;
  std::string body;

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
  // The first header of that name, in either case, or "".
  [[nodiscard]] std::string header(std::string_view name) const;
};

struct Progress {
  std::int64_t received = 0;
  std::optional<std::int64_t> total;
};

struct Request {
  std::string method = "GET";
  std::string url;
  // If set, the URL's host is only a name, and of the limits on time only `timeout` applies.
  std::string unix_socket;
  std::vector<Header> headers;
  std::string body;
  std::string upload_file;  // Streamed in place of `body`.

  // Zero is no limit. `stall_timeout` is the longest time in which nothing may arrive.
  std::chrono::milliseconds timeout{0};
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(30);
  std::chrono::seconds stall_timeout{0};

  // Up to ten. Another server gets neither the headers nor the URL's credentials.
  bool follow_redirects = false;
  bool use_proxy = false;  // The environment's, and never for loopback.
  Tls tls;
  std::size_t max_body_bytes = std::size_t{64} << 20;  // More is an Error, except for `on_data`.

  // Gets the body as it arrives, in place of Response::body, after the status and headers.
  // Returning false ends the transfer, and is no error. What a callback throws, `send` throws.
  std::function<bool(const Response& head, std::string_view data)> on_data;
  std::function<void(const Progress&)> on_progress;  // Not called for a unix socket.

  int cancel_fd = -1;  // The transfer ends as soon as this is readable. It is never read.
};

// The exchange failed. A response with a bad status is no Error.
class Error : public std::runtime_error {
 public:
  enum class Kind { connect, timeout, other };

  Error(Kind kind, const std::string& call, const std::string& cause)
      : std::runtime_error(call + ": " + cause), kind_(kind), cause_start_(call.size() + 2) {}
  [[nodiscard]] Kind kind() const { return kind_; }
  // The message without the request's name.
  [[nodiscard]] std::string_view cause() const { return what() + cause_start_; }

 private:
  Kind kind_;
  std::size_t cause_start_;
};

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the request was cancelled") {}
};

[[nodiscard]] Response send(const Request& request);

struct Upgrade {
  Response response;  // It has a body only if it is a refusal.
  os::Fd socket;      // Blocking. Empty for a refusal.
};

// Sends the request, with the Connection and Upgrade headers that it has, and on status 101 or
// 200 hands over the connection just past the response's head. Not for https.
[[nodiscard]] Upgrade upgrade(const Request& request);

// Percent-encodes text for one path segment or one query value.
[[nodiscard]] std::string escape(std::string_view text);

// Undoes percent-encoding.
[[nodiscard]] std::string unescape(std::string_view text);

// The URL as a message may show it: without its credentials, query and fragment.
[[nodiscard]] std::string without_secrets(std::string_view url);

}  // namespace http
