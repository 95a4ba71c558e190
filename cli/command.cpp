#include "cli/command.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "jobspec/support/duration.hpp"
#include "jobspec/support/text.hpp"

namespace cli {

bool Arguments::has(std::string_view flag) const { return is_on(flag, false); }

bool Arguments::is_on(std::string_view flag, bool unless_given) const {
  const auto found = flags.find(flag);
  return found == flags.end() ? unless_given : !found->second.empty();
}

std::optional<std::string> Arguments::value(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  return flags.find(flag)->second.back();
}

std::vector<std::string> Arguments::values(std::string_view flag) const {
  const auto found = flags.find(flag);
  return found == flags.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::chrono::nanoseconds> Arguments::duration(std::string_view flag) const {
  const std::optional<std::string> text = value(flag);
  if (!text) return std::nullopt;
  const auto parsed = jobspec::parse_duration(*text);
  if (parsed && parsed->count() >= 0) return parsed;
  throw std::runtime_error(
      fmt::format("-{} needs a duration such as 30s or 1h15m, not \"{}\"", flag, *text));
}

std::optional<long long> Arguments::number(std::string_view flag) const {
  const std::optional<std::string> text = value(flag);
  if (!text) return std::nullopt;
  const std::optional<long long> parsed = jobspec::parse_integer(*text);
  if (parsed && *parsed >= 0) return parsed;
  throw std::runtime_error(
      fmt::format("-{} needs a whole number of 0 or more, not \"{}\"", flag, *text));
}

std::optional<std::string> Arguments::operand(std::size_t index) const {
  if (index >= operands.size()) return std::nullopt;
  return operands[index];
}

store::DataDir Arguments::data_dir() const {
  // An unset shell variable must not turn the current folder into a data dir.
  if (value("data-dir") == "") throw std::runtime_error("-data-dir needs a folder");
  return store::DataDir::locate(value("data-dir"));
}

void Arguments::forbid_with(std::string_view flag,
                            std::initializer_list<std::string_view> others) const {
  for (const std::string_view other : others) {
    if (has(flag) && has(other)) {
      throw std::runtime_error(fmt::format("-{} cannot be used with -{}", flag, other));
    }
  }
}

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags = command.flags;
  flags.push_back({"data-dir", "DIR",
                   "Where state is kept (default: $RUNNER_DATA_DIR, else $XDG_STATE_HOME/runner)"});
  flags.push_back({"help", "", "Print this help"});
  return flags;
}

}  // namespace cli
