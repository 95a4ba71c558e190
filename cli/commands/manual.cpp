#include <fmt/core.h>

#include <cctype>

#include "cli/commands/commands.hpp"
#include "cli/dispatch.hpp"
#include "cli/help.hpp"
#include "cli/output.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

// The commands' part of the man page, in scdoc's markup.
namespace cli {
namespace {

constexpr std::string_view manual_marker = "; commands\n";

std::string scdoc_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool opens_markup = escaped.empty() && std::ispunct(static_cast<unsigned char>(c)) != 0;
    if (opens_markup || c == '\\' || c == '*' || c == '_') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// As in the help, lines that start with a space are an example.
std::string scdoc_description(std::string_view text) {
  std::string page;
  for (const std::string& line : jobspec::split(jobspec::trim(text), "\n")) {
    if (line.starts_with(' ')) {
      page += "```\n" + jobspec::replace_all(line, "\\", "\\\\") + "\n```\n";
    } else if (!line.empty()) {
      page += (page.empty() ? "" : "\n") + scdoc_text(line) + "\n";
    }
  }
  return jobspec::replace_all(page, "```\n```\n", "");
}

std::string manual_entry(const Command& command) {
  std::string entry =
      fmt::format("## runner {} [flags]{}\n", command.name, operands_usage(command));
  entry += scdoc_description(about(command));
  for (const ShortForm& form : short_forms()) {
    if (form.command == command.name)
      entry += fmt::format("\nShort form: *runner {}*.\n", form.word);
  }
  for (const Flag& flag : command.flags) {
    entry += fmt::format("\n*-{}*{}\n", flag.name,
                         flag.value.empty() ? "" : " _" + scdoc_text(flag.value) + "_");
    entry +=
        fmt::format("\t{}.{}\n", scdoc_text(flag.help), flag.repeats ? " May be repeated." : "");
  }
  return entry;
}

int print_manual(const Arguments& arguments) {
  std::string entries;
  for (const Command& command : all_commands()) {
    if (!command.summary.empty()) entries += manual_entry(command);
  }
  print(jobspec::replace_all(os::read_file(arguments.operands[0]), manual_marker, entries));
  return 0;
}

}  // namespace

void add_manual_command(Commands& commands) {
  commands.push_back({.name = "__manual",
                      .description = "Prints a man page's source with the commands filled in.",
                      .operands = {{"FILE", Operand::Kind::file}},
                      .run = print_manual});
}

}  // namespace cli
