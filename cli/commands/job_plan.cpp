#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/attach/submission.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/job_file.hpp"
#include "cli/output.hpp"
#include "cli/views/plan.hpp"
#include "jobspec/jobspec.hpp"
#include "jobspec/support/text.hpp"

namespace cli {
namespace {

constexpr int plan_failed = 255;

std::string shell_word(const std::string& word) {
  const bool is_plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_./=:,+@").find(static_cast<char>(c)) != std::string_view::npos;
  });
  return is_plain ? word : "'" + jobspec::replace_all(word, "'", "'\\''") + "'";
}

std::string command_to_submit(const Arguments& arguments, int index) {
  std::string line = fmt::format("runner job run -check-index {}", index);
  for (const char* flag : {"data-dir", "name", "var-file", "var"}) {
    for (const std::string& value : arguments.values(flag)) {
      line += fmt::format(" -{} {}", flag, shell_word(value));
    }
  }
  return jobspec::printable(line + " " + shell_word(arguments.operands[0]));
}

int job_plan(const Arguments& arguments) {
  check_run_flags(arguments);
  jobspec::Loaded loaded = jobspec::load(arguments.operands[0], read_options(arguments));
  print_error(jobspec::render(loaded.diagnostics));
  if (!loaded.job) return plan_failed;
  const jobspec::Job next = job_to_run(arguments, std::move(*loaded.job));

  std::optional<store::Store> store = store::Store::open_for_reading(arguments.data_dir());
  const std::optional<model::JobState> current = store ? store->job(next.id) : std::nullopt;
  const Plan plan = make_plan(current, next);
  const int index = current ? current->version + 1 : 0;
  const bool shows_diff = arguments.is_on("diff", true);
  print(fmt::format(
      "{}Scheduler dry-run:\n- All tasks successfully allocated.\n\nJob Modify Index: {}\n"
      "To submit the job with version verification run:\n\n{}\n\n"
      "With -check-index, the job is refused if somebody has changed it since this plan.\n",
      shows_diff ? diff_screen(plan.diff, plan.notes, arguments.has("verbose")) + "\n" : "", index,
      command_to_submit(arguments, index)));
  return plan.starts_or_stops ? 1 : 0;
}

}  // namespace

void add_job_plan_command(Commands& commands) {
  commands.push_back(
      {.name = "job plan",
       .summary = "Show what running a jobspec would change",
       .description = "Compares a jobspec with the job as it is, and starts nothing. Exits with 0 "
                      "if no allocation would be created or destroyed, 1 if some would, and 255 "
                      "on an error.",
       .operands = {job_file_operand},
       .flags = {var_flag,
                 var_file_flag,
                 {"name", "ID", "Compare with the job of this id"},
                 {"diff", "", "Show the differences (the default; -diff=false turns it off)"},
                 {"verbose", "", "Also show every field of what is added or deleted"}},
       .run = job_plan,
       .error_code = plan_failed});
}

}  // namespace cli
