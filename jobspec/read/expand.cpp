#include "jobspec/read/expand.hpp"

#include <algorithm>
#include <cmath>

#include "jobspec/hcl/convert.hpp"
#include "jobspec/read/block_fields.hpp"

namespace jobspec {
namespace {

using hcl::Expression;
using hcl::Statement;
using hcl::Value;

// Nomad leaves dynamic blocks alone anywhere inside a driver's `config`.
enum class Dynamic { expanded, kept };

Dynamic dynamic_within(std::string_view block_name, Dynamic outside) {
  return block_name == "config" ? Dynamic::kept : outside;
}

Node::Kind node_kind(const Value& value) {
  if (value.is_sequence()) return Node::Kind::list;
  if (value.is_mapping()) return Node::Kind::object;
  if (value.is_null()) return Node::Kind::null;
  if (value.is_invalid()) return Node::Kind::invalid;
  if (value.is(Value::Kind::boolean)) return Node::Kind::boolean;
  const bool is_number = value.is(Value::Kind::number) && std::isfinite(value.as_number());
  return is_number ? Node::Kind::number : Node::Kind::string;
}

class Expander {
 public:
  Expander(Syntax syntax, hcl::Evaluator& evaluator) : syntax_(syntax), evaluator_(evaluator) {}

  void add(std::vector<Member>& members, const Statement& statement, Dynamic dynamic) {
    if (statement.value) {
      pay(statement.name, statement.name_span);
      members.push_back(
          {statement.name, statement.name_span, false, {}, node_of(*statement.value)});
    } else if (statement.name == "dynamic" && dynamic == Dynamic::expanded) {
      add_dynamic(members, statement);
    } else {
      std::vector<Label> labels;
      labels.reserve(statement.labels.size());
      for (const hcl::Label& label : statement.labels) labels.push_back({label.text, label.span});
      members.push_back(block_of({statement.name, statement.name_span}, std::move(labels),
                                 statement.body, dynamic));
    }
  }

 private:
  void pay(std::string_view text, const Span& span) {
    evaluator_.budget().spend(hcl::cost::node + text.size() * hcl::cost::byte_examined, span);
  }

  Node node_of(const Value& value, const Span& span) {
    Node node{node_kind(value), span};
    if (value.is_sequence()) {
      node.items.reserve(value.items().size());
      for (const Value& item : value.items()) node.items.push_back(node_of(item, span));
    } else if (value.is_mapping()) {
      for (const auto& [key, item] : value.entries()) {
        pay(key, span);
        node.members.push_back({key, span, false, {}, node_of(item, span)});
      }
    } else if (!value.is_null() && !value.is_invalid()) {
      node.text = hcl::to_string(value);
    }
    pay(node.text, span);
    return node;
  }

  // What is written in place keeps its order, and the place of each of its parts.
  Node node_of(const Expression& expression) {
    if (expression.kind != Expression::Kind::object && expression.kind != Expression::Kind::tuple) {
      return node_of(evaluator_.evaluate(expression), expression.span);
    }
    pay("", expression.span);
    Node node{.span = expression.span, .is_literal = syntax_ != Syntax::json};
    if (expression.kind == Expression::Kind::object) {
      node.kind = Node::Kind::object;
      node.members = members_of(expression);
    } else {
      node.kind = Node::Kind::list;
      node.items.reserve(expression.operands.size());
      for (const Expression& item : expression.operands) node.items.push_back(node_of(item));
    }
    return node;
  }

  // Of two members with one key, the later counts.
  std::vector<Member> members_of(const Expression& object) {
    std::vector<Member> members;
    std::map<std::string, std::size_t> positions;
    for (std::size_t index = 0; index < object.operands.size(); index += 2) {
      const std::optional<std::string> key = evaluator_.evaluate_string(object.operands[index]);
      Node value = node_of(object.operands[index + 1]);
      if (!key) continue;
      const auto [position, is_new] = positions.try_emplace(*key, members.size());
      if (is_new) members.emplace_back();
      members[position->second] = {*key, object.operands[index].span, false, {}, std::move(value)};
    }
    return members;
  }

