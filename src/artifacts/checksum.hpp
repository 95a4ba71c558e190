#pragma once

#include <string>
#include <string_view>

#include "jobspec/support/digest.hpp"

namespace artifacts {

struct Checksum {
  jobspec::HashAlgorithm algorithm = jobspec::HashAlgorithm::sha256;
  std::string bytes;
};

// "sha256:HEX", or the digits alone, whose count tells the algorithm. Throws Permanent.
[[nodiscard]] Checksum read_checksum(std::string_view text);

// From a list such as sha256sum writes, in the GNU or the BSD style. Throws if it is not listed.
[[nodiscard]] Checksum find_checksum(std::string_view list, std::string_view file_name);

}  // namespace artifacts
