#include <fmt/core.h>

#include "jobspec/resolve/resolve.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

// A child's services keep its parent's name, since its own is no DNS name.
std::string_view job_name_in_services(const Block& job) {
  if (job.has("ParentID")) return job.text("ParentID");
  return job.has("name") ? job.name() : job.text("id");
}

std::string service_name(std::string name, std::string_view job, std::string_view group,
                         std::string_view task) {
  std::string base = fmt::format("{}-{}{}{}", job, group, task.empty() ? "" : "-", task);
  if (name.empty()) return base;
  name = replace_all(replace_all(name, "${JOB}", job), "${TASKGROUP}", group);
  return replace_all(replace_all(name, "${TASK}", task.empty() ? "group" : task), "${BASE}", base);
}

std::string text_or(const Settings& settings, std::string_view field, std::string_view otherwise) {
  return settings.sets(field) ? settings.text(field) : std::string(otherwise);
}

std::map<std::string, Strings> resolve_headers(const Settings& check) {
  std::map<std::string, Strings> headers;
  if (const Node* written = check.written("header")) {
    for (const Member& header : written->members) {
      Strings& values = headers[header.key];
      for (const Node& value : header.value.items) values.push_back(value.text);
    }
  }
  return headers;
}

Check resolve_check(const Settings& check, const Settings& service, std::string_view name,
                    std::string_view task) {
  const Settings restart = check.child("check_restart", &service);
  const auto type = check.choice<CheckType>("type");
  const bool is_http = type == CheckType::http;
  return {.name = text_or(check, "name", fmt::format("service: \"{}\" check", name)),
          .type = type,
          .port = text_or(check, "port", service.text("port")),
          .address_mode = check.text("address_mode"),
          .protocol = text_or(check, "protocol", is_http ? "http" : ""),
          .method = text_or(check, "method", is_http ? "GET" : ""),
          .path = check.text("path"),
          .body = check.text("body"),
          .headers = resolve_headers(check),
          .tls_skip_verify = check.boolean("tls_skip_verify"),
          .tls_server_name = check.text("tls_server_name"),
          .command = check.text("command"),
          .args = check.texts("args"),
          .task = text_or(check, "task", text_or(service, "task", task)),
          .interval = check.duration("interval"),
          .timeout = check.duration("timeout"),
          .initial_status = check.text("initial_status"),
          .success_before_passing = check.integer("success_before_passing"),
          .failures_before_critical = check.integer("failures_before_critical"),
          .on_update = text_or(check, "on_update", service.text("on_update")),
          .restart = {restart.integer("limit"), restart.duration("grace"),
                      restart.boolean("ignore_warnings")}};
}

}  // namespace

Service resolve_service(const Settings& written, const Settings& job, std::string_view group,
                        std::string_view task) {
  Service service{
      .name = service_name(written.text("name"), job_name_in_services(job.block()), group, task),
      .provider = written.text("provider"),
      .port = written.text("port"),
      .address = written.text("address"),
      .address_mode = written.text("address_mode"),
      .tags = written.texts("tags"),
      .canary_tags = written.texts("canary_tags"),
      .meta = written.map("meta"),
      .canary_meta = written.map("canary_meta")};
  for (const Settings& check : written.children("check")) {
    service.checks.push_back(resolve_check(check, written, service.name, task));
  }
  return service;
}

}  // namespace jobspec
