#pragma once

#include <string>
#include <string_view>

namespace housekeeping {

// Whether a name has the shape of an allocation's id. A data dir may hold other people's files.
[[nodiscard]] bool is_alloc_id(std::string_view name);

// Also what a container has written there as root. False if anything is left.
[[nodiscard]] bool remove_alloc_folder(const std::string& folder);

}  // namespace housekeeping
