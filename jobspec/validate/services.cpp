#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobspec/resolve/resolve.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/validate/rules.hpp"

namespace jobspec {
namespace {

bool is_dns_label(std::string_view name) {
  constexpr std::size_t longest = 63;
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-'; };
  return name.size() <= longest && std::ranges::all_of(name, is_allowed) &&
         !name.starts_with('-') && !name.ends_with('-');
}

std::string with_letters_for_runtime_parts(std::string_view name) {
  std::string plain;
  for (std::size_t open = 0; (open = name.find("${")) != std::string_view::npos;) {
    const std::size_t close = name.find('}', open);
    if (close == std::string_view::npos) break;
    plain.append(name.substr(0, open)).push_back('x');
    name.remove_prefix(close + 1);
  }
  return plain.append(name);
}

class ServiceRules {
 public:
  ServiceRules(const GroupScope& scope, Findings& findings) : scope_(scope), findings_(findings) {}

  // `task` is null for the group's own services.
  void check_all(const Settings* task) {
    const std::string_view task_name = task != nullptr ? task->block().name() : "";
    std::set<std::pair<std::string, std::string>> seen;
    for (const Settings& written : (task != nullptr ? *task : scope_.group).children("service")) {
      const Service service =
          resolve_service(written, scope_.job, scope_.group.block().name(), task_name);
      if (!is_intact(written.block())) continue;
      if (!seen.emplace(service.name, service.port).second) {
        findings_.error(
            written.span_of("name"),
            fmt::format("there is a service \"{}\" on this port already", service.name));
      }
      check_service(written.block(), service, task);
    }
  }

 private:
  void check_service(const Block& written, const Service& service, const Settings* task) {
    check_name(written, service);
    check_provider(written, service);
    check_address(written, service, task != nullptr);
    check_port_reference(written, scope_, findings_);
    if (service.checks.empty())
      findings_.note_idle(written, {"check_restart", "on_update"}, "without a check");
    if (service.checks.empty() && task == nullptr) {
      return findings_.note_idle(written, {"task"}, "without a check");
    }
    check_task_reference(written, task);
    const Check* check = service.checks.data();
    for (const Block& each : written.children("check")) {
      check_address_mode(each, task != nullptr);
      check_port_reference(each, scope_, findings_);
      check_task_reference(each, task);
      check_probe(each, *check++, service);
    }
  }

  void check_provider(const Block& written, const Service& service) {
    if (!written.type->at("provider").allows(service.provider)) return;
    if (provider_.empty()) provider_ = service.provider;
    if (service.provider == provider_) return;
    findings_.error(
        written.span_of("provider"),
        fmt::format("a group's services share one provider, and the first has \"{}\"", provider_));
  }

  void check_name(const Block& written, const Service& service) {
    if (is_dns_label(with_letters_for_runtime_parts(service.name))) return;
    findings_.error(written.span_of("name"),
                    fmt::format("service name \"{}\" is no DNS name", service.name),
                    fmt::format("{} at most 63 letters, digits and inner dashes",
                                written.has("name") ? "use" : "give the service a name of"));
  }

  void check_address(const Block& written, const Service& service, bool is_in_task) {
    check_address_mode(written, is_in_task);
    if (!service.address.empty() && service.address_mode != "auto") {
      findings_.error(later_of(written.span_of("address"), written.span_of("address_mode")),
                      R"(address needs address_mode = "auto")");
    }
    if (is_in_task && parse_integer(service.port) && scope_.ports.lacks(service.port) &&
        service.address_mode != "driver" && service.address.empty()) {
      findings_.error(
          written.span_of("port"), fmt::format("this group has no port \"{}\"", service.port),
          R"(a task's service takes a label, or a number with address_mode = "driver")");
    }
  }

  void check_address_mode(const Block& written, bool is_in_task) {
    const std::string_view mode = written.text("address_mode");
    if (is_in_task ? !mode.starts_with("alloc") : mode != "driver") return;
    findings_.error(written.span_of("address_mode"),
                    fmt::format("address_mode \"{}\" is only for a {}'s service", mode,
                                is_in_task ? "group" : "task"));
  }

