#include <algorithm>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/dispatch.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "jobspec/support/signals.hpp"
#include "jobspec/support/text.hpp"

// What the scripts in packaging/completions ask for. They send the words up to the cursor, and get
// a line for each candidate, "WORD<tab>DESCRIPTION", or the one line ":files".
namespace cli {
namespace {

constexpr int most_offered_allocs = 200;

class Candidates {
 public:
  explicit Candidates(std::string typed) : typed_(std::move(typed)) {}

  // For -flag=value: from now on, complete what follows the sign.
  void pass_over(std::size_t length) {
    kept_ = typed_.substr(0, length);
    typed_.erase(0, length);
  }
  void offer(std::string_view word, std::string_view description = "") {
    if (!word.starts_with(typed_) || jobspec::printable(word) != word) return;
    lines_.append(kept_).append(word).append("\t" + jobspec::printable(description) + "\n");
  }
  void offer_files() { lines_ = ":files\n"; }

  [[nodiscard]] const std::string& typed() const { return typed_; }
  [[nodiscard]] const std::string& lines() const { return lines_; }

 private:
  std::string typed_;
  std::string kept_;
  std::string lines_;
};

// An unfinished command line, which may be wrong in any way.
struct PartialLine {
  Arguments arguments;
  const Flag* awaited = nullptr;  // Its value comes next.
};

const Flag* flag_in(const std::vector<Flag>& flags, std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  const auto found = std::ranges::find(flags, word.substr(0, word.find('=')), &Flag::name);
  return found == flags.end() ? nullptr : &*found;
}

PartialLine read_partial_line(const std::vector<Flag>& flags,
                              const std::vector<std::string>& words) {
  PartialLine line;
  const auto set = [&](const Flag& flag, std::string value) {
    line.arguments.flags[std::string(flag.name)] = {std::move(value)};
  };
  for (const std::string& word : words) {
    if (line.awaited != nullptr) {
      set(*std::exchange(line.awaited, nullptr), word);
    } else if (!word.starts_with('-') || word == "-") {
      line.arguments.operands.push_back(word);
    } else if (const Flag* flag = flag_in(flags, word)) {
      const std::size_t equals = word.find('=');
      if (equals == std::string::npos && !flag->value.empty()) {
        line.awaited = flag;
      } else {
        set(*flag, word.substr(equals + 1));
      }
    }
  }
  return line;
}

void offer_commands(Candidates& candidates, const Commands& commands, const std::string& group) {
  const std::string prefix = group.empty() ? "" : group + " ";
  for (const std::string& member : members_of(commands, group)) {
    const auto row = std::ranges::find(commands, prefix + member, &Command::name);
    candidates.offer(member, row == commands.end() ? "" : row->summary);
  }
  if (!group.empty()) return;
  for (const ShortForm& form : short_forms()) candidates.offer(form.word, form.command);
}

void offer_jobs(Candidates& candidates, const Arguments& arguments) {
  for (const store::JobSummary& job : open_store(arguments).jobs(candidates.typed())) {
    candidates.offer(job.id, job.status);
  }
}

void offer_allocs(Candidates& candidates, const Arguments& arguments) {
  store::Store store = open_store(arguments);
  for (const model::Alloc& alloc :
       store.allocs_with_prefix(candidates.typed(), most_offered_allocs)) {
    candidates.offer(candidates.typed().size() > 8 ? alloc.id : model::short_id(alloc.id),
                     alloc.name() + " " + std::string(model::name_of(alloc.client_status())));
  }
}

void offer_tasks(Candidates& candidates, const Command& command, const Arguments& arguments) {
  if (arguments.operands.empty()) return;
  store::Store store = open_store(arguments);
  if (command.operands.front().kind == Operand::Kind::alloc) {
    for (const model::TaskState& task : chosen_alloc(store, arguments).tasks) {
      candidates.offer(task.name, state_name(task));
    }
    return;
  }
  const model::JobState job = find_job(store, arguments.operands[0]);
  for (const jobspec::Group& group : job.spec().groups) {
    for (const jobspec::Task& task : group.tasks) candidates.offer(task.name, group.name);
  }
}

void offer_values(Candidates& candidates, const Command& command, const Flag& flag,
                  const Arguments& arguments) {
  if (flag.value == "FILE" || flag.value == "DIR") candidates.offer_files();
  if (flag.value == "TASK") offer_tasks(candidates, command, arguments);
  if (flag.value != "SIGNAL") return;
  for (const std::string& name : jobspec::signal_names()) candidates.offer(name);
}

void offer_operands(Candidates& candidates, const Command& command, const Arguments& arguments) {
  if (command.operands.empty()) return;
  const std::size_t place = arguments.operands.size();
  const Operand& operand = command.operands[std::min(place, command.operands.size() - 1)];
  const bool repeats =
      operand.count != Operand::Count::one && operand.count != Operand::Count::optional;
  if (place >= command.operands.size() && !repeats) return;
  switch (operand.kind) {
    case Operand::Kind::text: return;
    case Operand::Kind::file: return candidates.offer_files();
    case Operand::Kind::job: return offer_jobs(candidates, arguments);
    case Operand::Kind::task: return offer_tasks(candidates, command, arguments);
    case Operand::Kind::alloc:
      return (arguments.has("job") ? offer_jobs : offer_allocs)(candidates, arguments);
  }
}

void offer_for_command(Candidates& candidates, const Command& command,
                       const std::vector<std::string>& words) {
  const std::vector<Flag> flags = flags_of(command);
  const PartialLine line = read_partial_line(flags, words);
  const std::string typed = candidates.typed();
  if (line.awaited != nullptr)
    return offer_values(candidates, command, *line.awaited, line.arguments);
  if (!typed.starts_with('-')) return offer_operands(candidates, command, line.arguments);
  if (const std::size_t equals = typed.find('='); equals != std::string::npos) {
    candidates.pass_over(equals + 1);
    if (const Flag* flag = flag_in(flags, typed))
      offer_values(candidates, command, *flag, line.arguments);
    return;
  }
  const std::string dashes = typed.starts_with("--") ? "--" : "-";
  for (const Flag& flag : flags) candidates.offer(dashes + std::string(flag.name), flag.help);
}

int complete(const Arguments& arguments) {
  const Commands commands = all_commands();
  const std::span<const std::string> words = arguments.operands;
  const Choice choice = choose(commands, words.first(words.size() - 1));
  Candidates candidates(words.back());
  if (choice.command != nullptr) {
    offer_for_command(candidates, *choice.command, choice.words);
  } else {
    offer_commands(candidates, commands, choice.group);
  }
  print(candidates.lines());
  return 0;
}

}  // namespace

void add_completion_command(Commands& commands) {
  commands.push_back({.name = "__complete",
                      .description = "Prints what may replace the last word of a command line.",
                      .operands = {{"WORD", Operand::Kind::text, Operand::Count::rest}},
                      .run = complete});
}

}  // namespace cli
