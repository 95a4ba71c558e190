#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace os {

using Environment = std::map<std::string, std::string>;

[[nodiscard]] Environment current_environment();
// An empty value counts as unset.
[[nodiscard]] std::optional<std::string> get_env(const char* name);
// "" if it is unset.
[[nodiscard]] std::string value_in(const Environment& environment, const std::string& name);
// Each as NAME=VALUE.
[[nodiscard]] std::vector<std::string> assignments(const Environment& environment);

}  // namespace os
