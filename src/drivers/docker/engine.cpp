#include "drivers/docker/engine.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/docker/settings.hpp"
#include "drivers/driver.hpp"
#include "jobspec/support/text.hpp"

namespace drivers::docker {
namespace {

// A busy engine can take most of a minute to make a container. Past this, it has hung.
constexpr std::chrono::minutes call_timeout{5};
constexpr std::chrono::seconds ping_timeout{30};

std::string reason_in(const http::Response& response) {
  std::string reason = text_at(parse_json(response.body), "/message");
  if (reason.empty()) reason = fmt::format("status {} {}", response.status, response.body);
  return jobspec::printable(jobspec::trim(reason));
}

}  // namespace

Refusal::Refusal(const http::Response& response)
    : std::runtime_error(reason_in(response)), status(response.status) {}

std::string agree_on_version(std::string_view offered) {
  constexpr long long newest = 44;  // Docker 29 refuses anything older.
  const auto minor =
      offered.starts_with("1.") ? jobspec::parse_integer(offered.substr(2)) : std::nullopt;
  return fmt::format("1.{}", std::min(minor.value_or(newest), newest));
}

Engine::Engine(const os::Environment& environment) : address_(engine_address(environment)) {
  constexpr std::string_view local = "unix://";
  constexpr std::string_view tcp = "tcp://";
  const bool wants_tls = !setting(environment, "DOCKER_TLS_VERIFY").empty();
  if (address_.starts_with(local)) {
    socket_ = address_.substr(local.size());
    base_url_ = "http://docker";
  } else if (address_.starts_with(tcp) && !wants_tls) {
    base_url_ = "http://" + address_.substr(tcp.size());
    if (base_url_.ends_with('/')) base_url_.pop_back();
  } else {
    throw Unrecoverable(fmt::format(
        "cannot use Docker at {}: runner needs an engine that shares this host's folders, at a "
        "unix:// address or a tcp:// one without TLS",
        http::without_secrets(address_)));
  }
  http::Request ping = request("GET", "/_ping");
  ping.timeout = ping_timeout;
  base_url_ += "/v" + agree_on_version(send(ping).header("Api-Version"));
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
          .url = base_url_ + path,
          .unix_socket = socket_,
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
  try {
    http::Response response = http::send(request);
    constexpr int done_already = 304;
    if (!response.ok() && response.status != done_already) throw Refusal(response);
    return response;
  } catch (const http::Error& error) {
    throw_unreachable(error);
  }
}

os::Fd Engine::open(const http::Request& request) const {
  try {
    const http::Upgrade upgrade = http::upgrade(request);
    if (upgrade.socket < 0) throw Refusal(upgrade.response);
    return os::Fd(upgrade.socket);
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
  const std::string_view whole = error.what();
  const std::string_view cause = jobspec::trim(whole.substr(whole.rfind(':') + 1));
  if (error.kind() != http::Error::Kind::connect) {
    throw std::runtime_error(fmt::format("lost contact with Docker at {}: {}", address_, cause));
  }
  const bool is_forbidden = cause == std::make_error_code(std::errc::permission_denied).message();
  throw std::runtime_error(
      fmt::format("cannot reach Docker at {}: {} ({})", address_, cause,
                  is_forbidden ? "is this user in the docker group?" : "is it running?"));
}

}  // namespace drivers::docker
