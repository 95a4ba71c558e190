#pragma once

#include "cli/remote/alloc.hpp"
#include "cli/screens/alloc_screens.hpp"

// From an allocation in a cluster to what the screens show.
namespace cli::remote {

[[nodiscard]] AllocLine alloc_line(const Alloc& alloc);

// These take a whole allocation, not an entry of a list.
// With its tasks in the order in which they run, and only what the servers know.
[[nodiscard]] AllocView alloc_view(const Cluster& cluster, const Alloc& alloc);
// Resource use and checks, which its node is asked for.
void add_news_from_node(AllocView& view, const Cluster& cluster, const Alloc& alloc);

}  // namespace cli::remote
