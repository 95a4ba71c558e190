#include "cli/remote/options.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/remote/commands.hpp"
#include "http/url.hpp"
#include "jobspec/support/text.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"

namespace cli::remote {
namespace {

struct Option {
  Flag flag;
  const char* variable;
  std::string http::Tls::* tls_field = nullptr;
};

constexpr Flag address_flag{"address", "URL", "Use the Nomad cluster there, not this host"};
constexpr Option token_option{
    {"token", "TOKEN", "With -address: the ACL token (default: $NOMAD_TOKEN)"}, "NOMAD_TOKEN"};
constexpr Option namespace_option{
    {"namespace", "NAME", "With -address: the namespace (default: $NOMAD_NAMESPACE)"},
    "NOMAD_NAMESPACE"};
constexpr Option region_option{
    {"region", "NAME", "With -address: the region (default: $NOMAD_REGION)"}, "NOMAD_REGION"};
constexpr Option options[] = {
    token_option,
    namespace_option,
    region_option,
    {{"ca-cert", "FILE", "With -address: trust this authority (default: $NOMAD_CACERT)"},
     "NOMAD_CACERT",
     &http::Tls::ca_file},
    {{"client-cert", "FILE", "With -address: show this certificate (default: $NOMAD_CLIENT_CERT)"},
     "NOMAD_CLIENT_CERT",
     &http::Tls::cert_file},
    {{"client-key", "FILE", "The key of -client-cert (default: $NOMAD_CLIENT_KEY)"},
     "NOMAD_CLIENT_KEY",
     &http::Tls::key_file},
    {{"tls-server-name", "NAME",
      "With -address: the name to verify (default: $NOMAD_TLS_SERVER_NAME)"},
     "NOMAD_TLS_SERVER_NAME",
     &http::Tls::server_name},
};

std::string value_of(const Arguments& arguments, const Option& option) {
  const std::optional<std::string> given = arguments.value(option.flag.name);
  if (given == "") throw std::runtime_error(fmt::format("-{} is empty", option.flag.name));
  return given ? *given : os::get_env(option.variable).value_or("");
}

// The messages leave out what was typed, which may hold a password.
std::string checked_address(const Arguments& arguments) {
  std::string address = arguments.value("address").value_or("");
  const http::Url url = http::split_url(address);
  if ((url.scheme != "http" && url.scheme != "https") || url.host.empty() ||
      address.find_first_of("?# \t\r\n") != std::string::npos) {
    throw std::runtime_error("-address needs a URL such as https://nomad.example.com:4646");
  }
  while (address.ends_with('/')) address.pop_back();
  return address;
}

http::Tls chosen_tls(const Arguments& arguments, bool is_https) {
  http::Tls tls;
  for (const Option& option : options) {
    if (option.tls_field == nullptr) continue;
    if (is_https) {
      tls.*option.tls_field = value_of(arguments, option);
    } else if (arguments.has(option.flag.name)) {
      throw std::runtime_error(fmt::format("-{} needs an https address", option.flag.name));
    }
  }
  for (const std::string& path : {tls.ca_file, tls.cert_file, tls.key_file}) {
    if (!path.empty() && access(path.c_str(), R_OK) != 0) os::throw_errno("cannot read " + path);
  }
  if (tls.cert_file.empty() != tls.key_file.empty()) {
    throw std::runtime_error("-client-cert and -client-key need each other");
  }
  return tls;
}

}  // namespace

std::vector<Flag> with_cluster_flags(std::vector<Flag> flags) {
  flags.push_back(address_flag);
  for (const Option& option : options) flags.push_back(option.flag);
  return flags;
}

bool is_chosen(const Arguments& arguments) {
  if (arguments.has(address_flag.name)) return true;
  for (const Option& option : options) {
    if (!arguments.has(option.flag.name)) continue;
    throw std::runtime_error(fmt::format("-{} needs -address", option.flag.name));
  }
  return false;
}

Connection connection_from(const Arguments& arguments) {
  arguments.forbid_with("address", {"data-dir"});
  Connection connection{.address = checked_address(arguments),
                        .token = std::string(jobspec::trim(value_of(arguments, token_option))),
                        .name_space = value_of(arguments, namespace_option),
                        .region = value_of(arguments, region_option)};
  if (jobspec::printable(connection.token) != connection.token) {
    throw std::runtime_error("the token holds a control character");
  }
  connection.tls = chosen_tls(arguments, http::split_url(connection.address).scheme == "https");
  return connection;
}

}  // namespace cli::remote
