#include "os/interfaces.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <array>
#include <charconv>
#include <memory>

#include "os/fd.hpp"

namespace os {
namespace {

std::string address_text(const sockaddr& address) {
  const void* bytes = &reinterpret_cast<const sockaddr_in&>(address).sin_addr;
  if (address.sa_family == AF_INET6)
    bytes = &reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(address.sa_family, bytes, text.data(), text.size());
  return text.data();
}

// As "0" and "1". Empty for text that is no address.
std::string address_bits(const std::string& text) {
  const bool is_v6 = text.find(':') != std::string::npos;
  std::array<unsigned char, sizeof(in6_addr)> bytes{};
  if (inet_pton(is_v6 ? AF_INET6 : AF_INET, text.c_str(), bytes.data()) != 1) return "";
  std::string bits(is_v6 ? 128 : 32, '0');
  for (std::size_t at = 0; at < bits.size(); ++at) {
    if ((bytes[at / 8] & (0x80U >> (at % 8))) != 0) bits[at] = '1';
  }
  return bits;
}

}  // namespace

std::vector<InterfaceAddress> interface_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) throw_errno("cannot list the network interfaces");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  std::vector<InterfaceAddress> found;
  for (const int family : {AF_INET, AF_INET6}) {
    for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
      if (each->ifa_addr == nullptr || each->ifa_addr->sa_family != family) continue;
      if ((each->ifa_flags & IFF_UP) == 0) continue;
      found.push_back({.name = each->ifa_name,
                       .address = address_text(*each->ifa_addr),
                       .is_loopback = (each->ifa_flags & IFF_LOOPBACK) != 0});
    }
  }
  return found;
}

bool is_in_network(const std::string& address, const std::string& network) {
  const std::size_t slash = network.find('/');
  const std::string bits = address_bits(address);
  const std::string network_bits = address_bits(network.substr(0, slash));
  std::size_t prefix = bits.size();
  if (slash != std::string::npos) {
    std::from_chars(network.data() + slash + 1, network.data() + network.size(), prefix);
  }
  return !bits.empty() && bits.size() == network_bits.size() &&
         bits.starts_with(network_bits.substr(0, prefix));
}

}  // namespace os
