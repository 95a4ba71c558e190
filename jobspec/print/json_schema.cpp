#include <fmt/core.h>

#include <algorithm>

#include "jobspec/print.hpp"
#include "jobspec/print/json_text.hpp"
#include "jobspec/schema/blocks.hpp"
#include "jobspec/written.hpp"

namespace jobspec {
namespace {

// What does not come from the rows. A value of any type may also be an expression in a string.
constexpr std::string_view schema_frame = R"json({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "A runner jobspec in TOML",
  "type": "object",
  "required": ["job"],
  "additionalProperties": false,
  "properties": {
    "job": {"anyOf": [
      {"$ref": "#/definitions/job"},
      {"type": "object", "maxProperties": 1, "additionalProperties": {"$ref": "#/definitions/job"}}
    ]},
    "variable": {"type": "object", "additionalProperties": {
      "type": "object",
      "additionalProperties": false,
      "properties": {
        "type": {"type": "string"}, "default": {}, "description": {"type": "string"},
        "validation": {"type": ["object", "array"]}
      }
    }},
    "variables": {"type": "object"},
    "locals": {"type": "object"}
  }
})json";

constexpr std::string_view plain_definitions = R"json({
  "expression": {"type": "string", "pattern": "[$%]\\{"},
  "string": {"type": ["string", "number", "boolean"]},
  "duration": {"type": ["string", "integer"],
               "pattern": "^(0|([0-9]*\\.?[0-9]+(ns|us|µs|ms|s|m|h))+)$"}
})json";

Node object_of(std::initializer_list<std::pair<std::string_view, Node>> members) {
  Node object = make_node(Node::Kind::object);
  for (const auto& [key, value] : members) add_member(object, key, value);
  return object;
}

Node array_of(std::vector<Node> items) {
  return {.kind = Node::Kind::list, .items = std::move(items)};
}

Node number_node(std::int64_t number) {
  return make_node(Node::Kind::number, std::to_string(number));
}

Node reference_to(std::string_view name) {
  return object_of({{"$ref", text_node(fmt::format("#/definitions/{}", name))}});
}

Node array_schema(Node item) {
  return object_of({{"type", text_node("array")}, {"items", std::move(item)}});
}

Node map_schema(Node value) {
  return object_of({{"type", text_node("object")}, {"additionalProperties", std::move(value)}});
}

Node or_expression(std::vector<Node> forms) {
  forms.push_back(reference_to("expression"));
  return object_of({{"anyOf", array_of(std::move(forms))}});
}

Node integer_schema(const Field& field) {
  Node schema = object_of({{"type", text_node("integer")}, {"minimum", number_node(field.min)}});
  if (field.max < std::numeric_limits<std::int32_t>::max()) {
    add_member(schema, "maximum", number_node(field.max));
  }
  return schema;
}

Node word_schema(const Field& field) {
  std::vector<Node> words;
  for (const std::string& word : field.allowed_values()) words.push_back(text_node(word));
  return object_of({{"enum", array_of(std::move(words))}});
}

std::string_view type_name(Type type) {
  switch (type) {
    case Type::text: return "string";
    case Type::integer: return "number";
    case Type::boolean: return "bool";
    case Type::duration: return "duration";
    case Type::texts: return "list of strings";
    case Type::integers: return "list of numbers";
    case Type::text_map: return "map of strings";
    case Type::integer_map: return "map of numbers";
    case Type::texts_map: return "map of lists";
    case Type::free_form: return "map";
    case Type::block: return "block";
    case Type::blocks:
    case Type::keyed_blocks: return "blocks";
  }
  return {};
}

std::string_view role_name(Role role) {
  switch (role) {
    case Role::acts: return "acts";
    case Role::addition: return "addition";
    case Role::idle: return "idle";
    case Role::refused: return "refused";
    case Role::server: break;
  }
  return {};
}

class SchemaBuilder {
 public:
  // Each type of block is defined once, under the first path that leads to it.
  Node definitions() {
    Node all = parse_own_json(plain_definitions);
    define(job_block, "job");
    for (std::size_t next = 0; next < types_.size(); ++next) {
      const auto [type, name] = types_[next];
      add_member(all, name, block_schema(*type, name));
    }
    return all;
  }

