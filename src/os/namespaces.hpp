#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/private_root.hpp"
#include "os/spawn.hpp"

// Mount, pid and IPC namespaces. A user who is not root gets them through a user namespace.
namespace os {

// The namespaces last as long as their first process: a child of this one that only reaps orphans.
// When it is killed, as it is when this process dies, so is everything inside. Gives its pid.
[[nodiscard]] int make_namespaces(const PrivateRoot& root);
// Has that child end as soon as no orphan is left inside.
void end_namespaces_when_empty(int keeper);

// As spawn(), in the namespaces of a process and in some cgroups. The paths in `child` are as seen
// from inside. It is a child of this process all the same, so its signals and its exit are exact.
[[nodiscard]] int spawn_beside(int pid, const Spawn& child,
                               const std::vector<std::string>& cgroups);

// Nothing if this user can have namespaces here.
[[nodiscard]] std::optional<std::string> why_no_namespaces();

}  // namespace os
