#include "http/url.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "http/http.hpp"

namespace http {
namespace {

// Removes the first `separator` and what follows from `text`, and returns what followed.
std::string cut_after(std::string_view& text, char separator) {
  const auto at = text.find(separator);
  if (at == std::string_view::npos) return "";
  std::string rest(text.substr(at + 1));
  text = text.substr(0, at);
  return rest;
}

bool is_secure(const Url& url) { return equals_in_any_case(url.scheme, "https"); }

std::string port_of(const Url& url) {
  if (!url.port.empty()) return url.port;
  return is_secure(url) ? "443" : "80";
}

template <class IsKept>
std::string escape_unless(const IsKept& is_kept, std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    escaped += is_kept(byte) ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

}  // namespace

std::string Url::host_and_port() const { return port.empty() ? host : host + ":" + port; }

std::string Url::text() const {
  return fmt::format("{}{}{}{}{}{}{}{}", scheme, scheme.empty() ? "" : "://", credentials,
                     credentials.empty() ? "" : "@", host_and_port(), path,
                     query.empty() ? "" : "?", query);
}

Url split_url(std::string_view text) {
  constexpr auto none = std::string_view::npos;
  Url url;
  cut_after(text, '#');
  url.query = cut_after(text, '?');
  const auto scheme_end = text.find("://");
  if (scheme_end == none) {
    url.path = text;
    return url;
  }
  url.scheme = text.substr(0, scheme_end);
  text.remove_prefix(scheme_end + 3);
  if (const auto slash = text.find('/'); slash != none) {
    url.path = text.substr(slash);
    text = text.substr(0, slash);
  }
  if (const auto at = text.rfind('@'); at != none) {
    url.credentials = text.substr(0, at);
    text.remove_prefix(at + 1);
  }
  if (const auto colon = text.rfind(':'); colon != none && !text.ends_with(']')) {
    url.port = text.substr(colon + 1);
    text = text.substr(0, colon);
  }
  url.host = text;
  return url;
}

// libcurl takes the "." and ".." out of a path.
Url resolve(const Url& base, std::string_view location) {
  const std::string text =
      escape_unless([](unsigned char byte) { return byte > ' ' && byte <= '~'; }, location);
  if (text.starts_with("//")) return split_url(base.scheme + ":" + text);
  if (const auto mark = text.find("://"); mark < text.find_first_of("/?#")) return split_url(text);

  const std::string folder = base.path.substr(0, base.path.rfind('/'));
  const std::string start = text.starts_with('/')   ? ""
                            : text.starts_with('?') ? base.path
                                                    : folder + "/";
  Url server = base;
  server.path = server.query = "";
  return split_url(server.text() + start + text);
}

bool is_same_server(const Url& from, const Url& to) {
  if (!equals_in_any_case(from.host, to.host)) return false;
  if (is_secure(from) == is_secure(to)) return port_of(from) == port_of(to);
  return is_secure(to) && port_of(from) == "80" && port_of(to) == "443";
}

bool equals_in_any_case(std::string_view one, std::string_view other) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(one, other, {}, lower, lower);
}

std::string without_secrets(std::string_view url) {
  Url shown = split_url(url);
  shown.credentials.clear();
  shown.query.clear();
  return shown.text();
}

std::string escape(std::string_view text) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '-' || byte == '.' || byte == '_' || byte == '~';
  };
  return escape_unless(is_plain, text);
}

std::string unescape(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool encoded =
        text.size() >= 3 && text[0] == '%' &&
        std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    plain += encoded ? static_cast<char>(byte) : text[0];
    text.remove_prefix(encoded ? 3 : 1);
  }
  return plain;
}

}  // namespace http
