#include "drivers/docker/container.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "os/cgroup.hpp"

namespace drivers::docker {
namespace {

std::string container_name(const Sandbox& sandbox, std::string_view rest) {
  return fmt::format("runner-{}-{}", sandbox.node_id.substr(0, 8), rest);
}

}  // namespace

std::string name_for_run(const Launch& launch) {
  return container_name(launch.sandbox, launch.run_id);
}

std::string name_for_network(const Sandbox& sandbox) {
  return container_name(sandbox, sandbox.alloc_id + "-network");
}

jobspec::StringMap labels_for(const Sandbox& sandbox) {
  return {{"runner.node_id", sandbox.node_id},
          {"runner.job_id", sandbox.job_id},
          {"runner.alloc_id", sandbox.alloc_id},
          {"com.hashicorp.nomad.alloc_id", sandbox.alloc_id}};
}

std::string Container::path(std::string_view action) const {
  return fmt::format("/containers/{}{}", http::escape(name_), action);
}

std::vector<std::string> Container::create(const Json& spec) const {
  return texts_at(engine_.post("/containers/create?name=" + http::escape(name_), spec),
                  "/Warnings");
}

void Container::start() const { engine_.post(path("/start")); }

Json Container::inspect() const { return engine_.find(path("/json")); }

void Container::signal(int number, int cancel_fd) const {
  http::Request request = engine_.request("POST", path(fmt::format("/kill?signal={}", number)));
  request.cancel_fd = cancel_fd;
  try {
    engine_.send(request);
  } catch (const Refusal&) {
    if (flag_at(inspect(), "/State/Running")) throw;
  }
}

void Container::remove() const {
  try {
    try {
      engine_.send(engine_.request("DELETE", path("?force=1&v=1")));
    } catch (const Refusal& refusal) {
      if (!refusal.is_conflict()) throw;
      engine_.post(path("/wait?condition=removed"));  // The engine is already at it.
    }
  } catch (const Refusal& refusal) {
    if (!refusal.is_missing()) throw;
  }
}

os::Fd Container::attach() const {
  return engine_.hijack(engine_.request("POST", path("/attach?stream=1&stdout=1&stderr=1")));
}

os::Fd Container::await_removal() const {
  http::Request request = engine_.request("POST", path("/wait?condition=removed"));
  request.headers.push_back({"Connection", "close"});
  return engine_.open(request);
}

// The answer is one small object, which comes whole in one HTTP chunk.
std::optional<int> exit_code_in(std::string_view answer) {
  const std::size_t first = answer.find('{');
  const std::size_t last = answer.rfind('}');
  if (first == std::string_view::npos || last == std::string_view::npos) return std::nullopt;
  const Json result = parse_json(answer.substr(first, last - first + 1));
  const std::optional<std::int64_t> code = number_at(result, "/StatusCode");
  const bool is_doubtful = code == 0 && !text_at(result, "/Error/Message").empty();
  if (!code || *code < 0 || is_doubtful) return std::nullopt;
  return static_cast<int>(*code);
}

// An engine in a machine or a container of its own counts pids differently.
os::ProcessId visible_process(std::int64_t pid, const std::string& container_id) {
  const os::ProcessId process = os::identify(static_cast<int>(pid)).value_or("");
  const bool is_inside =
      !container_id.empty() && os::is_in_cgroup_named(static_cast<int>(pid), container_id);
  return is_inside ? process : "";
}

}  // namespace drivers::docker
