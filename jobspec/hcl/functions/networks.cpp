#include <arpa/inet.h>
#include <fmt/core.h>

#include <array>

#include "jobspec/hcl/functions/function.hpp"
#include "jobspec/support/text.hpp"

namespace hcl {
namespace {

using Address = __uint128_t;

Address low_bits(std::size_t count) {
  return count >= 128 ? ~Address{0} : (Address{1} << count) - 1;
}

struct Network {
  Address first = 0;
  std::size_t prefix = 0;
  std::size_t width = 0;  // 32 or 128.

  [[nodiscard]] int family() const { return width == 32 ? AF_INET : AF_INET6; }
  [[nodiscard]] Address host_mask() const { return low_bits(width - prefix); }
  [[nodiscard]] Address last() const { return first | host_mask(); }
};

Network network_argument(const Call& call) {
  call.budget().spend(cost::node * 4);
  const std::string text = call.string(0);
  const std::size_t slash = text.find('/');
  Network network{.width = text.find(':') == std::string::npos ? 32U : 128U};
  const long long prefix =
      slash == std::string::npos ? -1 : jobspec::parse_integer(text.substr(slash + 1)).value_or(-1);
  std::array<unsigned char, 16> bytes{};
  if (prefix < 0 || static_cast<std::size_t>(prefix) > network.width ||
      inet_pton(network.family(), text.substr(0, slash).c_str(), bytes.data()) != 1) {
    throw ArgumentError(0, quote(text) + " is not a network such as \"10.0.0.0/16\"");
  }
  network.prefix = static_cast<std::size_t>(prefix);
  for (std::size_t index = 0; index < network.width / 8; ++index) {
    network.first = (network.first << 8U) | bytes[index];
  }
  network.first &= ~network.host_mask();
  return network;
}

std::string format_address(const Network& network, Address address) {
  std::array<unsigned char, 16> bytes{};
  for (std::size_t index = network.width / 8; index-- > 0; address >>= 8U) {
    bytes[index] = static_cast<unsigned char>(address);
  }
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(network.family(), bytes.data(), text.data(), text.size());
  return text.data();
}

Value network_value(const Network& network) {
  return Value::string(
      fmt::format("{}/{}", format_address(network, network.first), network.prefix));
}

// The first subnet whose prefix is longer by the argument at `index`.
Network narrowed(const Call& call, Network network, std::size_t index) {
  if (call.count(index) > network.width - network.prefix) {
    throw ArgumentError(index, fmt::format("a /{} has only {} bits left", network.prefix,
                                           network.width - network.prefix));
  }
  network.prefix += call.count(index);
  return network;
}

Value call_cidrhost(const Call& call) {
  const Network network = network_argument(call);
  const long long host = call.integer(1);
  const auto distance = static_cast<Address>(host < 0 ? -(host + 1) : host);
  if (distance > network.host_mask()) {
    throw ArgumentError(1, fmt::format("a /{} has no host {}", network.prefix, host));
  }
  return Value::string(
      format_address(network, host < 0 ? network.last() - distance : network.first + distance));
}

Value call_cidrnetmask(const Call& call) {
  const Network network = network_argument(call);
  return Value::string(format_address(network, ~network.host_mask()));
}

Value call_cidrsubnet(const Call& call) {
  Network subnet = narrowed(call, network_argument(call), 1);
  const Address number = call.count(2);
  if (number > low_bits(call.count(1))) {
    throw ArgumentError(2, fmt::format("it does not fit in {} bits", call.count(1)));
  }
  subnet.first += number * (subnet.host_mask() + 1);
  return network_value(subnet);
}

Value call_cidrsubnets(const Call& call) {
  const Network network = network_argument(call);
  Items subnets;
  Address last_used = 0;
  for (std::size_t index = 1; index < call.size(); ++index) {
    if (call.count(index) == 0) throw ArgumentError(index, "it must add at least one bit");
    Network subnet = narrowed(call, network, index);
    if (!subnets.empty()) {
      const Address boundary = last_used | subnet.host_mask();
      if (boundary >= network.last()) throw ArgumentError(index, "the network has no room left");
      subnet.first = boundary + 1;
    }
    last_used = subnet.last();
    subnets.push_back(network_value(subnet));
  }
  return Value::list(std::move(subnets));
}

}  // namespace

std::span<const Function> network_functions() {
  static constexpr Function functions[] = {
      {"cidrhost", 2, 2, call_cidrhost},
      {"cidrnetmask", 1, 1, call_cidrnetmask},
      {"cidrsubnet", 3, 3, call_cidrsubnet},
      {"cidrsubnets", 1, any_number, call_cidrsubnets},
  };
  return functions;
}

}  // namespace hcl
