#include "cli/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/support/text.hpp"

namespace cli {
namespace {

using Count = Operand::Count;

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

// The last setting wins.
void set_switch(Arguments& arguments, const Flag& flag, std::string_view setting) {
  const bool is_on = setting == "true" || setting == "1";
  if (!is_on && setting != "false" && setting != "0") {
    throw UsageError(fmt::format("-{} takes true or false, not \"{}\"", flag.name, setting));
  }
  arguments.flags[std::string(flag.name)].assign(is_on ? 1 : 0, "true");
}

void add_value(Arguments& arguments, const Flag& flag, std::string_view value) {
  std::vector<std::string>& values = arguments.flags[std::string(flag.name)];
  if (!values.empty() && !flag.repeats) {
    throw UsageError(fmt::format("-{} is given more than once", flag.name));
  }
  values.emplace_back(value);
}

// Flags are spelt as Nomad's are. Libraries would read `-detach` as six short flags.
Arguments read_words(const Command& command, std::span<const std::string> words) {
  const std::vector<Flag> flags = flags_of(command);
  const bool has_rest = !command.operands.empty() && command.operands.back().count == Count::rest;
  Arguments arguments;
  std::vector<std::string>& operands = arguments.operands;
  auto next = words.begin();
  while (next != words.end() && !(has_rest && operands.size() == command.operands.size())) {
    std::string_view word = *next++;
    if (word == "--") break;
    if (!looks_like_flag(word)) {
      operands.emplace_back(word);
      continue;
    }
    word.remove_prefix(word.starts_with("--") ? 2 : 1);
    const std::size_t equals = word.find('=');
    const bool has_value = equals != std::string_view::npos;
    const Flag& flag = flag_named(flags, word.substr(0, equals));
    if (flag.value.empty()) {
      set_switch(arguments, flag, has_value ? word.substr(equals + 1) : "true");
    } else if (has_value) {
      add_value(arguments, flag, word.substr(equals + 1));
    } else if (next != words.end()) {
      add_value(arguments, flag, *next++);
    } else {
      throw UsageError(fmt::format("-{0} needs a value: -{0} {1}", flag.name, flag.value));
    }
  }
  operands.insert(operands.end(), next, words.end());
  return arguments;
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
  Arguments arguments = read_words(command, words);
  if (!arguments.has("help")) check_operands(command, arguments.operands);
  return arguments;
}

}  // namespace cli
