#include "drivers/docker/settings.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/driver.hpp"
#include "jobspec/support/digest.hpp"
#include "os/files.hpp"

namespace drivers::docker {
namespace {

std::string config_folder(const os::Environment& environment) {
  const std::string chosen = setting(environment, "DOCKER_CONFIG");
  return chosen.empty() ? setting(environment, "HOME") + "/.docker" : chosen;
}

Json read_json_file(const std::string& path) {
  // Under sudo or su, HOME may be a folder that this user cannot enter.
  const std::string text = os::exists(path) ? os::read_file(path) : "";
  if (text.empty()) return {};
  Json parsed = parse_json(text);
  if (!parsed.is_object()) throw Unrecoverable(path + " is not a JSON object");
  return parsed;
}

std::string address_of_context(const os::Environment& environment, const std::string& name) {
  const std::string path = fmt::format("{}/contexts/meta/{}/meta.json", config_folder(environment),
                                       jobspec::hex_digest(jobspec::HashAlgorithm::sha256, name));
  std::string address = text_at(read_json_file(path), "/Endpoints/docker/Host");
  if (address.empty()) {
    throw Unrecoverable(
        fmt::format("there is no Docker context \"{}\" in {}", name, config_folder(environment)));
  }
  return address;
}

std::string usual_socket(const os::Environment& environment) {
  jobspec::Strings sockets = {"/var/run/docker.sock"};
  if (const std::string own = setting(environment, "XDG_RUNTIME_DIR"); !own.empty()) {
    sockets.push_back(own + "/docker.sock");
    sockets.push_back(own + "/podman/podman.sock");
  }
  sockets.emplace_back("/run/podman/podman.sock");
  const auto found = std::ranges::find_if(sockets, os::exists);
  return found == sockets.end() ? sockets.front() : *found;
}

}  // namespace

std::string setting(const os::Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

Json read_user_config(const os::Environment& environment) {
  return read_json_file(config_folder(environment) + "/config.json");
}

std::string engine_address(const os::Environment& environment) {
  if (std::string host = setting(environment, "DOCKER_HOST"); !host.empty()) return host;
  std::string context = setting(environment, "DOCKER_CONTEXT");
  if (context.empty()) context = text_at(read_user_config(environment), "/currentContext");
  if (!context.empty() && context != "default") return address_of_context(environment, context);
  return "unix://" + usual_socket(environment);
}

}  // namespace drivers::docker
