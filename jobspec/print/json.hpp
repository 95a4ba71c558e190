#pragma once

#include "jobspec/written.hpp"

namespace jobspec {

enum class JsonDetail {
  every_field,  // As Nomad prints a job, with null or zero for what is unset.
  set_fields,
};

// In Nomad's spelling. The order of the file's lines makes no difference to it.
[[nodiscard]] Node to_json(const Block& block, JsonDetail detail);

// With the members of every object in order of key. Of two with one key, the later stays.
[[nodiscard]] Node with_sorted_keys(Node node);

}  // namespace jobspec
