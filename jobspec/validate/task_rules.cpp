#include <fmt/core.h>

#include "jobspec/support/signals.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/validate/rules.hpp"

namespace jobspec {
namespace {

void check_task_name(const Block& task, Findings& findings) {
  constexpr std::size_t longest = 200;  // It leaves room in a file's name for ".stdout.123".
  const std::string_view name = task.name();
  const std::string_view reason = "a task's name is also the name of its folder";
  if (name.find_first_of("/\\") != std::string_view::npos) {
    findings.error(task.span_of("name"), fmt::format("task name \"{}\" holds a slash", name),
                   std::string(reason));
  } else if (name == "." || name == ".." || name == "alloc") {
    findings.error(task.span_of("name"), fmt::format("a task may not be called \"{}\"", name),
                   std::string(reason));
  } else if (name.size() > longest) {
    findings.error(task.span_of("name"),
                   fmt::format("a task's name may have at most {} bytes", longest),
                   std::string(reason));
  }
}

void check_env_names(const Settings& task, Findings& findings) {
  const Node* env = task.written("env");
  if (env == nullptr) return;
  for (const Member& variable : env->members) {
    if (!variable.key.empty() && variable.key.find('=') == std::string::npos) continue;
    findings.error(variable.key_span,
                   fmt::format("\"{}\" cannot be the name of a variable", variable.key));
  }
}

void check_resources(const Settings& resources, Findings& findings) {
  if (resources.integer("cores") > 0 && resources.sets("cpu") && resources.integer("cpu") > 0) {
    findings.error(later_of(resources.span_of("cpu"), resources.span_of("cores")),
                   "cpu and cores may not both be set");
  } else if (resources.integer("cores") == 0 && resources.block().text("cpu") == "0") {
    findings.error(resources.span_of("cpu"), "cpu must be at least 1, not 0");
  }
  const int limit = resources.integer("memory_max");
  if (limit > 0 && limit < resources.integer("memory") && is_intact(resources.block())) {
    findings.error(resources.span_of("memory_max"),
                   fmt::format("memory_max ({}) may not be less than memory ({})", limit,
                               resources.integer("memory")));
  }
}

void check_log_space(const Settings& task, const Settings& group, Findings& findings) {
  const Settings logs = task.child("logs");
  const Settings disk = group.child("ephemeral_disk");
  if (logs.boolean("disabled") || !is_intact(logs.block()) || !is_intact(disk.block())) return;
  const long long needed = 1LL * logs.integer("max_files") * logs.integer("max_file_size");
  if (needed < disk.integer("size")) return;
  findings.error(logs.is_written() ? logs.block().span : disk.span_of("size"),
                 fmt::format("the logs of task \"{}\" may take {} MB, which must be less than the "
                             "size of the ephemeral_disk ({} MB)",
                             task.block().name(), needed, disk.integer("size")),
                 "raise the group's ephemeral_disk size, or lower max_files or max_file_size");
}

void check_ready(const Settings& task, const GroupScope& scope, Findings& findings) {
  const Block* ready = task.block().child("ready");
  if (ready == nullptr || !is_intact(*ready)) return;
  const Entry* probe = nullptr;
  for (const Entry& entry : ready->entries) {
    if (entry.field->name == "path" || entry.field->name == "timeout") continue;
    if (probe == nullptr) {
      probe = &entry;
    } else {
      findings.error(entry.key_span, fmt::format("ready takes {} or {}, not both",
                                                 probe->field->name, entry.field->name));
    }
  }
  if (ready->has("path") && !ready->has("port")) {
    findings.error(ready->span_of("path"), "a ready path needs a port to ask");
  } else if (probe == nullptr) {
    findings.error(ready->span, "this ready block has no port, command or log");
  } else if (const std::string_view path = ready->text("path");
             !path.empty() && !path.starts_with('/') && !path.starts_with("${")) {
    findings.error(ready->span_of("path"), "a ready path must start with \"/\"");
  }
  if (ready->has("command") && ready->find("command")->value.items.front().text.empty()) {
    findings.error(ready->span_of("command"), "a ready command must start with a program");
  }
  if (ready->has("log") && task.child("logs").boolean("disabled")) {
    findings.error(ready->span_of("log"), "ready cannot read a log that is disabled");
  }
  check_port_reference(*ready, scope, findings);
  check_regular_expression(*ready, "log", findings);
}

}  // namespace

void check_signal_name(const Block& block, std::string_view field, Findings& findings) {
  const std::string_view name = block.text(field);
  if (name.empty() || signal_number(name)) return;
  findings.error(block.span_of(field), fmt::format("{} \"{}\" is no signal", field, name),
                 parse_integer(name) ? R"(write its name, such as "SIGTERM")"
                                     : did_you_mean(name, signal_names()));
}

void check_task(const Settings& task, const GroupScope& scope, Findings& findings) {
  check_task_name(task.block(), findings);
  check_signal_name(task.block(), "kill_signal", findings);
  check_env_names(task, findings);
  check_resources(task.child("resources"), findings);
  check_log_space(task, scope.group, findings);
  check_ready(task, scope, findings);
}

}  // namespace jobspec
