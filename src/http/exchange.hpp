#pragma once

#include "http/http.hpp"

// What is the same for a request in libcurl's hands and for a plain one.
namespace http {

// Throws an Error that names the request.
[[noreturn]] void fail(const Request& request, Error::Kind kind, std::string_view cause);

// Takes one line of a response's head. A status line starts the response afresh.
void read_head_line(std::string_view line, Response& response);

// Whether the response is a redirect, and the request asks to follow it.
[[nodiscard]] bool is_followed(const Request& request, const Response& head);

// Gives a piece of the body to the request's sink, or keeps it. False if no more is wanted.
[[nodiscard]] bool take_body(const Request& request, Response& response, std::string_view data);

// Throws, since a line break would let the text around it add headers of its own.
void refuse_line_breaks(const Request& request);

[[nodiscard]] const Header* find_header(const std::vector<Header>& headers, std::string_view name);

}  // namespace http
