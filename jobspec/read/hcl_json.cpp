#include "jobspec/read/hcl_json.hpp"

#include <algorithm>
#include <utility>

#include "jobspec/read/declarations.hpp"
#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace {

using hcl::Body;
using hcl::Expression;
using hcl::Statement;

// A job of the API has an id or a name, which is no object.
bool is_keyed_by_label(const Expression& job) {
  if (job.kind != Expression::Kind::object) return holds_objects(job);
  for (std::size_t index = 1; index < job.operands.size(); index += 2) {
    const Expression& value = job.operands[index];
    if (value.operands.empty() || !holds_objects(value)) return false;
  }
  return !job.operands.empty();
}

void make_templates(Expression& value, DataStrings& strings) {
  if (value.value.is(hcl::Value::Kind::string)) {
    value = strings.as_template(value.value.as_string(), value.span);
    return;
  }
  for (Expression& operand : value.operands) make_templates(operand, strings);
}

bool is_json_comment(const Statement& member) { return member.name == "//"; }

// JSON spells a block as it does an object, so only the schema can tell them apart.
class JsonBlocks {
 public:
  JsonBlocks(hcl::Budget& budget, Diagnostics& diagnostics)
      : budget_(budget), diagnostics_(diagnostics) {}

  void add_top_level(Body& body, Statement member) {
    if (member.name == "job" && has_blocks(member)) {
      add_blocks(body, std::move(member), &job_block, true);
    } else if (!is_json_comment(member)) {
      std::erase_if(member.body, is_json_comment);
      body.push_back(std::move(member));
    }
  }

 private:
  static bool has_blocks(const Statement& member) {
    return member.value && holds_objects(*member.value);
  }

  // With no type, every member is an attribute.
  void add_member(Body& body, Statement member, const BlockType* type) {
    const Field* field = type != nullptr ? type->find(member.name) : nullptr;
    if (type != nullptr && member.name == "dynamic" && has_blocks(member)) {
      add_dynamic_blocks(body, std::move(member), *type);
    } else if (field != nullptr && field->block != nullptr && has_blocks(member)) {
      add_blocks(body, std::move(member), field->block, field->block->label() != nullptr);
    } else if (field != nullptr && field->is_map() && has_blocks(member)) {
      add_blocks(body, std::move(member), nullptr, false);
    } else {
      body.push_back(std::move(member));
    }
  }

  void add_blocks(Body& body, Statement member, const BlockType* type, bool has_label) {
    for (Statement& block : plain_blocks(std::move(member), has_label)) {
      Body members = std::exchange(block.body, {});
      for (Statement& each : members) add_member(block.body, std::move(each), type);
      body.push_back(std::move(block));
    }
  }

  void add_dynamic_blocks(Body& body, Statement member, const BlockType& parent) {
    for (Statement& dynamic : plain_blocks(std::move(member), true)) {
      const Field* made = parent.find(dynamic.labels.front().text);
      Body members = std::exchange(dynamic.body, {});
      for (Statement& each : members) {
        if (each.name == "iterator") read_as_expression(each, budget_, diagnostics_);
        if (each.name == "content" && has_blocks(each)) {
          add_blocks(dynamic.body, std::move(each), made != nullptr ? made->block : nullptr, false);
        } else {
          dynamic.body.push_back(std::move(each));
        }
      }
      body.push_back(std::move(dynamic));
    }
  }

  // Blocks whose members are all still attributes. A list may stand at each level.
  Body plain_blocks(Statement member, bool has_label) {
    Body blocks;
    if (!has_blocks(member)) {
      budget_.spend(hcl::cost::mistake, member.name_span);
      diagnostics_.push_back(
          {member.name_span, "expected an object: the body of a block of this name"});
      return blocks;
    }
    for (Expression& object : objects_of(std::move(member.value).value_or(Expression()))) {
      budget_.spend(hcl::cost::syntax + member.name.size(), member.name_span);
      Body members = attributes_of(std::move(object));
      std::erase_if(members, is_json_comment);
      if (!has_label) {
        blocks.push_back({member.name, member.name_span, {}, {}, std::move(members)});
        continue;
      }
      for (Statement& named : members) {
        for (Statement& block : plain_blocks(std::move(named), false)) {
          block.labels.push_back({std::exchange(block.name, member.name), block.name_span});
          blocks.push_back(std::move(block));
        }
      }
    }
    return blocks;
  }

  hcl::Budget& budget_;
  Diagnostics& diagnostics_;
};

}  // namespace

bool is_hcl_json(const Expression& root) {
  for (std::size_t index = 0; index < root.operands.size(); index += 2) {
    if (root.operands[index].value.as_string() == "job") {
      return is_keyed_by_label(root.operands[index + 1]);
    }
  }
  return false;
}

Body body_of_hcl_json(Expression root, DataStrings& strings, hcl::Budget& budget,
                      Diagnostics& diagnostics) {
  make_templates(root, strings);
  JsonBlocks blocks(budget, diagnostics);
  Body body;
  for (Statement& member :
       with_declaration_blocks(attributes_of(std::move(root)), budget, diagnostics)) {
    blocks.add_top_level(body, std::move(member));
  }
  return body;
}

}  // namespace jobspec
