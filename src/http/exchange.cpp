#include "http/exchange.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "http/url.hpp"
#include "jobspec/support/text.hpp"

namespace http {

void fail(const Request& request, Error::Kind kind, std::string_view cause) {
  const std::string via = request.unix_socket.empty() ? "" : " on " + request.unix_socket;
  const std::string call =
      fmt::format("{} {}{}", request.method, without_secrets(request.url), via);
  throw Error(kind, jobspec::printable(call), jobspec::printable(cause));
}

void read_head_line(std::string_view line, Response& response) {
  if (line.starts_with("HTTP/")) {
    const auto status = jobspec::parse_integer(line.substr(line.find(' ') + 1, 3));
    response = {.status = static_cast<int>(status.value_or(0))};
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    response.headers.push_back(
        {std::string(line.substr(0, colon)), std::string(jobspec::trim(line.substr(colon + 1)))});
  }
}

std::string Response::header(std::string_view name) const {
  const Header* found = find_header(headers, name);
  return found == nullptr ? "" : found->value;
}

bool is_followed(const Request& request, const Response& head) {
  constexpr int redirects[] = {301, 302, 303, 307, 308};
  return request.follow_redirects && std::ranges::count(redirects, head.status) > 0 &&
         !head.header("Location").empty();
}

bool take_body(const Request& request, Response& response, std::string_view data) {
  if (is_followed(request, response)) return false;
  if (request.on_data) return request.on_data(response, data);
  if (response.body.size() + data.size() > request.max_body_bytes) {
    fail(request, Error::Kind::other,
         fmt::format("the response is longer than {} bytes", request.max_body_bytes));
  }
  response.body += data;
  return true;
}

void refuse_line_breaks(const Request& request) {
  const auto check = [&](std::string_view text, std::string_view what) {
    if (text.find_first_of(std::string_view("\r\n\0", 3)) == std::string_view::npos) return;
    fail(request, Error::Kind::other, fmt::format("{} has a line break or a NUL", what));
  };
  check(request.method, "the method");
  check(request.url, "the URL");
  for (const Header& header : request.headers) {
    check(header.name + header.value, fmt::format("header \"{}\"", header.name));
  }
}

const Header* find_header(const std::vector<Header>& headers, std::string_view name) {
  const auto found = std::ranges::find_if(
      headers, [&](const Header& header) { return equals_in_any_case(header.name, name); });
  return found == headers.end() ? nullptr : &*found;
}

}  // namespace http
