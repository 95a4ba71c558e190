#include "jobspec/read/block_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/support/text.hpp"

namespace jobspec {
namespace {

bool is_among(Names names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void refuse_labels(const hcl::Statement& block, hcl::Evaluator& evaluator) {
  if (block.labels.empty()) return;
  evaluator.report(block.labels.front().span, fmt::format("a {} block takes no label", block.name));
}

void report_unknown_field(const hcl::Statement& block, const hcl::Statement& field,
                          Names attributes, Names blocks, hcl::Evaluator& evaluator) {
  std::vector<std::string> known(attributes.begin(), attributes.end());
  known.insert(known.end(), blocks.begin(), blocks.end());
  const std::string suggestion = did_you_mean(field.name, known);
  evaluator.report(field.name_span,
                   fmt::format("a {} block has no field {}", block.name, hcl::quote(field.name)),
                   suggestion.empty() ? "it takes " + join(known, ", ") : suggestion);
}

}  // namespace

void check_fields(const hcl::Statement& block, Names attributes, Names blocks,
                  hcl::Evaluator& evaluator) {
  evaluator.budget().spend(block.body.size() * hcl::cost::step, block.name_span);
  for (const hcl::Statement& field : block.body) {
    if (is_among(field.value ? attributes : blocks, field.name)) {
      refuse_labels(field, evaluator);
    } else if (is_among(blocks, field.name)) {
      evaluator.report(field.name_span, fmt::format("{} is a block: drop the \"=\"", field.name));
    } else if (is_among(attributes, field.name)) {
      evaluator.report(field.name_span,
                       fmt::format("{0} is an attribute: write {0} = …", field.name));
    } else {
      report_unknown_field(block, field, attributes, blocks, evaluator);
    }
  }
}

const hcl::Expression* find_attribute(const hcl::Statement& block, std::string_view name) {
  for (const hcl::Statement& field : block.body) {
    if (field.value && field.name == name) return &*field.value;
  }
  return nullptr;
}

const hcl::Expression* require_attribute(const hcl::Statement& block, std::string_view name,
                                         hcl::Evaluator& evaluator) {
  const hcl::Expression* attribute = find_attribute(block, name);
  if (attribute == nullptr) {
    evaluator.report(block.name_span, fmt::format("this {} block needs {}", block.name, name));
  }
  return attribute;
}

std::vector<const hcl::Statement*> free_attributes(const hcl::Statement& block,
                                                   hcl::Evaluator& evaluator) {
  refuse_labels(block, evaluator);
  std::vector<const hcl::Statement*> attributes;
  for (const hcl::Statement& field : block.body) {
    if (field.value) {
      attributes.push_back(&field);
    } else {
      evaluator.report(field.name_span, fmt::format("a {} block holds no blocks", block.name),
                       fmt::format("write {} = {{ … }}", field.name));
    }
  }
  return attributes;
}

bool is_block_named(const hcl::Statement& statement, std::string_view name) {
  return !statement.value && statement.name == name;
}

}  // namespace jobspec
