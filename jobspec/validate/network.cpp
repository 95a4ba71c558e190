#include <fmt/core.h>

#include <algorithm>

#include "jobspec/resolve/resolve.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/validate/rules.hpp"

namespace jobspec {
namespace {

void check_network_mode(const Settings& network, Findings& findings) {
  const std::string mode = network.text("mode");
  const NameSet modes{"host", "bridge", "none"};
  if (mode == "cni" || mode.starts_with("cni/")) {
    findings.refuse(network.span_of("mode"), "a CNI network", R"(use mode = "bridge")");
  } else if (!modes.contains(mode)) {
    findings.error(network.span_of("mode"), fmt::format("unknown network mode \"{}\"", mode),
                   findings.suggest(mode, modes));
  }
}

// A host task always uses the host's network as it is.
void note_idle_settings(const Settings& network, bool has_container, Findings& findings) {
  const Block& block = network.block();
  if (network.text("mode") != "bridge") findings.note_idle(block, {"hostname"}, "without a bridge");
  if (has_container) return;
  constexpr std::string_view unless = "without a container";
  findings.note_idle(block, {"dns"}, unless);
  if (network.text("mode") != "host") findings.note_idle(block, {"mode"}, unless);
  for (const Block& port : block.children("port")) findings.note_idle(port, {"to"}, unless);
}

// The group's network blocks are merged into one, so they must agree.
void check_networks_agree(const std::vector<Settings>& networks, Findings& findings) {
  for (const std::string_view field : {"mode", "hostname", "dns"}) {
    const Settings* first = nullptr;
    for (const Settings& network : networks) {
      if (!network.sets(field)) continue;
      if (first == nullptr) {
        first = &network;
      } else if (field == "dns" || first->text(field) != network.text(field)) {
        findings.error(network.span_of(field),
                       fmt::format("this group's network has its {} already", field));
      }
    }
  }
}

class PortClaims {
 public:
  explicit PortClaims(Findings& findings) : findings_(findings) {}

  void claim(const Settings& port) {
    const std::string label = port.text("name");
    if (!label.empty() && !labels_.insert(label).second) {
      findings_.error(port.span_of("name"),
                      fmt::format("this group has a port \"{}\" already", label));
    }
    if (label.find('=') != std::string::npos) {
      findings_.error(port.span_of("name"),
                      "a port's label names variables, so it may not hold \"=\"");
    }
    const int number = port.integer("static");
    if (number <= 0) return;
    const auto [first, is_new] = numbers_.try_emplace(number, label);
    if (is_new) return;
    const bool suits_cluster = port.sets("host_network") || port.sets("ignore_collision");
    findings_.error(port.span_of("static"),
                    fmt::format("static port {} is taken by port \"{}\"", number, first->second),
                    suits_cluster ? "on one host, all of a group's ports are on one address" : "");
  }

  [[nodiscard]] bool has_static_port() const { return !numbers_.empty(); }

 private:
  Findings& findings_;
  NameSet labels_;
  std::map<int, std::string> numbers_;
};

}  // namespace

void check_network(const GroupScope& scope, Findings& findings) {
  const std::vector<Settings> networks = networks_of(scope.group);
  check_networks_agree(networks, findings);
  const bool has_container =
      std::ranges::any_of(scope.group.block().children("task"),
                          [](const Block& task) { return task.text("driver") == "docker"; });
  PortClaims claims(findings);
  for (const Settings& network : networks) {
    check_network_mode(network, findings);
    note_idle_settings(network, has_container, findings);
    for (const Settings& port : network.children("port")) claims.claim(port);
  }
  if (const int count = resolve_count(scope.group); count > 1 && claims.has_static_port()) {
    findings.warn(
        scope.group.span_of("count"),
        fmt::format("only one of these {} allocations can have the group's static port", count),
        "the others will wait; leave out static to give each a port of its own");
  }
}

void check_port_reference(const Block& block, const GroupScope& scope, Findings& findings) {
  constexpr long long highest_port = 65535;
  const std::string_view port = block.text("port");
  if (port.empty() || has_runtime_part(port) || !scope.ports.lacks(port)) return;
  const std::optional<long long> number = parse_integer(port);
  if (!number) {
    findings.error(block.span_of("port"), fmt::format("this group has no port \"{}\"", port),
                   scope.ports.names.empty() ? "declare it in the group's network block"
                                             : findings.suggest(port, scope.ports.names));
  } else if (*number < 1 || *number > highest_port) {
    findings.error(block.span_of("port"),
                   fmt::format("port must be from 1 to {}, not {}", highest_port, *number));
  }
}

}  // namespace jobspec
