#include "drivers/docker/settings.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/driver.hpp"
#include "http/http.hpp"
#include "http/url.hpp"
#include "jobspec/support/digest.hpp"
#include "os/files.hpp"

namespace drivers::docker {
namespace {

std::string config_folder(const os::Environment& environment) {
  const std::string chosen = os::value_in(environment, "DOCKER_CONFIG");
  return chosen.empty() ? os::value_in(environment, "HOME") + "/.docker" : chosen;
}

Json read_json_file(const std::string& path) {
  // Under sudo or su, HOME may be a folder that this user cannot enter.
  const std::string text = os::exists(path) ? os::read_file(path) : "";
  if (text.empty()) return {};
  Json parsed = parse_json(text);
  if (!parsed.is_object()) throw Unrecoverable(path + " is not a JSON object");
  return parsed;
}

EngineAddress read_address(const std::string& text, bool wants_tls) {
  if (constexpr std::string_view local = "unix://"; text.starts_with(local)) {
    return {text, "http://docker", text.substr(local.size())};
  }
  http::Url url = http::split_url(text.find("://") == std::string::npos ? "tcp://" + text : text);
  if (url.scheme != "tcp" || wants_tls) {
    throw Unrecoverable(fmt::format(
        "cannot use Docker at {}: runner needs an engine that shares this host's folders, at a "
        "unix:// address or a tcp:// one without TLS",
        http::without_secrets(text)));
  }
  url.scheme = "http";
  if (url.host.empty()) url.host = "localhost";
  if (url.port.empty()) url.port = "2375";
  if (url.path.ends_with('/')) url.path.pop_back();
  return {.text = http::without_secrets(text), .url = url.text()};
}

EngineAddress address_of_context(const os::Environment& environment, const std::string& name) {
  const std::string folder = config_folder(environment);
  const std::string id = jobspec::hex_digest(jobspec::HashAlgorithm::sha256, name);
  const Json meta = read_json_file(fmt::format("{}/contexts/meta/{}/meta.json", folder, id));
  const std::string address = text_at(meta, "/Endpoints/docker/Host");
  if (address.empty()) {
    throw Unrecoverable(fmt::format("there is no Docker context \"{}\" in {}", name, folder));
  }
  return read_address(address, os::exists(fmt::format("{}/contexts/tls/{}/docker", folder, id)) ||
                                   flag_at(meta, "/Endpoints/docker/SkipTLSVerify"));
}

std::string usual_socket(const os::Environment& environment) {
  jobspec::Strings sockets = {"/var/run/docker.sock"};
  if (const std::string own = os::value_in(environment, "XDG_RUNTIME_DIR"); !own.empty()) {
    sockets.push_back(own + "/docker.sock");
    sockets.push_back(own + "/podman/podman.sock");
  }
  sockets.emplace_back("/run/podman/podman.sock");
  const auto found = std::ranges::find_if(sockets, os::exists);
  return found == sockets.end() ? sockets.front() : *found;
}

}  // namespace

Json read_user_config(const os::Environment& environment) {
  return read_json_file(config_folder(environment) + "/config.json");
}

EngineAddress engine_address(const os::Environment& environment) {
  if (const std::string host = os::value_in(environment, "DOCKER_HOST"); !host.empty()) {
    return read_address(host, !os::value_in(environment, "DOCKER_TLS_VERIFY").empty() ||
                                  !os::value_in(environment, "DOCKER_TLS").empty());
  }
  std::string context = os::value_in(environment, "DOCKER_CONTEXT");
  if (context.empty()) context = text_at(read_user_config(environment), "/currentContext");
  if (!context.empty() && context != "default") return address_of_context(environment, context);
  return read_address("unix://" + usual_socket(environment), false);
}

}  // namespace drivers::docker
