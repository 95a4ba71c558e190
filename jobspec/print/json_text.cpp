#include "jobspec/print/json_text.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace jobspec {
namespace {

using Kind = Node::Kind;

class JsonWriter {
 public:
  explicit JsonWriter(std::size_t indent) : indent_(indent) {}

  void write(const Node& node) {
    switch (node.kind) {
      case Kind::null:
      case Kind::invalid: text += "null"; break;
      case Kind::boolean:
      case Kind::number: text += node.text; break;
      case Kind::string: write_string(node.text); break;
      case Kind::list: write_all('[', node.items, ']'); break;
      case Kind::object: write_all('{', node.members, '}'); break;
    }
  }

  std::string text;

 private:
  void write(const Member& member) {
    write_string(member.key);
    text += indent_ > 0 ? ": " : ":";
    write(member.value);
  }

  void write_string(const std::string& value) {
    text += nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  template <class Item>
  void write_all(char open, const std::vector<Item>& items, char close) {
    text += open;
    ++depth_;
    for (const Item& item : items) {
      if (&item != items.data()) text += ',';
      break_line();
      write(item);
    }
    --depth_;
    if (!items.empty()) break_line();
    text += close;
  }

  void break_line() {
    if (indent_ > 0) text.append(1, '\n').append(depth_ * indent_, ' ');
  }

  std::size_t indent_;
  std::size_t depth_ = 0;
};

class NodeBuilder final : public nlohmann::json::json_sax_t {
 public:
  bool null() override { return add(Kind::null); }
  bool boolean(bool value) override { return add(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return add(Kind::number, std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return add(Kind::number, std::to_string(value));
  }
  bool number_float(number_float_t, const string_t& text) override {
    return add(Kind::number, text);
  }
  bool string(string_t& text) override { return add(Kind::string, std::move(text)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Kind::object); }
  bool start_array(std::size_t) override { return open(Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& key) override {
    open_.back()->members.push_back({.key = std::move(key)});
    return true;
  }

  bool parse_error(std::size_t, const std::string&,
                   const nlohmann::json::exception& error) override {
    throw std::runtime_error(std::string("the stored job is damaged: ") + error.what());
  }

  Node root;

 private:
  Node& next() {
    if (open_.empty()) return root;
    Node& parent = *open_.back();
    return parent.kind == Kind::list ? parent.items.emplace_back() : parent.members.back().value;
  }

  bool add(Kind kind, std::string text = {}) {
    Node& node = next();
    node.kind = kind;
    node.text = std::move(text);
    return true;
  }

  bool open(Kind kind) {
    open_.push_back(&next());
    open_.back()->kind = kind;
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<Node*> open_;
};

}  // namespace

std::string json_text(const Node& node, int indent) {
  JsonWriter writer(indent);
  writer.write(node);
  return std::move(writer.text);
}

Node parse_own_json(std::string_view text) {
  NodeBuilder builder;
  nlohmann::json::sax_parse(text, &builder);
  return std::move(builder.root);
}

}  // namespace jobspec
