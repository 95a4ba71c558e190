#pragma once

#include <string>
#include <string_view>

namespace http {

// A URL cut at its separators, with nothing decoded. Text without "://" is all path and query.
struct Url {
  std::string scheme;
  std::string credentials;
  std::string host;  // An IPv6 address keeps its brackets.
  std::string port;
  std::string path;
  std::string query;

  [[nodiscard]] std::string host_and_port() const;
  [[nodiscard]] std::string text() const;
};

// Drops the fragment.
[[nodiscard]] Url split_url(std::string_view text);

}  // namespace http
