#include <charconv>

#include "jobspec/decode/decode.hpp"
#include "jobspec/print/json.hpp"
#include "jobspec/print/json_text.hpp"
#include "jobspec/resolve/resolve.hpp"
#include "jobspec/support/signals.hpp"

namespace jobspec {
namespace {

std::string resolve_config(const Block& task) {
  Diagnostics reported_by_validation;
  if (const auto config = decode_config(task, reported_by_validation)) {
    return json_text(to_json(*config, JsonDetail::set_fields));
  }
  const Entry* config = task.find("config");
  return config != nullptr ? json_text(with_sorted_keys(config->value)) : "{}";
}

RestartPolicy resolve_restart(const Settings& restart) {
  return {.attempts = restart.integer("attempts"),
          .interval = restart.duration("interval"),
          .delay = restart.duration("delay"),
          .mode = restart.choice<RestartMode>("mode"),
          .render_templates = restart.boolean("render_templates"),
          .is_default = !restart.is_written()};
}

std::optional<Ready> resolve_ready(const Settings& ready) {
  if (!ready.is_written()) return std::nullopt;
  return Ready{.port = ready.text("port"),
               .path = ready.text("path"),
               .command = ready.texts("command"),
               .log = ready.text("log"),
               .timeout = ready.duration("timeout")};
}

Resources resolve_resources(const Settings& resources) {
  const int cores = resources.integer("cores");
  return {.cpu_mhz = cores > 0 ? 0 : resources.integer("cpu"),
          .cores = cores,
          .memory_mb = resources.integer("memory"),
          .memory_max_mb = resources.integer("memory_max"),
          .sets_cpu = resources.sets("cpu") && resources.integer("cpu") > 0,
          .sets_memory = resources.sets("memory")};
}

std::optional<int> owner_id(const Settings& file, std::string_view field) {
  if (!file.sets(field) || file.integer(field) < 0) return std::nullopt;
  return file.integer(field);
}

Template resolve_template(const Settings& written) {
  const Settings script = written.child("change_script");
  const Settings wait = written.child("wait");
  Template file{.data = written.text("data"),
                .source = written.text("source"),
                .destination = written.text("destination"),
                .left_delimiter = written.text("left_delimiter"),
                .right_delimiter = written.text("right_delimiter"),
                .uid = owner_id(written, "uid"),
                .gid = owner_id(written, "gid"),
                .env = written.boolean("env"),
                .once = written.boolean("once"),
                .error_on_missing_key = written.boolean("error_on_missing_key"),
                .change_mode = written.choice<ChangeMode>("change_mode"),
                // Nomad's default spreads a change over a cluster. Here it would only be slow.
                .splay = written.sets("splay") ? written.duration("splay") : Duration(),
                .min_wait = wait.duration("min")};
  const std::string perms = written.text("perms");
  std::from_chars(perms.data(), perms.data() + perms.size(), file.perms, 8);
  if (file.change_mode == ChangeMode::signal) {
    file.change_signal = signal_number(written.text("change_signal")).value_or(0);
  }
  if (script.is_written()) {
    file.change_script = {script.text("command"), script.texts("args"), script.duration("timeout"),
                          script.boolean("fail_on_error")};
  }
  return file;
}

Artifact resolve_artifact(const Settings& written) {
  Artifact artifact{.source = written.text("source"),
                    .destination = written.text("destination"),
                    .mode = written.text("mode"),
                    .options = written.map("options"),
                    .headers = written.map("headers"),
                    .insecure = written.boolean("insecure"),
                    .chown = written.boolean("chown")};
  if (artifact.mode == "file" && !written.sets("destination")) {
    const std::string path = artifact.source.substr(0, artifact.source.find('?'));
    artifact.destination += path.substr(path.rfind('/') + 1);
  }
  return artifact;
}

VolumeMount resolve_volume_mount(const Settings& mount) {
  return {.volume = mount.text("volume"),
          .destination = mount.text("destination"),
          .read_only = mount.boolean("read_only"),
          .propagation_mode = mount.text("propagation_mode"),
          .selinux_label = mount.text("selinux_label")};
}

Hook hook_named(std::string_view name) {
  for (const Hook hook : {Hook::prestart, Hook::poststart, Hook::poststop}) {
    if (name_of(hook) == name) return hook;
  }
  return Hook::main;
}

}  // namespace

Lifecycle resolve_lifecycle(const Settings& task) {
  const Settings lifecycle = task.child("lifecycle");
  return {.hook = hook_named(lifecycle.text("hook")),
          .sidecar = lifecycle.boolean("sidecar"),
          .after = lifecycle.texts("after"),
          .until_poststop = lifecycle.text("until") == "poststop",
          .rerun = lifecycle.boolean("rerun")};
}

Task resolve_task(const Settings& written, const Settings& group, const Settings& job) {
  const Settings logs = written.child("logs");
  Task task{
      .name = written.text("name"),
      .driver = written.text("driver"),
      .config_json = resolve_config(written.block()),
      .user = written.text("user"),
      .env = written.map("env"),
      .meta = written.map("meta"),
      .lifecycle = resolve_lifecycle(written),
      .leader = written.boolean("leader"),
      .restart = resolve_restart(written.child("restart", &group)),
      .ready = resolve_ready(written.child("ready")),
      .kill_timeout = written.duration("kill_timeout"),
      .shutdown_delay = written.duration("shutdown_delay"),
      .resources = resolve_resources(written.child("resources")),
      .logs = {logs.integer("max_files"), logs.integer("max_file_size"), logs.boolean("disabled")},
      .dispatch_payload_file = written.child("dispatch_payload").text("file")};
  if (written.sets("timeout")) task.timeout = written.duration("timeout");
  if (written.sets("kill_signal"))
    task.kill_signal = signal_number(written.text("kill_signal")).value_or(0);
  for (const Settings& service : written.children("service")) {
    task.services.push_back(resolve_service(service, job, group.block().name(), task.name));
  }
  for (const Settings& file : written.children("template"))
    task.templates.push_back(resolve_template(file));
  for (const Settings& artifact : written.children("artifact"))
    task.artifacts.push_back(resolve_artifact(artifact));
  for (const Settings& mount : written.children("volume_mount"))
    task.volume_mounts.push_back(resolve_volume_mount(mount));
  return task;
}

}  // namespace jobspec
