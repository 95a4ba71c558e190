#pragma once

#include "jobspec/read/data_strings.hpp"

// HCL's own JSON syntax, as in {"job": {"web": {"group": …}}}. It is not the JSON of Nomad's API.
namespace jobspec {

[[nodiscard]] bool is_hcl_json(const hcl::Expression& root);

// The blocks and attributes that the same job has in HCL.
[[nodiscard]] hcl::Body body_of_hcl_json(hcl::Expression root, DataStrings& strings,
                                         hcl::Budget& budget, Diagnostics& diagnostics);

}  // namespace jobspec
