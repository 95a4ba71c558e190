#include "setup/ports.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "jobspec/support/text.hpp"
#include "os/files.hpp"
#include "os/host.hpp"
#include "os/lock.hpp"
#include "os/tcp.hpp"

namespace setup {
namespace {

constexpr const char* loopback = "127.0.0.1";

// Nomad's range, unless the kernel takes outgoing ports from it: then the widest gap beside those.
os::PortRange dynamic_ports() {
  constexpr os::PortRange usual{20000, 32000};
  const os::PortRange outgoing = os::outgoing_ports();
  if (outgoing.first > usual.last || outgoing.last < usual.first) return usual;
  const os::PortRange below{1025, outgoing.first - 1};
  const os::PortRange above{outgoing.last + 1, 65535};
  const os::PortRange gap = below.last - below.first > above.last - above.first ? below : above;
  return gap.last - gap.first >= 100 ? gap : usual;
}

}  // namespace

PortBook::PortBook(const store::DataDir& data_dir)
    : path_(data_dir.port_locks()), random_(os::random_seed()) {}

std::vector<model::AssignedPort> PortBook::assign(const model::JobState& job,
                                                  const model::Alloc& alloc) {
  release(alloc.id);
  const std::string ip = job.options.publish_ip.empty() ? loopback : job.options.publish_ip;
  std::vector<model::AssignedPort> ports;
  for (const jobspec::Port& port : job.group_of(alloc).network.ports) {
    ports.push_back(
        {port.label, ip, port.static_port, std::max(port.to, 0), port.static_port != 0});
    if (ports.back().is_static) reserve_static(ports.back(), alloc.id);
  }
  for (model::AssignedPort& port : ports) {
    if (!port.is_static) port.port = reserve_dynamic(port, alloc);
  }
  return ports;
}

void PortBook::reclaim(const model::Alloc& alloc) {
  for (const model::AssignedPort& port : alloc.network.ports) reserve(port.port, alloc.id);
}

void PortBook::release(const std::string& alloc_id) {
  std::erase_if(holders_, [&](const auto& held) {
    if (held.second == alloc_id) os::unlock(locks_.get(), held.first);
    return held.second == alloc_id;
  });
}

bool PortBook::reserve(int port, const std::string& alloc_id) {
  if (!locks_) locks_ = os::open_file(path_, O_RDWR | O_CREAT);
  if (holders_.contains(port) || !os::try_lock(locks_.get(), port)) return false;
  holders_.emplace(port, alloc_id);
  return true;
}

// A task may bind every address, so the port must be free on all of them.
bool PortBook::reserve_if_free(const std::string& ip, int port, const std::string& alloc_id) {
  if (os::why_cannot_listen(ip, port) || os::why_cannot_listen("0.0.0.0", port)) return false;
  return reserve(port, alloc_id);
}

void PortBook::reserve_static(const model::AssignedPort& port, const std::string& alloc_id) {
  std::optional<std::string> why = os::why_cannot_listen(port.ip, port.port);
  if (!why && !reserve(port.port, alloc_id)) why = "it is in use by another allocation";
  if (!why) return;
  throw std::runtime_error(fmt::format("port \"{}\" cannot have {}: {}", port.label,
                                       host_and_port(port.ip, port.port), *why));
}

int PortBook::reserve_dynamic(const model::AssignedPort& port, const model::Alloc& alloc) {
  const model::AssignedPort* old = find_port(alloc.network, port.label);
  if (old != nullptr && reserve_if_free(port.ip, old->port, alloc.id)) return old->port;
  static const os::PortRange range = dynamic_ports();
  const int count = range.last - range.first + 1;
  const int start = static_cast<int>(random_.below(count));
  for (int step = 0; step < count; ++step) {
    const int number = range.first + (start + step) % count;
    if (reserve_if_free(port.ip, number, alloc.id)) return number;
  }
  throw std::runtime_error(fmt::format(
      "port \"{}\": none from {} to {} is free on {}: {}", port.label, range.first, range.last,
      port.ip, os::why_cannot_listen(port.ip, range.first).value_or("in use")));
}

const model::AssignedPort* find_port(const model::Network& network,
                                     const std::string& label_or_number) {
  const std::optional<long long> number = jobspec::parse_integer(label_or_number);
  const auto found = std::ranges::find_if(network.ports, [&](const model::AssignedPort& port) {
    return port.label == label_or_number ||
           (number && (*number == port.port || *number == port.to));
  });
  return found == network.ports.end() ? nullptr : &*found;
}

std::string dialable_ip(const std::string& ip) {
  if (ip == "::") return "::1";
  return ip == "0.0.0.0" ? loopback : ip;
}

std::string host_and_port(const std::string& ip, int port) {
  const bool is_v6 = ip.find(':') != std::string::npos;
  return is_v6 ? fmt::format("[{}]:{}", ip, port) : fmt::format("{}:{}", ip, port);
}

}  // namespace setup
