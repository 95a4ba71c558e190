#pragma once

#include <map>
#include <string>

#include "model/ids.hpp"
#include "model/job_state.hpp"
#include "os/fd.hpp"
#include "store/data_dir.hpp"

namespace setup {

// The ports that one supervisor has set aside. Each is a lock on a byte of one file, so the jobs of
// a data dir never share a port, and a crash leaks none.
class PortBook {
 public:
  explicit PortBook(const store::DataDir& data_dir);

  // After a reboot it gives the allocation's old ports where they are free. Throws if a static one
  // is taken.
  [[nodiscard]] std::vector<model::AssignedPort> assign(const model::JobState& job,
                                                        const model::Alloc& alloc);
  // For a supervisor that takes over, when the tasks may be listening already.
  void reclaim(const model::Alloc& alloc);
  void release(const std::string& alloc_id);

 private:
  bool reserve(int port, const std::string& alloc_id);
  bool reserve_if_free(const std::string& ip, int port, const std::string& alloc_id);
  void reserve_static(const model::AssignedPort& port, const std::string& alloc_id);
  int reserve_dynamic(const model::AssignedPort& port, const model::Alloc& alloc);

  std::string path_;
  os::Fd locks_;
  std::map<int, std::string> holders_;
  model::Random random_;
};

// A label's port, or with a number the one that is that number on the host or in a container.
[[nodiscard]] const model::AssignedPort* find_port(const model::Network& network,
                                                   const std::string& label_or_number);
// The address at which the host reaches what is bound to `ip`.
[[nodiscard]] std::string dialable_ip(const std::string& ip);
// "127.0.0.1:80" or "[::1]:80".
[[nodiscard]] std::string host_and_port(const std::string& ip, int port);

}  // namespace setup
