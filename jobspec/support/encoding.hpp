#pragma once

#include <optional>
#include <string>
#include <string_view>

// Bytes spelt as ASCII text.
namespace jobspec {

enum class Base64Alphabet { standard, url };

// Pads with "=" in both alphabets.
[[nodiscard]] std::string base64_encode(std::string_view bytes,
                                        Base64Alphabet alphabet = Base64Alphabet::standard);

// Skips line breaks. Gives nothing for any other stray character, or for wrong padding.
[[nodiscard]] std::optional<std::string> base64_decode(
    std::string_view text, Base64Alphabet alphabet = Base64Alphabet::standard);

// In lower case.
[[nodiscard]] std::string hex_encode(std::string_view bytes);

// Reads either case.
[[nodiscard]] std::optional<std::string> hex_decode(std::string_view text);

enum class Markup { kept, escaped };  // The <, > and & that would be unsafe inside HTML.

// Appends a JSON string as Go writes it. It stops once `json` has more than `limit` bytes, so that
// the caller can refuse it.
void append_json_string(std::string& json, std::string_view text, Markup markup, std::size_t limit);

// For a key or a value in a URL's query. A space becomes "+".
[[nodiscard]] std::string url_query_escape(std::string_view text);

}  // namespace jobspec
