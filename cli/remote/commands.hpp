#pragma once

#include <vector>

#include "cli/command.hpp"

// What commands do under -address, which sends them to a Nomad cluster.
namespace cli::remote {

// A command's own flags, then -address and those that go with it.
[[nodiscard]] std::vector<Flag> with_cluster_flags(std::vector<Flag> flags);

// Whether -address is given. Throws if it is not, and a flag that needs it is.
[[nodiscard]] bool is_chosen(const Arguments& arguments);

int job_run(const Arguments& arguments);
int job_status(const Arguments& arguments);
int job_stop(const Arguments& arguments);
int alloc_status(const Arguments& arguments);
int alloc_logs(const Arguments& arguments);

}  // namespace cli::remote
