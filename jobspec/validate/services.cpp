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
      check_name(written.block(), service);
      check_address(written.block(), service);
      check_references(written.block(), task);
      const Check* check = service.checks.data();
      for (const Block& each : written.block().children("check")) {
        check_references(each, task);
        check_probe(each, *check++, service);
      }
      if (service.checks.empty()) {
        findings_.note_idle(written.block(), {"check_restart", "task"}, "without a check");
      }
    }
  }

 private:
  void check_name(const Block& written, const Service& service) {
    if (is_dns_label(with_letters_for_runtime_parts(service.name))) return;
    findings_.error(written.span_of("name"),
                    fmt::format("service name \"{}\" is no DNS name", service.name),
                    fmt::format("{} at most 63 letters, digits and inner dashes",
                                written.has("name") ? "use" : "give the service a name of"));
  }

  void check_address(const Block& written, const Service& service) {
    if (service.address.empty() || service.address_mode == "auto") return;
    findings_.error(later_of(written.span_of("address"), written.span_of("address_mode")),
                    R"(address needs address_mode = "auto")");
  }

  void check_references(const Block& written, const Settings* task) {
    check_port_reference(written, scope_, findings_);
    const std::string_view named = written.text("task");
    if (task == nullptr && !named.empty() && scope_.tasks.lacks(named)) {
      findings_.error(written.span_of("task"), fmt::format("this group has no task \"{}\"", named),
                      findings_.suggest(named, scope_.tasks.names));
    } else if (task != nullptr && !named.empty() && named != task->block().name()) {
      findings_.error(written.span_of("task"), "a task's service may not name another task",
                      "move the service to the group");
    }
    if (task == nullptr && written.text("address_mode") == "driver") {
      findings_.error(written.span_of("address_mode"),
                      R"(address_mode "driver" is only for a task's service)");
    }
  }

  void check_probe(const Block& written, const Check& check, const Service& service) {
    const Entry* type = written.find("type");
    if (type == nullptr || !is_intact(written)) return;
    const Strings types = type->field->allowed_values();
    if (std::ranges::find(types, type->value.text) == types.end()) return;

    check_pace(written, "interval", check.interval);
    check_pace(written, "timeout", check.timeout);
    if (check.type == CheckType::http) {
      check_http(written, check);
    } else {
      findings_.note_idle(written, {"path", "protocol", "method", "header", "body"},
                          "in no http check");
    }
    if (check.type == CheckType::script) {
      check_script(written, check, service);
    } else {
      findings_.note_idle(written, {"command", "args"}, "in no script check");
      if (check.port.empty()) {
        findings_.error(written.span, fmt::format("this {} check has no port", type->value.text),
                        "set port in the check or in its service");
      }
    }
    if (check.restart.limit > 0 && check.on_update == "ignore") {
      findings_.error(written.span_of("on_update"),
                      R"(on_update = "ignore" does not go with check_restart)");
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

  void check_script(const Block& written, const Check& check, const Service& service) {
    if (check.command.empty()) findings_.error(written.span, "this script check has no command");
    if (check.task.empty()) {
      findings_.error(written.span, "this script check has no task to run in",
                      "set task in the check or in its service");
    }
    if (service.provider == "nomad") {
      findings_.error(
          written.span_of("type"), R"(provider "nomad" has only tcp and http checks)",
          "leave out provider: the default has script checks, and needs no Consul here");
    }
  }

  const GroupScope& scope_;
  Findings& findings_;
};

}  // namespace

void check_services(const GroupScope& scope, Findings& findings) {
  ServiceRules rules(scope, findings);
  rules.check_all(nullptr);
  for (const Settings& task : scope.group.children("task")) rules.check_all(&task);
}

}  // namespace jobspec