 private:
  std::string define(const BlockType& type, std::string name) {
    const auto found = std::ranges::find(types_, &type, &Definition::type);
    return (found != types_.end() ? *found
                                  : types_.emplace_back(Definition{&type, std::move(name)}))
        .name;
  }

  Node block_schema(const BlockType& type, const std::string& name) {
    Node properties = make_node(Node::Kind::object);
    for (const Field& field : type.fields) {
      if (field.role != Role::server) add_member(properties, field.name, field_schema(field, name));
    }
    Node schema = object_of({{"type", text_node("object")},
                             {"additionalProperties", value_from_text(Type::boolean, "false")},
                             {"properties", std::move(properties)}});
    std::vector<Node> required;
    for (const Field& field : type.fields) {
      if (field.is_required) required.push_back(text_node(field.name));
    }
    if (!required.empty()) add_member(schema, "required", array_of(std::move(required)));
    if (&type == &task_block) add_member(schema, "allOf", config_by_driver());
    return schema;
  }

  Node config_by_driver() {
    const auto having = [](std::string_view field, Node schema) {
      return object_of({{"properties", object_of({{field, std::move(schema)}})}});
    };
    std::vector<Node> cases;
    for (const DriverSchema& driver : driver_schemas()) {
      const std::string keys = define(*driver.config, fmt::format("config.{}", driver.name));
      cases.push_back(
          object_of({{"if", having("driver", object_of({{"const", text_node(driver.name)}}))},
                     {"then", having("config", or_expression({reference_to(keys)}))}}));
    }
    return array_of(std::move(cases));
  }

  Node field_schema(const Field& field, const std::string& owner) {
    Node facts = object_of({{"type", text_node(field.is_label ? "label" : type_name(field.type))},
                            {"role", text_node(role_name(field.role))}});
    std::string block;
    if (field.block != nullptr) {
      const bool is_near_top = owner == "job" || owner == "group" || owner == "task";
      const bool is_taken =
          std::ranges::find(types_, field.name, &Definition::name) != types_.end();
      block =
          define(*field.block, is_near_top && !is_taken ? std::string(field.name)
                                                        : fmt::format("{}.{}", owner, field.name));
      add_member(facts, "block", text_node(block));
    }
    Node schema = or_expression(forms_of(field, block, owner.starts_with("config.")));
    if (!field.summary.empty()) add_member(schema, "description", text_node(field.summary));
    if (!field.default_text.empty()) {
      add_member(facts, "default", text_node(field.default_text));
      add_member(schema, "default",
                 value_from_text(field.type == Type::duration ? Type::text : field.type,
                                 field.default_for("service")));
    }
    add_member(schema, "x-runner", std::move(facts));
    return schema;
  }

  static std::vector<Node> forms_of(const Field& field, const std::string& block, bool in_config) {
    const Node text = reference_to("string");
    // A driver's map may also come as a list of maps.
    const auto map_forms = [&](const Node& value) {
      std::vector<Node> forms{map_schema(value)};
      if (in_config) forms.push_back(array_schema(map_schema(value)));
      return forms;
    };
    switch (field.type) {
      case Type::text: return {field.allowed.empty() ? text : word_schema(field)};
      case Type::integer: return {integer_schema(field)};
      case Type::boolean: return {object_of({{"type", text_node("boolean")}})};
      case Type::duration: return {reference_to("duration")};
      case Type::texts: return {array_schema(text)};
      case Type::integers: return {array_schema(or_expression({integer_schema(field)}))};
      case Type::text_map: return map_forms(text);
      case Type::integer_map: return map_forms(or_expression({integer_schema(field)}));
      case Type::texts_map: return map_forms(or_expression({array_schema(text)}));
      case Type::free_form: return {object_of({{"type", text_node("object")}})};
      case Type::block:
      case Type::blocks:
      case Type::keyed_blocks: break;
    }
    std::vector<Node> forms{reference_to(block), array_schema(reference_to(block))};
    if (field.block->label() != nullptr)
      forms.insert(forms.begin(), map_schema(reference_to(block)));
    return forms;
  }

  struct Definition {
    const BlockType* type;
    std::string name;
  };
  std::vector<Definition> types_;
};

}  // namespace

std::string json_schema() {
  Node schema = parse_own_json(schema_frame);
  add_member(schema, "definitions", SchemaBuilder().definitions());
  return json_text(schema, 2) + "\n";
}

}  // namespace jobspec
