#include "cli/help.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/dispatch.hpp"
#include "cli/screens/format.hpp"
#include "jobspec/support/text.hpp"

namespace cli {
namespace {

constexpr std::size_t help_width = 80;

struct HelpEntry {
  std::string term;
  std::string text;
};

// The first line starts at column `indent`, and the others are moved there.
std::string wrapped(std::string_view text, std::size_t indent) {
  const std::size_t width = help_width - std::min(indent, help_width / 2);
  return jobspec::join(wrap_words(text, width), '\n' + std::string(indent, ' ')) + '\n';
}

// A line that starts with a space is an example, and stays as it is.
std::string paragraphs(std::string_view text) {
  std::string lines;
  for (const std::string& line : jobspec::split(jobspec::trim(text), "\n")) {
    lines += line.starts_with(' ') ? line + '\n' : wrapped(line, 0);
  }
  return lines;
}

std::string entry_list(const std::vector<HelpEntry>& entries) {
  std::size_t widest = 0;
  for (const HelpEntry& entry : entries) widest = std::max(widest, entry.term.size());
  std::string lines;
  for (const HelpEntry& entry : entries) {
    lines += fmt::format("  {:{}}  {}", entry.term, widest, wrapped(entry.text, widest + 4));
  }
  return lines;
}

std::string usage_of(const Operand& operand) {
  switch (operand.count) {
    case Operand::Count::one: return std::string(operand.name);
    case Operand::Count::optional: return fmt::format("[{}]", operand.name);
    case Operand::Count::any: return fmt::format("[{}...]", operand.name);
    case Operand::Count::some:
    case Operand::Count::rest: return fmt::format("{}...", operand.name);
  }
  return {};
}

std::string short_form_help() {
  std::vector<std::string> words;
  for (const ShortForm& form : short_forms()) words.emplace_back(form.word);
  return wrapped(fmt::format("Short forms: {}.", jobspec::join(words, ", ")), 0);
}

}  // namespace

std::string group_help(const Commands& commands, std::string_view group) {
  const std::string prefix = group.empty() ? "" : fmt::format("{} ", group);
  std::vector<HelpEntry> entries;
  for (const std::string& member : members_of(commands, group)) {
    const std::string name = prefix + member;
    for (const Command& command : commands) {
      if (command.name != name && !command.name.starts_with(name + ' ')) continue;
      entries.push_back(
          {std::string(command.name.substr(prefix.size())), std::string(command.summary)});
    }
  }
  return fmt::format(
      "Usage: runner {0}COMMAND [flags] [arguments]\n\n{1}Commands:\n{2}\n{3}"
      "Run `runner {0}COMMAND -help` for a command's flags.\n",
      prefix, group.empty() ? "Runs a Nomad-style job on this machine, with no agent.\n\n" : "",
      entry_list(entries), group.empty() ? short_form_help() : "");
}

std::string about(const Command& command) {
  return fmt::format("{}.\n\n{}", command.summary, command.description);
}

std::string operands_usage(const Command& command) {
  std::string usage;
  for (const Operand& operand : command.operands) usage += ' ' + usage_of(operand);
  return usage;
}

std::string command_help(const Command& command) {
  const std::string usage =
      fmt::format("Usage: runner {} [flags]{}", command.name, operands_usage(command));
  std::vector<HelpEntry> entries;
  for (const Flag& flag : flags_of(command)) {
    entries.push_back({fmt::format("-{}{}{}", flag.name, flag.value.empty() ? "" : " ", flag.value),
                       fmt::format("{}{}", flag.help, flag.repeats ? " (may be repeated)" : "")});
  }
  return fmt::format("{}\n\n{}\nFlags:\n{}", usage, paragraphs(about(command)),
                     entry_list(entries));
}

}  // namespace cli
