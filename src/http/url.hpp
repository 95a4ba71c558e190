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

// Where a Location header leads from `base`. It may be relative, and may hold spaces.
[[nodiscard]] Url resolve(const Url& base, std::string_view location);

// Whether what is meant for `from` may be told to `to`: the same scheme, host and port, or the
// host's https port after its http one.
[[nodiscard]] bool is_same_server(const Url& from, const Url& to);

[[nodiscard]] bool equals_in_any_case(std::string_view one, std::string_view other);

}  // namespace http
