#include "http/url.hpp"

#include <fmt/core.h>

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

std::string without_secrets(std::string_view url) {
  Url shown = split_url(url);
  shown.credentials.clear();
  shown.query.clear();
  return shown.text();
}

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || std::string_view("-._~").find(letter) != std::string::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("%{:02X}", byte);
    }
  }
  return escaped;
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
