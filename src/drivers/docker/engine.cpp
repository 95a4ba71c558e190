#include "drivers/docker/engine.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/driver.hpp"
#include "jobspec/support/text.hpp"

namespace drivers::docker {
namespace {

// A busy engine can take most of a minute to make a container. Past this, it has hung.
constexpr std::chrono::minutes call_timeout{5};
constexpr std::chrono::seconds ping_timeout{30};
constexpr std::size_t longest_reason = 65536;

// The API that the requests are written for. Docker 29.0 refuses anything older.
constexpr std::string_view usual_version = "1.44";

// False for text that is no version.
bool is_older(std::string_view version, std::string_view other) {
  const auto numbers_in = [](std::string_view text) {
    std::vector<long long> numbers;
    for (const std::string& part : jobspec::split(text, ".")) {
      if (const auto number = jobspec::parse_integer(part)) numbers.push_back(*number);
    }
    return numbers;
  };
  return !numbers_in(version).empty() && numbers_in(version) < numbers_in(other);
}

// Older ones answer `wait?condition=removed` with 0, so every container would seem to pass.
void require_exit_codes(const http::Response& greeting, const std::string& address) {
  const auto require = [&](std::string_view what, std::string_view header, std::string_view least) {
    const std::string version = greeting.header(header);
    if (!is_older(version, least)) return;
    throw Unrecoverable(fmt::format(
        "cannot use the engine at {}: {} {} reports wrong exit codes; runner needs {} or later",
        address, what, jobspec::printable(version), least));
  };
  require("podman", "Libpod-Api-Version", "4.6");
  require("Docker's API", "Api-Version", "1.30");
}

http::Response accepted(http::Response response) {
  constexpr int done_already = 304;
  if (!response.ok() && response.status != done_already) throw Refusal(response);
  return response;
}

std::string reason_in(const http::Response& response) {
  std::string reason = text_at(parse_json(response.body), "/message");
  if (reason.empty()) reason = fmt::format("status {} {}", response.status, response.body);
  return jobspec::printable(jobspec::trim(reason));
}

}  // namespace

Refusal::Refusal(const http::Response& response)
    : std::runtime_error(reason_in(response)), status(response.status) {}

Engine::Engine(const os::Environment& environment) : address_(engine_address(environment)) {
  version_path_ = "/v" + agree_on_version();
}

std::string Engine::agree_on_version() const {
  const http::Response greeting = accepted(ping(""));
  require_exit_codes(greeting, address());
  const std::string offered = greeting.header("Api-Version");
  // The greeting names only the newest version. Whether an older one is still spoken must be tried.
  const bool needs_its_own =
      is_older(offered, usual_version) ||
      (is_older(usual_version, offered) && !ping(fmt::format("/v{}", usual_version)).ok());
  return needs_its_own ? offered : std::string(usual_version);
}

http::Response Engine::ping(const std::string& version_path) const {
  http::Request ping = request("GET", version_path + "/_ping");
  ping.timeout = ping_timeout;
  return exchange(ping);
}

Json Engine::get(const std::string& path) const {
  return parse_json(send(request("GET", path)).body);
}

Json Engine::find(const std::string& path) const {
  try {
    return get(path);
  } catch (const Refusal& refusal) {
    if (!refusal.is_missing()) throw;
    return {};
  }
}

void Engine::post(const std::string& path) const { send(request("POST", path)); }

Json Engine::post(const std::string& path, const Json& body) const {
  return parse_json(send(json_request(path, body)).body);
}

http::Request Engine::request(std::string method, const std::string& path) const {
  return {.method = std::move(method),
          .url = address_.url + version_path_ + path,
          .unix_socket = address_.unix_socket,
          .timeout = call_timeout};
}

http::Request Engine::json_request(const std::string& path, const Json& body) const {
  http::Request post = request("POST", path);
  post.headers.push_back({"Content-Type", "application/json"});
  try {
    post.body = body.dump();
  } catch (const Json::type_error&) {
    throw Unrecoverable("Docker takes only UTF-8 in a command, a variable or a path");
  }
  return post;
}

http::Response Engine::send(const http::Request& request) const {
  return accepted(exchange(request));
}

void Engine::stream(http::Request request,
                    const std::function<void(std::string_view)>& on_data) const {
  std::string reason;
  request.on_data = [&](const http::Response& head, std::string_view data) {
    if (!head.ok()) return (reason += data).size() < longest_reason;
    on_data(data);
    return true;
  };
  const int status = exchange(request).status;
  accepted({.status = status, .body = std::move(reason)});
}

http::Response Engine::exchange(const http::Request& request) const {
  try {
    return http::send(request);
  } catch (const http::Error& error) {
    throw_unreachable(error);
  }
}

os::Fd Engine::open(const http::Request& request) const {
  try {
    http::Upgrade upgrade = http::upgrade(request);
    if (!upgrade.socket) throw Refusal(upgrade.response);
    return std::move(upgrade.socket);
  } catch (const http::Error& error) {
    throw_unreachable(error);
  }
}

os::Fd Engine::hijack(http::Request request) const {
  request.headers.push_back({"Connection", "Upgrade"});
  request.headers.push_back({"Upgrade", "tcp"});
  return open(request);
}

void Engine::throw_unreachable(const http::Error& error) const {
  if (error.kind() != http::Error::Kind::connect) {
    throw std::runtime_error(
        fmt::format("lost contact with Docker at {}: {}", address(), error.cause()));
  }
  const bool is_forbidden =
      error.cause().ends_with(std::make_error_code(std::errc::permission_denied).message());
  throw std::runtime_error(
      fmt::format("cannot reach Docker at {}: {} ({})", address(), error.cause(),
                  is_forbidden ? "is this user in the docker group?" : "is it running?"));
}

}  // namespace drivers::docker
