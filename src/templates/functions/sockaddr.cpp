// The everyday part of go-sockaddr's language: choosing among this host's addresses.
#include <re2/re2.h>

#include <algorithm>

#include "jobspec/support/letter_case.hpp"
#include "jobspec/support/text.hpp"
#include "os/interfaces.hpp"
#include "templates/function.hpp"
#include "templates/pattern.hpp"

namespace templates {
namespace {

using os::InterfaceAddress;

bool is_private_address(const InterfaceAddress& found) {
  return std::ranges::any_of(
      std::initializer_list<const char*>{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16",
                                         "100.64.0.0/10", "fc00::/7"},
      [&](const char* network) { return os::is_in_network(found.address, network); });
}

bool is_public_address(const InterfaceAddress& found) {
  return !is_private_address(found) && !found.is_loopback &&
         !os::is_in_network(found.address, "169.254.0.0/16") &&
         !os::is_in_network(found.address, "fe80::/10");
}

bool is_any_address(const InterfaceAddress&) { return true; }

template <bool (*is_wanted)(const InterfaceAddress&)>
Value interfaces(const Call& call) {
  constexpr std::size_t cost_of_asking = 16384;
  call.session.spend(cost_of_asking);
  List found;
  for (const InterfaceAddress& each : os::interface_addresses()) {
    if (!is_wanted(each)) continue;
    const bool is_v6 = each.address.find(':') != std::string::npos;
    const bool is_forwardable = is_private_address(each) || is_public_address(each);
    found.push_back(record("IfAddr", {{"name", each.name},
                                      {"address", each.address},
                                      {"type", is_v6 ? "IPv6" : "IPv4"},
                                      {"flags", each.is_loopback ? "up|loopback"
                                                : is_forwardable ? "up|forwardable"
                                                                 : "up"}}));
  }
  return found;
}

const std::string& attribute_of(const Value& interface, std::string_view name) {
  if (const Value* value = interface.object().find(name)) return value->text();
  throw Failure("the attributes are name, address, type and flags");
}

Value first_attribute(const Value& list, std::string_view name) {
  return list.list().empty() ? "" : attribute_of(list.list().front(), name);
}

bool is_selected(const Call& call, const Value& interface) {
  const std::string& selector = call.text(0);
  if (selector == "name" || selector == "address") {
    return RE2::PartialMatch(attribute_of(interface, selector), *compile(call, 1));
  }
  return std::ranges::any_of(jobspec::split(call.text(1), "|"), [&](const std::string& wanted) {
    if (selector == "network") return os::is_in_network(attribute_of(interface, "address"), wanted);
    const std::string& has = attribute_of(interface, selector == "flag" ? "flags" : selector);
    return jobspec::lower_case(has).find(jobspec::lower_case(wanted)) != std::string::npos;
  });
}

template <bool keeps>
Value select_interfaces(const Call& call) {
  List kept = call[2].list();
  std::erase_if(kept, [&](const Value& each) { return is_selected(call, each) != keeps; });
  return kept;
}

template <bool (*is_wanted)(const InterfaceAddress&)>
Value first_address(const Call& call) {
  return first_attribute(interfaces<is_wanted>(call), "address");
}

Value interface_address(const Call& call) {
  const auto pattern = compile(call, 0);
  List found = interfaces<is_any_address>(call).list();
  std::erase_if(found, [&](const Value& each) {
    return !RE2::PartialMatch(attribute_of(each, "name"), *pattern) ||
           !attribute_of(each, "flags").ends_with("forwardable");
  });
  return first_attribute(found, "address");
}

Value limit_interfaces(const Call& call) {
  List kept = call[1].list();
  kept.resize(std::clamp<Integer>(call[0].integer(), 0, std::ssize(kept)));
  return kept;
}

Value join_attributes(const Call& call) {
  jobspec::Strings parts;
  for (const Value& each : call[2].list()) parts.push_back(attribute_of(each, call.text(0)));
  return jobspec::join(parts, call.text(1));
}

constexpr Function address_queries[] = {
    {"GetAllInterfaces", 0, 0, interfaces<is_any_address>},
    {"GetPrivateInterfaces", 0, 0, interfaces<is_private_address>},
    {"GetPublicInterfaces", 0, 0, interfaces<is_public_address>},
    {"GetPrivateIP", 0, 0, first_address<is_private_address>},
    {"GetPublicIP", 0, 0, first_address<is_public_address>},
    {"GetInterfaceIP", 1, 1, interface_address},
    {"include", 3, 3, select_interfaces<true>},
    {"exclude", 3, 3, select_interfaces<false>},
    {"limit", 2, 2, limit_interfaces},
    {"join", 3, 3, join_attributes},
    {"attr", 2, 2, [](const Call& call) { return first_attribute(call[1], call.text(0)); }},
};

}  // namespace

Functions sockaddr_functions() { return address_queries; }

}  // namespace templates
