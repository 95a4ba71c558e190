#pragma once

#include <string>
#include <vector>

// This machine's network interfaces.
namespace os {

struct InterfaceAddress {
  std::string name;
  std::string address;
  bool is_loopback = false;
};

// Of the interfaces that are up, IPv4 first.
[[nodiscard]] std::vector<InterfaceAddress> interface_addresses();

// Whether the address lies in a network such as "10.0.0.0/8". False if either is malformed.
[[nodiscard]] bool is_in_network(const std::string& address, const std::string& network);

}  // namespace os
