#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

// From the words of a command line to the command that they name.
namespace cli {

struct ShortForm {
  std::string_view word;
  std::string_view command;
};
[[nodiscard]] std::span<const ShortForm> short_forms();

struct Choice {
  const Command* command = nullptr;  // Null: the words name no more than a group.
  std::string group;                 // Such as "job", or "" for the top.
  std::vector<std::string> words;    // All but those of the name.
};
// Follows the words for as long as they spell a name. -data-dir may come before or within it.
[[nodiscard]] Choice choose(const Commands& commands, std::span<const std::string> words);

// The words that may follow a group's name, in the order of the rows.
[[nodiscard]] std::vector<std::string> members_of(const Commands& commands, std::string_view group);

// Runs the command, or prints help or what is wrong with the words. Gives the exit code.
[[nodiscard]] int dispatch(const Commands& commands, std::span<const std::string> words);

}  // namespace cli
