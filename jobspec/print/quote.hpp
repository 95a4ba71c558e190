#pragma once

#include <string>
#include <string_view>

// Text as HCL and TOML spell it. Both read `${` and `%{` as the start of a template.
namespace jobspec {

enum class RuntimeNames { kept, escaped };

// With whatever would start a template escaped. `${NOMAD_PORT_http}` reads as itself, so may stay.
[[nodiscard]] std::string without_templates(std::string_view text,
                                            RuntimeNames names = RuntimeNames::kept);

// In double quotes, with backslash escapes.
[[nodiscard]] std::string in_quotes(std::string_view text);

// Whether it holds a character, other than a tab or a newline, that only an escape can spell.
[[nodiscard]] bool has_control_characters(std::string_view text);

}  // namespace jobspec
