#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "jobspec/support/text.hpp"
#include "jobspec/validate/rules.hpp"

// What is put into a task's folder: templates, artifacts, volumes and a dispatch's payload.
namespace jobspec {
namespace {

// How many folders lie between the allocation's and the one from which a path starts.
constexpr int task_folder_depth = 1;
constexpr int local_folder_depth = 2;

// Judged by the text alone. The set-up judges again, once names and links are known.
bool leaves_allocation(std::string_view path, int depth) {
  for (const std::string& part : split(path, "/")) {
    if (part == "${NOMAD_ALLOC_DIR}") {
      depth = task_folder_depth;
    } else if (part == "${NOMAD_TASK_DIR}" || part == "${NOMAD_SECRETS_DIR}") {
      depth = local_folder_depth;
    } else if (part == "..") {
      if (--depth < 0) return true;
    } else if (!part.empty() && part != ".") {
      ++depth;
    }
  }
  return false;
}

void check_stays_inside(const Block& block, std::string_view field, int depth, Findings& findings) {
  if (!leaves_allocation(block.text(field), depth)) return;
  findings.error(block.span_of(field),
                 fmt::format("{} \"{}\" leaves the allocation's folder", field, block.text(field)));
}

bool is_file_mode(std::string_view text) {
  constexpr unsigned all_bits = 07777;
  unsigned mode = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mode, 8);
  return error == std::errc() && end == text.data() + text.size() && mode <= all_bits;
}

void check_template_change(const Settings& file, Findings& findings) {
  const Block& block = file.block();
  const std::string mode = file.text("change_mode");
  if (mode != "signal") {
    findings.note_idle(block, {"change_signal"}, "in another change_mode");
  } else if (file.boolean("env")) {
    findings.error(later_of(file.span_of("env"), file.span_of("change_mode")),
                   R"(change_mode "signal" does not go with env = true)",
                   "a running process cannot be given new variables");
  }
  if (mode != "script") {
    findings.note_idle(block, {"change_script"}, "in another change_mode");
  } else if (!block.has("change_script")) {
    findings.error(file.span_of("change_mode"), R"(change_mode "script" needs a change_script)");
  }
  if (file.boolean("once")) {
    findings.note_idle(block, {"change_signal", "change_script", "splay", "wait"}, "with once");
  }
  check_signal_name(block, "change_signal", findings);
  const Settings wait = file.child("wait");
  if (wait.sets("max") && wait.duration("min") > wait.duration("max")) {
    findings.error(later_of(wait.span_of("min"), wait.span_of("max")),
                   "a wait's min may not be longer than its max");
  }
}

void check_template(const Settings& file, Findings& findings) {
  const Block& block = file.block();
  check_stays_inside(block, "destination", task_folder_depth, findings);
  if (!is_file_mode(file.text("perms"))) {
    findings.error(
        file.span_of("perms"),
        fmt::format("perms must be octal, such as \"644\", not \"{}\"", file.text("perms")));
  }
  if (!is_intact(block)) return;
  if (block.text("data").empty() && block.text("source").empty()) {
    findings.error(block.span, "this template has no data and no source");
  } else if (!block.text("data").empty() && !block.text("source").empty()) {
    findings.error(later_of(file.span_of("data"), file.span_of("source")),
                   "a template takes data or source, not both");
  }
  check_template_change(file, findings);
}

void check_templates(const Settings& task, Findings& findings) {
  NameSet destinations;
  for (const Settings& file : task.children("template")) {
    check_template(file, findings);
    const std::string destination = file.text("destination");
    if (destination.empty() || destinations.insert(destination).second) continue;
    findings.error(file.span_of("destination"),
                   fmt::format("another template has the destination \"{}\"", destination));
  }
}

void check_checksum(const Node& checksum, Findings& findings) {
  const std::string_view text = trim(checksum.text);
  if (checksum.kind == Node::Kind::invalid || has_runtime_part(text)) return;
  if (text.starts_with("file:")) return;
  const std::map<std::string_view, std::size_t> digits{
      {"md5", 32}, {"sha1", 40}, {"sha256", 64}, {"sha512", 128}};
  const std::size_t colon = text.find(':');
  const auto kind = digits.find(text.substr(0, colon));
  const std::string_view value = text.substr(colon + 1);
  if (colon == std::string_view::npos || kind == digits.end()) {
    findings.error(checksum.span,
                   "a checksum must start with md5:, sha1:, sha256:, sha512: or file:");
  } else if (value.size() != kind->second ||
             value.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    findings.error(checksum.span, fmt::format("a {} checksum must have {} hexadecimal digits",
                                              kind->first, kind->second));
  }
}

void check_artifact(const Block& artifact, Findings& findings) {
  check_stays_inside(artifact, "destination", task_folder_depth, findings);
  for (const std::string_view getter : {"s3", "gcs", "hg"}) {
    if (!artifact.text("source").starts_with(fmt::format("{}:", getter))) continue;
    findings.refuse(artifact.span_of("source"), fmt::format("an artifact from {}", getter),
                    "artifacts come over http, https or git");
  }
  const Entry* options = artifact.find("options");
  const Node* checksum = options != nullptr ? find_member(options->value, "checksum") : nullptr;
  if (checksum != nullptr) check_checksum(*checksum, findings);
}

void check_volume_mount(const Block& mount, const Declared& volumes, Findings& findings) {
  const std::string_view volume = mount.text("volume");
  if (!volume.empty() && volumes.lacks(volume)) {
    findings.error(mount.span_of("volume"), fmt::format("this group has no volume \"{}\"", volume),
                   volumes.names.empty() ? "declare it with a volume block in the group"
                                         : findings.suggest(volume, volumes.names));
  }
  check_stays_inside(mount, "destination", task_folder_depth, findings);
}

}  // namespace

void check_volumes(const GroupScope& scope, Findings& findings) {
  const bool has_canaries = scope.group.child("update", &scope.job).integer("canary") > 0;
  for (const Block& volume : scope.group.block().children("volume")) {
    const Strings parts = split(volume.text("source"), "/");
    if (volume.text("source") == "." || std::ranges::find(parts, "..") != parts.end()) {
      findings.error(volume.span_of("source"), "a volume's source is a name, not a path",
                     "choose its place with -volume SOURCE=PATH");
    }
    if (has_canaries && volume.text("per_alloc") == "true") {
      findings.error(volume.span_of("per_alloc"), "per_alloc does not go with canaries");
    }
    for (const std::string_view mode : {"access_mode", "attachment_mode"}) {
      if (volume.text("type") != "csi" || volume.has(mode) || volume.is_damaged) continue;
      findings.error(volume.span, fmt::format("this csi volume has no {}", mode));
    }
  }
}

void check_task_files(const Settings& task, const GroupScope& scope, Findings& findings) {
  const Block& block = task.block();
  check_templates(task, findings);
  for (const Block& artifact : block.children("artifact")) {
    check_artifact(artifact, findings);
    if (!block.has("user")) findings.note_idle(artifact, {"chown"}, "without a user");
  }
  for (const Block& mount : block.children("volume_mount")) {
    check_volume_mount(mount, scope.volumes, findings);
  }
  if (const Block* payload = block.child("dispatch_payload")) {
    check_stays_inside(*payload, "file", local_folder_depth, findings);
    if (!scope.job.sets("parameterized")) {
      findings.note_idle(block, {"dispatch_payload"}, "in a job that is not parameterized");
    }
  }
}

}  // namespace jobspec
