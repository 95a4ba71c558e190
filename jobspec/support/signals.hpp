#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jobspec {

// Reads "SIGTERM" or "TERM", in either case.
[[nodiscard]] std::optional<int> signal_number(std::string_view name);

// Writes "SIGTERM", or the number where there is no name.
[[nodiscard]] std::string signal_name(int number);

[[nodiscard]] std::vector<std::string> signal_names();

}  // namespace jobspec