  void check_task_reference(const Block& written, const Settings* task) {
    const std::string_view named = written.text("task");
    if (named.empty()) return;
    if (task == nullptr && scope_.tasks.lacks(named)) {
      findings_.error(written.span_of("task"), fmt::format("this group has no task \"{}\"", named),
                      findings_.suggest(named, scope_.tasks.names));
    } else if (task != nullptr && named != task->block().name()) {
      findings_.error(written.span_of("task"), "a task's service may not name another task",
                      "move the service to the group");
    }
  }

  void check_probe(const Block& written, const Check& check, const Service& service) {
    const Entry* type = written.find("type");
    if (type == nullptr || !is_intact(written) || !type->field->allows(type->value.text)) return;

    check_pace(written, "interval", check.interval);
    check_pace(written, "timeout", check.timeout);
    if (check.type == CheckType::http) {
      check_http(written, check);
    } else {
      findings_.note_idle(
          written,
          {"path", "protocol", "method", "header", "body", "tls_server_name", "tls_skip_verify"},
          "in no http check");
    }
    if (check.type == CheckType::script) {
      check_script(written, check);
      findings_.note_idle(written, {"port", "address_mode"}, "in a script check");
    } else {
      findings_.note_idle(written, {"command", "args"}, "in no script check");
      if (check.port.empty()) {
        findings_.error(written.span, fmt::format("this {} check has no port", type->value.text),
                        "set port in the check or in its service");
      }
    }
    if (check.type == CheckType::grpc) {
      findings_.warn(written.span_of("type"), "a grpc check only tests that its port is open",
                     "to ask the service itself, use a script check");
    }
    if (service.provider == "nomad" && check.type > CheckType::http) {
      findings_.error(written.span_of("type"), R"(provider "nomad" has only tcp and http checks)",
                      "leave out provider: the default has them all, and needs no Consul here");
    }
    check_on_update(written, check);
  }

  void check_on_update(const Block& written, const Check& check) {
    if (!written.has("check_restart")) return;
    if (check.on_update == "ignore") {
      findings_.error(written.span_of("on_update"),
                      R"(on_update = "ignore" does not go with check_restart)");
    } else if (check.on_update == "ignore_warnings" && !check.restart.ignore_warnings) {
      findings_.error(
          written.span_of("on_update"),
          R"(on_update = "ignore_warnings" needs ignore_warnings in check_restart too)");
    }
  }

  void check_pace(const Block& written, std::string_view field, Duration value) {
    if (value <= Duration::zero() || value >= std::chrono::seconds(1)) return;
    findings_.error(written.span_of(field), fmt::format("a check's {} must be at least 1s", field));
  }

  void check_http(const Block& written, const Check& check) {
    if (check.path.empty()) {
      findings_.error(written.span, "this http check has no path", R"(add, say, path = "/")");
    } else if (check.path.starts_with("http://") || check.path.starts_with("https://")) {
      findings_.error(written.span_of("path"), "a check's path may not be a whole URL",
                      "the host and the port come from the service");
    }
    if (check.protocol != "http" && check.protocol != "https" &&
        !has_runtime_part(check.protocol)) {
      findings_.error(written.span_of("protocol"),
                      fmt::format("protocol must be http or https, not \"{}\"", check.protocol));
    }
  }

  void check_script(const Block& written, const Check& check) {
    if (check.command.empty()) findings_.error(written.span, "this script check has no command");
    if (check.task.empty()) {
      findings_.error(written.span, "this script check has no task to run in",
                      "set task in the check or in its service");
    }
  }

  const GroupScope& scope_;
  Findings& findings_;
  std::string provider_;  // Of the first service.
};

}  // namespace

void check_services(const GroupScope& scope, Findings& findings) {
  ServiceRules rules(scope, findings);
  rules.check_all(nullptr);
  for (const Settings& task : scope.group.children("task")) rules.check_all(&task);
}

}  // namespace jobspec
