#pragma once

#include <string>
#include <string_view>

#include "templates/value.hpp"

// Values as JSON, YAML and TOML, laid out as Go's libraries do it. Each throws a Failure.
namespace templates {

struct JsonStyle {
  bool is_pretty = false;
  bool escapes_html = false;
};

[[nodiscard]] std::string to_json(const Value& value, JsonStyle style = {});
[[nodiscard]] std::string to_yaml(const Value& value);
[[nodiscard]] std::string to_toml(const Value& value);

// Every number becomes a real one, as in Go.
[[nodiscard]] Value from_json(std::string_view text);
[[nodiscard]] Value from_yaml(std::string_view text);

}  // namespace templates
