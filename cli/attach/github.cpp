#include "cli/attach/github.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <system_error>

#include "cli/attach/summary.hpp"
#include "cli/reports/text.hpp"
#include "jobspec/support/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace cli {
namespace {

std::string annotation(std::string_view level, std::string_view message) {
  const std::string escaped = jobspec::replace_all(as_text(message), "%", "%25");
  return fmt::format("::{} title=runner::{}\n", level, jobspec::replace_all(escaped, "\n", "%0A"));
}

std::string as_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : jobspec::printable(text)) {
    if (std::string_view("\\`*_[]<>|&~#!$@").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string last_output_of(const JobRecord& job) {
  const TaskRecord* culprit = job.culprit();
  if (culprit == nullptr) return "";
  return culprit->last_output(store::Stream::out, 10) +
         culprit->last_output(store::Stream::err, 10);
}

std::string step_summary(const JobRecord& job) {
  std::string text =
      fmt::format("### {}\n\n| Task | Result | Time | Restarts |\n|---|---|---|---|\n",
                  as_markdown(job.headline()));
  for (const TaskRecord& task : job.tasks) {
    const std::optional<model::Duration> elapsed = task.elapsed();
    text +=
        fmt::format("| {} | {} | {} | {} |\n", as_markdown(task.member.label), task.result_text(),
                    elapsed ? format_elapsed(*elapsed) : "-", task.state.restarts);
  }
  for (const std::string& hint : hints_for(job)) text += '\n' + as_markdown(hint) + '\n';
  if (const std::string output = last_output_of(job); !output.empty()) {
    text += "\n<pre>\n" + as_markup(output) + "</pre>\n";
  }
  return text + '\n';
}

}  // namespace

void report_to_github(const JobRecord& job, Console& console) {
  if (os::get_env("GITHUB_ACTIONS") != "true") return;
  if (!job.has_passed()) {
    console.say(annotation("error", jobspec::trim(job.headline() + '\n' + last_output_of(job))));
  }
  for (const std::string& hint : hints_for(job)) console.say(annotation("warning", hint));
  const std::optional<std::string> path = os::get_env("GITHUB_STEP_SUMMARY");
  if (!path) return;
  try {
    const os::Fd file = os::open_file(*path, O_WRONLY | O_CREAT | O_APPEND, 0644);
    if (!os::write_all(file.get(), step_summary(job))) os::throw_errno("cannot write " + *path);
  } catch (const std::system_error& error) {
    console.say(fmt::format("Warning: {}\n", as_text(error.what())));
  }
}

}  // namespace cli