  Member block_of(const hcl::Label& name, std::vector<Label> labels, const hcl::Body& body,
                  Dynamic dynamic) {
    pay(name.text, name.span);
    for (const Label& label : labels) pay(label.text, label.span);
    Member block{name.text, name.span, true, std::move(labels), {Node::Kind::object, name.span}};
    for (const Statement& statement : body) {
      add(block.value.members, statement, dynamic_within(name.text, dynamic));
    }
    return block;
  }

  void add_dynamic(std::vector<Member>& members, const Statement& dynamic) {
    if (dynamic.labels.size() != 1) {
      evaluator_.report(dynamic.name_span,
                        "a dynamic block needs one label: the block that it makes");
      return;
    }
    if (add_each_block(members, dynamic)) return;
    // Its stand-in keeps the decoder from also reporting that the block is missing.
    const hcl::Label& name = dynamic.labels.front();
    members.push_back({name.text, name.span, true, {}, {Node::Kind::invalid, name.span}});
  }

  bool add_each_block(std::vector<Member>& members, const Statement& dynamic) {
    check_fields(dynamic, {"for_each", "iterator", "labels"}, {"content"}, evaluator_);
    const Expression* collection = require_attribute(dynamic, "for_each", evaluator_);
    const Statement* content = content_of(dynamic);
    const std::optional<std::string_view> iterator = iterator_of(dynamic);
    if (collection == nullptr || content == nullptr || !iterator) return false;
    const Expression* label_list = find_attribute(dynamic, "labels");
    return evaluator_.for_each(*collection, [&](const Value& key, const Value& value) {
      const hcl::Evaluator::Binding each(evaluator_, *iterator,
                                         Value::object({{"key", key}, {"value", value}}));
      std::optional<std::vector<Label>> labels = labels_of(label_list);
      if (!labels) return false;
      members.push_back(
          block_of(dynamic.labels.front(), std::move(*labels), content->body, Dynamic::expanded));
      return true;
    });
  }

  const Statement* content_of(const Statement& dynamic) {
    const auto is_content = [](const Statement& part) { return is_block_named(part, "content"); };
    if (std::count_if(dynamic.body.begin(), dynamic.body.end(), is_content) == 1) {
      return &*std::find_if(dynamic.body.begin(), dynamic.body.end(), is_content);
    }
    evaluator_.report(dynamic.name_span, "a dynamic block needs exactly one content block");
    return nullptr;
  }

  std::optional<std::string_view> iterator_of(const Statement& dynamic) {
    const Expression* iterator = find_attribute(dynamic, "iterator");
    if (iterator == nullptr) return dynamic.labels.front().text;
    if (iterator->kind == Expression::Kind::name) return iterator->name;
    evaluator_.report(iterator->span, "an iterator is a single name, without quotes");
    return std::nullopt;
  }

  std::optional<std::vector<Label>> labels_of(const Expression* list) {
    std::vector<Label> labels;
    if (list == nullptr) return labels;
    const Node node = node_of(*list);
    const auto is_invalid = [](const Node& item) { return item.kind == Node::Kind::invalid; };
    if (is_invalid(node) || std::any_of(node.items.begin(), node.items.end(), is_invalid)) {
      return std::nullopt;
    }
    for (const Node& item : node.items) {
      const bool is_text = item.kind == Node::Kind::string || !item.text.empty();
      if (is_text) labels.push_back({item.text, item.span});
    }
    if (node.kind == Node::Kind::list && labels.size() == node.items.size()) return labels;
    evaluator_.report(list->span, "labels must be a list of strings");
    return std::nullopt;
  }

  Syntax syntax_;
  hcl::Evaluator& evaluator_;
};

}  // namespace

std::vector<Member> expand(const hcl::Body& body, Syntax syntax, hcl::Evaluator& evaluator) {
  Expander expander(syntax, evaluator);
  std::vector<Member> members;
  for (const Statement& statement : body) {
    const bool is_declaration = is_block_named(statement, "variable") ||
                                is_block_named(statement, "variables") ||
                                is_block_named(statement, "locals");
    if (!is_declaration) expander.add(members, statement, Dynamic::expanded);
  }
  return members;
}

}  // namespace jobspec
