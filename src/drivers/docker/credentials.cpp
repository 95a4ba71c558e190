#include "drivers/docker/credentials.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/docker/settings.hpp"
#include "drivers/host_process.hpp"
#include "jobspec/support/encoding.hpp"
#include "jobspec/support/text.hpp"

namespace drivers::docker {
namespace {

std::string registry_of(std::string server) {
  if (const std::size_t scheme = server.find("://"); scheme != std::string::npos) {
    server.erase(0, scheme + 3);
  }
  server = server.substr(0, server.find('/'));
  return server == "index.docker.io" || server == "registry-1.docker.io" ? "docker.io" : server;
}

// The name under which `docker login` files a registry.
std::string server_of(const std::string& registry) {
  return registry_of(registry) == "docker.io" ? "https://index.docker.io/v1/" : registry;
}

const Json& entry_for(const Json& entries, const std::string& registry) {
  static const Json none;
  for (const auto& entry : entries.items()) {
    if (registry_of(entry.key()) == registry_of(registry)) return entry.value();
  }
  return none;
}

Json login_from_helper(const std::string& helper, const std::string& registry,
                       const os::Environment& environment, int cancel_fd) {
  const std::string name = "docker-credential-" + helper;
  const auto program = os::find_in_path(name, os::value_in(environment, "PATH"));
  if (!program) throw std::runtime_error(name + " is not on PATH");

  os::Pipe question = os::make_pipe();
  os::Pipe answer = os::make_pipe();
  os::Pipe complaint = os::make_pipe();
  if (!os::write_all(question.writer.get(), server_of(registry))) os::throw_errno(name);
  question.writer.close();
  const int code =
      run_host_command({.program = *program, .args = {name, "get"}, .environment = environment},
                       {.command = {name},
                        .in = question.reader.get(),
                        .out = answer.writer.get(),
                        .err = complaint.writer.get(),
                        .timeout = std::chrono::minutes(1),
                        .cancel_fd = cancel_fd});
  // Not to the end: an agent that the helper has started may keep the pipe open.
  const auto written_to = [](const os::Pipe& pipe) {
    std::string text(65536, '\0');
    os::set_nonblocking(pipe.reader.get());
    text.resize(os::read_some(pipe.reader.get(), text).value_or(0));
    return text;
  };
  const std::string output = written_to(answer);
  const Json found = parse_json(output);
  if (code != 0) {
    const std::string reason = (found.is_object() ? "" : output) + written_to(complaint);
    if (reason.find("credentials not found") != std::string::npos) return {};
    throw std::runtime_error(fmt::format("{} exited with code {}: {}", name, code,
                                         jobspec::printable(jobspec::trim(reason))));
  }
  if (!found.is_object()) throw std::runtime_error(name + " did not print a JSON object");
  const std::string user = text_at(found, "/Username");
  const std::string secret = text_at(found, "/Secret");
  if (secret.empty()) return {};
  if (user == "<token>") return {{"identitytoken", secret}};
  return {{"username", user}, {"password", secret}};
}

Json login_from_entry(const Json& entry) {
  Json login;
  for (const std::string key : {"username", "password", "identitytoken", "registrytoken"}) {
    if (const std::string value = text_at(entry, "/" + key); !value.empty()) login[key] = value;
  }
  if (const std::string encoded = text_at(entry, "/auth"); !encoded.empty()) {
    const std::string pair = jobspec::base64_decode(encoded).value_or("");
    const std::size_t colon = pair.find(':');
    if (colon == std::string::npos) {
      throw std::runtime_error("its \"auth\" in config.json is not user:password in base64");
    }
    login["username"] = pair.substr(0, colon);
    login["password"] = pair.substr(colon + 1);
  }
  return login;
}

Json stored_login(const std::string& registry, const os::Environment& environment, int cancel_fd) {
  const Json user_config = read_user_config(environment);
  std::string helper = text_at(entry_for(value_at(user_config, "/credHelpers"), registry), "");
  if (helper.empty()) helper = text_at(user_config, "/credsStore");
  Json login =
      helper.empty() ? Json() : login_from_helper(helper, registry, environment, cancel_fd);
  if (!login.is_null()) return login;
  return login_from_entry(entry_for(value_at(user_config, "/auths"), registry));
}

}  // namespace

std::string registry_login(const Json& config, const std::string& registry,
                           const os::Environment& environment, int cancel_fd) {
  Json login = login_from_entry(value_at(config, "/auth"));
  try {
    if (login.is_null()) login = stored_login(registry, environment, cancel_fd);
  } catch (const std::exception& error) {
    if (flag_at(config, "/auth_soft_fail")) return "";
    throw std::runtime_error(fmt::format(
        "cannot get the credentials for {}: {} (auth_soft_fail = true would pull without them)",
        registry, error.what()));
  }
  if (login.is_null()) return "";
  const std::string server = text_at(config, "/auth/server_address");
  login["serveraddress"] = server.empty() ? server_of(registry) : server;
  if (const std::string email = text_at(config, "/auth/email"); !email.empty()) {
    login["email"] = email;
  }
  return jobspec::base64_encode(login.dump(-1, ' ', false, Json::error_handler_t::replace),
                                jobspec::Base64Alphabet::url);
}

}  // namespace drivers::docker
