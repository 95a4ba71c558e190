#include "drivers/docker/host_names.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "drivers/docker/mounts.hpp"
#include "drivers/driver.hpp"
#include "jobspec/support/text.hpp"
#include "os/files.hpp"

namespace drivers::docker {
namespace {

jobspec::Dns dns_in(const Json& config) {
  return {.servers = texts_at(config, "/dns_servers"),
          .searches = texts_at(config, "/dns_search_domains"),
          .options = texts_at(config, "/dns_options")};
}

jobspec::Dns overlaid(jobspec::Dns dns, const jobspec::Dns& above) {
  if (!above.servers.empty()) dns.servers = above.servers;
  if (!above.searches.empty()) dns.searches = above.searches;
  if (!above.options.empty()) dns.options = above.options;
  return dns;
}

std::string resolver_file(const jobspec::Dns& dns) {
  if (dns.servers.empty()) {
    throw Unrecoverable(
        "in a shared network, dns_search_domains and dns_options need dns_servers beside them; or "
        "set them in the group's network.dns block");
  }
  std::string text;
  for (const std::string& server : dns.servers) text += fmt::format("nameserver {}\n", server);
  if (!dns.searches.empty()) text += fmt::format("search {}\n", jobspec::join(dns.searches, " "));
  if (!dns.options.empty()) text += fmt::format("options {}\n", jobspec::join(dns.options, " "));
  return text;
}

std::string hosts_file(const Sandbox& sandbox, const jobspec::Strings& extra_hosts) {
  std::string text =
      fmt::format("127.0.0.1 localhost {}\n::1 localhost\n", group_hostname(sandbox));
  for (const std::string& entry : extra_hosts) {
    const std::size_t colon = entry.find(':');
    if (colon == std::string::npos) {
      throw Unrecoverable(fmt::format("extra_hosts entry \"{}\" is not host:address", entry));
    }
    const std::string address = entry.substr(colon + 1);
    text += fmt::format("{} {}\n",
                        address == "host-gateway" ? sandbox.network.container_gateway : address,
                        entry.substr(0, colon));
  }
  return text;
}

}  // namespace

std::string group_hostname(const Sandbox& sandbox) {
  return sandbox.hostname.empty() ? sandbox.alloc_id.substr(0, 8) : sandbox.hostname;
}

void add_names(Json& host, const Sandbox& sandbox, const Json& config) {
  const jobspec::Dns dns = overlaid(sandbox.dns, dns_in(config));
  if (!dns.servers.empty()) host["Dns"] = dns.servers;
  if (!dns.searches.empty()) host["DnsSearch"] = dns.searches;
  if (!dns.options.empty()) host["DnsOptions"] = dns.options;
  if (config.contains("extra_hosts")) host["ExtraHosts"] = config["extra_hosts"];
}

void mount_name_files(Json& host, const Launch& launch, const Json& config) {
  const auto mount = [&](const std::string& name, const std::string& text) {
    const std::string file = os::join_path(launch.task_folder(), name);
    os::write_file(file, text);
    add_bind(host, {.host_path = file, .task_path = "/etc/" + name});
  };
  if (const jobspec::Dns own = dns_in(config); own != jobspec::Dns{}) {
    mount("resolv.conf", resolver_file(overlaid(launch.sandbox.dns, own)));
  }
  if (const jobspec::Strings extra = texts_at(config, "/extra_hosts"); !extra.empty()) {
    mount("hosts", hosts_file(launch.sandbox, extra));
  }
}

}  // namespace drivers::docker
