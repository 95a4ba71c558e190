#pragma once

#include <chrono>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/data_dir.hpp"

// A command is one row of data. Parsing, help, suggestions and completion all loop over the rows.
namespace cli {

struct Flag {
  std::string_view name;   // Without dashes.
  std::string_view value;  // Its value's name in the help, such as "DIR". Empty: a switch.
  std::string_view help;
  bool repeats = false;
};

struct Operand {
  enum class Kind { text, file, job, alloc, task };  // For completion.
  // `some` is one or more. So is `rest`, but from its first word on nothing is read as a flag.
  enum class Count { one, optional, any, some, rest };

  std::string_view name;
  Kind kind = Kind::text;
  Count count = Count::one;
};

// What was typed after the command's name. Every command also takes -data-dir and -help.
struct Arguments {
  // A switch that is on has the value "true"; one that is turned off has no value.
  std::map<std::string, std::vector<std::string>, std::less<>> flags;
  std::vector<std::string> operands;

  // Whether the flag was given; for a switch, also that it was not given as -x=false.
  [[nodiscard]] bool has(std::string_view flag) const;
  // For a switch whose default is not "off".
  [[nodiscard]] bool is_on(std::string_view flag, bool unless_given) const;
  [[nodiscard]] std::optional<std::string> value(std::string_view flag) const;
  [[nodiscard]] std::vector<std::string> values(std::string_view flag) const;
  // These throw, naming the flag, on a value of the wrong kind or below zero.
  [[nodiscard]] std::optional<std::chrono::nanoseconds> duration(std::string_view flag) const;
  [[nodiscard]] std::optional<long long> number(std::string_view flag) const;
  [[nodiscard]] std::optional<std::string> operand(std::size_t index) const;
  [[nodiscard]] store::DataDir data_dir() const;
  // Throws if `flag` is given together with any of the others, which would then do nothing.
  void forbid_with(std::string_view flag, std::initializer_list<std::string_view> others) const;
};

struct Command {
  std::string_view name;     // "job run"
  std::string_view summary;  // Empty: the command is hidden.
  std::string_view description;
  std::vector<Operand> operands;
  std::vector<Flag> flags;
  // Gives the exit code. An exception is printed as "Error: ..." and gives `error_code`.
  int (*run)(const Arguments&) = nullptr;
  int error_code = 1;
};

using Commands = std::vector<Command>;

// A command's own flags, then those that every command takes.
[[nodiscard]] std::vector<Flag> flags_of(const Command& command);

}  // namespace cli
