#pragma once

#include <string>
#include <string_view>

// As in Go, each character becomes exactly one, so "ß" stays as it is.
namespace jobspec {

[[nodiscard]] std::string upper_case(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);

// With a capital at the start of each word.
[[nodiscard]] std::string title_case(std::string_view text);

}  // namespace jobspec
