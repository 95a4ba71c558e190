#pragma once

#include <string>
#include <vector>

namespace os {

struct Bind {
  std::string source;
  std::string target;  // Absolute, as it is seen from inside.
  bool read_only = false;
};

// A folder that becomes "/", with its own /dev and /proc, and nothing else of the host but these.
struct PrivateRoot {
  std::string folder;
  // Shown read-only, where the host has them. The folder's own files at those paths come first.
  std::vector<std::string> system_folders;
  std::vector<Bind> binds;
};

// For the first process of new mount and pid namespaces.
void enter_private_root(const PrivateRoot& root);

// The steps of that which a host may forbid, and which leave no trace. Throws if it does.
void try_private_mounts();

}  // namespace os
