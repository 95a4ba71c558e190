#include "cli/parser.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cctype>

#include "jobspec/support/text.hpp"

namespace cli {
namespace {

using Count = Operand::Count;

// CLI11 reads `-detach` as six short flags and splits an operand such as `[a,b]`, so it is handed
// the flags alone, with two dashes.
struct SortedWords {
  std::vector<std::string> flags;
  std::vector<std::string> operands;
};

bool looks_like_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' &&
         std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

const Flag& flag_named(const std::vector<Flag>& flags, std::string_view name) {
  auto found = std::ranges::find(flags, name, &Flag::name);
  if (found == flags.end() && name == "h") found = std::ranges::find(flags, "help", &Flag::name);
  if (found != flags.end()) return *found;
  std::vector<std::string> names;
  names.reserve(flags.size());
  for (const Flag& flag : flags) names.push_back(fmt::format("-{}", flag.name));
  const std::string hint = jobspec::did_you_mean(fmt::format("-{}", name), names);
  throw UsageError(fmt::format("unknown flag -{}{}{}", name, hint.empty() ? "" : "; ", hint));
}

std::string switch_word(const Flag& flag, std::string_view setting) {
  for (const std::string_view known : {"true", "false", "1", "0"}) {
    if (setting == known) return fmt::format("--{}={}", flag.name, setting);
  }
  throw UsageError(fmt::format("-{} takes true or false, not \"{}\"", flag.name, setting));
}

SortedWords sort_words(const Command& command, const std::vector<Flag>& flags,
                       std::span<const std::string> words) {
  const bool has_rest = !command.operands.empty() && command.operands.back().count == Count::rest;
  SortedWords sorted;
  auto next = words.begin();
  while (next != words.end() && !(has_rest && sorted.operands.size() == command.operands.size())) {
    std::string_view word = *next++;
    if (word == "--") break;
    if (!looks_like_flag(word)) {
      sorted.operands.emplace_back(word);
      continue;
    }
    word.remove_prefix(word.starts_with("--") ? 2 : 1);
    const std::size_t equals = word.find('=');
    const bool has_value = equals != std::string_view::npos;
    const Flag& flag = flag_named(flags, word.substr(0, equals));
    if (flag.value.empty()) {
      sorted.flags.push_back(switch_word(flag, has_value ? word.substr(equals + 1) : "true"));
      continue;
    }
    if (!has_value && next == words.end()) {
      throw UsageError(fmt::format("-{0} needs a value: -{0} {1}", flag.name, flag.value));
    }
    sorted.flags.push_back(fmt::format("--{}", flag.name));
    sorted.flags.emplace_back(has_value ? word.substr(equals + 1) : std::string_view(*next++));
  }
  sorted.operands.insert(sorted.operands.end(), next, words.end());
  return sorted;
}

void read_flags(const std::vector<Flag>& flags, std::vector<std::string> words,
                Arguments& arguments) {
  CLI::App app;
  app.set_help_flag();
  for (const Flag& flag : flags) {
    const std::string name = fmt::format("--{}", flag.name);
    CLI::Option* option = flag.value.empty() ? app.add_flag(name) : app.add_option(name);
    option->allow_extra_args(false)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  std::ranges::reverse(words);  // CLI11 takes them from the back.
  app.parse(words);

  for (const Flag& flag : flags) {
    const CLI::Option& option = *app.get_option(fmt::format("--{}", flag.name));
    if (option.empty()) continue;
    std::vector<std::string>& values = arguments.flags[std::string(flag.name)];
    if (flag.value.empty()) {
      if (CLI::detail::to_flag_value(option.results().back()) > 0) values = {"true"};
    } else if (option.count() > 1 && !flag.repeats) {
      throw UsageError(fmt::format("-{} is given more than once", flag.name));
    } else {
      values = option.results();
    }
  }
}

void check_operands(const Command& command, const std::vector<std::string>& given) {
  const auto needed =
      static_cast<std::size_t>(std::ranges::count_if(command.operands, [](const Operand& operand) {
        return operand.count != Count::optional && operand.count != Count::any;
      }));
  if (given.size() < needed) {
    throw UsageError(fmt::format("{} is missing", command.operands[given.size()].name));
  }
  const bool is_open_ended = std::ranges::any_of(command.operands, [](const Operand& operand) {
    return operand.count != Count::one && operand.count != Count::optional;
  });
  if (!is_open_ended && given.size() > command.operands.size()) {
    throw UsageError(fmt::format("unexpected argument \"{}\"", given[command.operands.size()]));
  }
}

}  // namespace

Arguments parse(const Command& command, std::span<const std::string> words) {
  const std::vector<Flag> flags = flags_of(command);
  SortedWords sorted = sort_words(command, flags, words);
  Arguments arguments{.operands = std::move(sorted.operands)};
  if (!sorted.flags.empty()) read_flags(flags, std::move(sorted.flags), arguments);
  if (!arguments.has("help")) check_operands(command, arguments.operands);
  return arguments;
}

}  // namespace cli
