// The task's environment and files, the host's clock, and templates within templates.
#include <chrono>

#include "templates/function.hpp"
#include "templates/syntax.hpp"
#include "templates/times.hpp"

namespace templates {
namespace {

std::optional<std::string> env_of(const Call& call) {
  return call.session.lookups.env(call.text(0));
}

Value optional_env(const Call& call) { return env_of(call).value_or(""); }

Value required_env(const Call& call) {
  const Value value = optional_env(call);
  if (!value.is_true()) throw Failure(call.session.shown(call.text(0)) + " is not set");
  return value;
}

Value file_contents(const Call& call) {
  if (auto contents = call.session.lookups.file(call.text(0))) return std::move(*contents);
  throw Failure("cannot read " + call.session.shown(call.text(0)));
}

Value timestamp(const Call& call) {
  const model::Wall now = std::chrono::system_clock::now();
  const std::string layout = call.text_or(0, rfc3339);
  if (layout == "unix") return std::to_string(unix_seconds(now));
  return format_time(now, layout);
}

Value socket_address(const Call& call) try {
  constexpr std::size_t cost_of_parsing = 4096;
  call.session.spend(cost_of_parsing);
  const std::string source = "{{ " + call.text(0) + " }}";
  return evaluate(parse(source, {}, Library::sockaddr), call.session, {});
} catch (const PlacedFailure& failure) {
  const bool is_written_out = call.session.shown(call.text(0)).starts_with('"');
  throw Failure(is_written_out ? failure.what() : "its query is not valid");
}

Value execute_template(const Call& call) {
  return call.execute_template(call.text(0), call.size() > 1 ? call[1] : Value());
}

constexpr Function host_lookups[] = {
    {"env", 1, 1, optional_env},
    {"sprig_env", 1, 1, optional_env},
    {"mustEnv", 1, 1, required_env},
    {"envOrDefault", 2, 2,
     [](const Call& call) -> Value { return env_of(call).value_or(call.text(1)); }},
    {"file", 1, 1, file_contents},
    {"timestamp", 0, 1, timestamp},
    {"sockaddr", 1, 1, socket_address},
    {"executeTemplate", 1, 2, execute_template},
};

}  // namespace

Functions host_functions() { return host_lookups; }

}  // namespace templates
