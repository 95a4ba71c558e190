#include <fmt/core.h>

#include <algorithm>

#include "http/exchange.hpp"
#include "http/plain.hpp"
#include "http/transfer.hpp"
#include "http/url.hpp"

namespace http {
namespace {

constexpr int max_redirects = 10;

// Loading libcurl takes longer than all of a container's short calls together.
Response send_once(const Request& request) {
  refuse_line_breaks(request);
  return request.unix_socket.empty() ? Transfer(request).exchange()
                                     : PlainTransfer(request).exchange();
}

// libcurl would pass any header but Authorization and Cookie on to another server, and would
// repeat a method that was set by name, without its body.
Request redirected(Request request, const Response& redirect) {
  const Url from = split_url(request.url);
  Url to = resolve(from, redirect.header("Location"));
  if (!is_same_server(from, to)) {
    request.headers.clear();
    request.tls.server_name.clear();
  } else if (to.credentials.empty()) {
    to.credentials = from.credentials;
  }
  request.url = to.text();

  const bool keeps_method = redirect.status == 307 || redirect.status == 308;
  if (!keeps_method && request.method != "HEAD") {
    request.method = "GET";
    request.body.clear();
    request.upload_file.clear();
  }
  return request;
}

}  // namespace

Response send(const Request& request) {
  using std::chrono::milliseconds;
  const auto began = std::chrono::steady_clock::now();
  Response response = send_once(request);
  std::optional<Request> latest;
  for (int count = 0; is_followed(request, response); ++count) {
    if (count == max_redirects) {
      fail(request, Error::Kind::other, fmt::format("more than {} redirects", max_redirects));
    }
    latest = redirected(latest.value_or(request), response);
    if (request.timeout.count() > 0) {
      const auto left = request.timeout - (std::chrono::steady_clock::now() - began);
      latest->timeout = std::max(std::chrono::ceil<milliseconds>(left), milliseconds(1));
    }
    response = send_once(*latest);
  }
  return response;
}

Upgrade upgrade(const Request& request) {
  refuse_line_breaks(request);
  return PlainTransfer(request).upgrade();
}

}  // namespace http
