#pragma once

#include "jobspec/hcl/syntax.hpp"

// TOML and JSON are parsed as one object. These give it the shape that HCL would have.
namespace jobspec {

[[nodiscard]] hcl::Body attributes_of(hcl::Expression object);

// Turns `variable`, `variables` and `locals` into blocks, and leaves the rest as it is.
[[nodiscard]] hcl::Body with_declaration_blocks(hcl::Body attributes, hcl::Budget& budget,
                                                Diagnostics& diagnostics);

// Whether it is an object, or a list of nothing but objects.
[[nodiscard]] bool holds_objects(const hcl::Expression& value);

// The objects of a value that holds_objects.
[[nodiscard]] std::vector<hcl::Expression> objects_of(hcl::Expression value);

// Reads a string as the expression that it spells, as for `type = "list(string)"`.
void read_as_expression(hcl::Statement& field, hcl::Budget& budget, Diagnostics& diagnostics);

}  // namespace jobspec
