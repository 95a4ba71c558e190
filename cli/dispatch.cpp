#include "cli/dispatch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "cli/help.hpp"
#include "cli/output.hpp"
#include "cli/parser.hpp"
#include "jobspec/support/text.hpp"

namespace cli {
namespace {

std::string name_within(std::string_view group, std::string_view word) {
  return group.empty() ? std::string(word) : fmt::format("{} {}", group, word);
}

// "-x" for both "-x" and "--x".
std::string_view with_one_dash(std::string_view word) {
  return word.starts_with("--") ? word.substr(1) : word;
}

bool asks_for_help(std::string_view word) {
  return word == "help" || with_one_dash(word) == "-help" || word == "-h";
}

std::string spelt_out(const std::string& name) {
  if (with_one_dash(name) == "-version" || name == "-v") return "version";
  const auto found = std::ranges::find(short_forms(), name, &ShortForm::word);
  return found == short_forms().end() ? name : std::string(found->command);
}

// A slip of the fingers, or else a command of that name in another group.
std::string suggestion_for(const Commands& commands, const std::string& group,
                           const std::string& word) {
  std::vector<std::string> candidates = members_of(commands, group);
  if (group.empty()) {
    for (const ShortForm& form : short_forms()) candidates.emplace_back(form.word);
  }
  for (const Command& command : commands) {
    if (command.name.ends_with(" " + word))
      return fmt::format("did you mean \"{}\"?", command.name);
  }
  return jobspec::did_you_mean(word, candidates);
}

int run_group(const Commands& commands, const Choice& choice) {
  const auto word = std::ranges::find_if(choice.words, [](const std::string& candidate) {
    return !asks_for_help(candidate) && !with_one_dash(candidate).starts_with("-data-dir=");
  });
  if (word != choice.words.end()) {
    if (word->starts_with('-'))
      throw UsageError(fmt::format("a command must come before {}", *word));
    const std::string hint = suggestion_for(commands, choice.group, *word);
    throw UsageError(fmt::format("unknown command \"{}\"{}{}", name_within(choice.group, *word),
                                 hint.empty() ? "" : "; ", hint));
  }
  const bool was_asked = std::ranges::any_of(choice.words, asks_for_help);
  (was_asked ? print : print_error)(group_help(commands, choice.group));
  return was_asked ? 0 : 1;
}

int run_command(const Command& command, std::span<const std::string> words) {
  const Arguments arguments = parse(command, words);
  if (!arguments.has("help")) return command.run(arguments);
  print(command_help(command));
  return 0;
}

}  // namespace

std::span<const ShortForm> short_forms() {
  static constexpr ShortForm forms[] = {
      {"run", "job run"},     {"status", "job status"}, {"stop", "job stop"},
      {"logs", "alloc logs"}, {"exec", "alloc exec"},   {"validate", "job validate"},
      {"plan", "job plan"},   {"init", "job init"},     {"inspect", "job inspect"},
  };
  return forms;
}

std::vector<std::string> members_of(const Commands& commands, std::string_view group) {
  const std::string prefix = name_within(group, "");
  std::vector<std::string> members;
  for (const Command& command : commands) {
    if (command.summary.empty() || !command.name.starts_with(prefix)) continue;
    const std::string_view rest = command.name.substr(prefix.size());
    std::string member(rest.substr(0, rest.find(' ')));
    if (std::ranges::count(members, member) == 0) members.push_back(std::move(member));
  }
  return members;
}

Choice choose(const Commands& commands, std::span<const std::string> words) {
  Choice choice;
  auto next = words.begin();
  for (; next != words.end() && choice.command == nullptr; ++next) {
    if (asks_for_help(*next)) {
      choice.words.emplace_back("-help");
    } else if (with_one_dash(*next).starts_with("-data-dir=")) {
      choice.words.push_back(*next);
    } else if (with_one_dash(*next) == "-data-dir" && next + 1 != words.end()) {
      choice.words.push_back("-data-dir=" + *++next);
    } else {
      std::string name = spelt_out(name_within(choice.group, *next));
      if (const auto row = std::ranges::find(commands, name, &Command::name);
          row != commands.end()) {
        choice.command = &*row;
      } else if (name.empty() || members_of(commands, name).empty()) {
        break;
      } else {
        choice.group = std::move(name);
      }
    }
  }
  choice.words.insert(choice.words.end(), next, words.end());
  return choice;
}

int dispatch(const Commands& commands, std::span<const std::string> words) {
  const Choice choice = choose(commands, words);
  try {
    return choice.command != nullptr ? run_command(*choice.command, choice.words)
                                     : run_group(commands, choice);
  } catch (const PipeClosed&) {
    return 128 + SIGPIPE;
  } catch (const UsageError& error) {
    const std::string_view name = choice.command != nullptr ? choice.command->name : choice.group;
    report_error(
        fmt::format("{}\nRun `runner {}` for help.", error.what(), name_within(name, "-help")));
  } catch (const std::exception& error) {
    report_error(error.what());
  }
  return choice.command != nullptr ? choice.command->error_code : 1;
}

}  // namespace cli
