#pragma once

#include <initializer_list>
#include <string_view>

#include "jobspec/hcl/evaluator.hpp"

// For the blocks that belong to the language, not to the job: variable, dynamic and their kin.
namespace jobspec {

using Names = std::initializer_list<std::string_view>;

// Reports whatever the block holds but these attributes and these unlabelled blocks.
void check_fields(const hcl::Statement& block, Names attributes, Names blocks,
                  hcl::Evaluator& evaluator);

[[nodiscard]] const hcl::Expression* find_attribute(const hcl::Statement& block,
                                                    std::string_view name);

// As find_attribute, but reports one that is missing.
[[nodiscard]] const hcl::Expression* require_attribute(const hcl::Statement& block,
                                                       std::string_view name,
                                                       hcl::Evaluator& evaluator);

// The attributes of a block that takes any names. Reports labels and inner blocks.
[[nodiscard]] std::vector<const hcl::Statement*> free_attributes(const hcl::Statement& block,
                                                                 hcl::Evaluator& evaluator);

[[nodiscard]] bool is_block_named(const hcl::Statement& statement, std::string_view name);

}  // namespace jobspec
