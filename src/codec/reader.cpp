#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "codec/archive.hpp"

namespace codec {
namespace {

// It quotes nothing, since the text may hold a secret.
[[noreturn]] void refuse_damaged() { throw std::runtime_error("a record is damaged"); }

// A value. Its members or items follow it in the list, up to `end`.
struct Node {
  enum class Kind : std::uint8_t { object, list, text, number, flag, other };
  Kind kind;
  std::uint32_t parent = 0;
  std::uint32_t end = 0;
  std::string_view key;
  std::string_view text;
  std::int64_t number = 0;  // Also a flag, or how many members or items there are.
};

// Takes the parser's events. Their names are the library's.
class Flattener {
 public:
  // Decoded strings are never longer than their source, so views into the pool stay valid.
  explicit Flattener(std::size_t text_size) {
    pool_.reserve(text_size);
    nodes.reserve(64);
  }

  bool null() { return add({Node::Kind::other}); }
  bool boolean(bool flag) { return add({.kind = Node::Kind::flag, .number = flag ? 1 : 0}); }
  bool number_integer(std::int64_t number) {
    return add({.kind = Node::Kind::number, .number = number});
  }
  bool number_unsigned(std::uint64_t number) {
    return number_integer(static_cast<std::int64_t>(number));
  }
  bool number_float(double /*number*/, const std::string& /*text*/) { return null(); }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) { return null(); }
  bool string(const std::string& text) {
    return add({.kind = Node::Kind::text, .text = keep(text)});
  }
  bool key(const std::string& text) {
    key_ = keep(text);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return descend(Node::Kind::object); }
  bool start_array(std::size_t /*size*/) { return descend(Node::Kind::list); }
  bool end_object() { return ascend(); }
  bool end_array() { return ascend(); }
  static bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                          const std::exception& /*error*/) {
    return false;
  }

  std::vector<Node> nodes;

 private:
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(nodes.size()); }

  std::string_view keep(const std::string& text) {
    pool_ += text;
    return std::string_view(pool_).substr(pool_.size() - text.size());
  }

  bool add(Node node) {
    if (!nodes.empty()) nodes[parent_].number += 1;
    node.parent = parent_;
    node.end = count() + 1;
    node.key = key_;
    nodes.push_back(node);
    return true;
  }

  bool descend(Node::Kind kind) {
    add({kind});
    parent_ = count() - 1;
    return true;
  }

  bool ascend() {
    nodes[parent_].end = count();
    parent_ = nodes[parent_].parent;
    return true;
  }

  std::string pool_;
  std::string_view key_;
  std::uint32_t parent_ = 0;
};

class Reader final : public Archive {
 public:
  explicit Reader(const std::vector<Node>& nodes) : nodes_(nodes) {}

  void transfer(std::string& text) override {
    if (nodes_[at_].kind != Node::Kind::list) {
      text = expect(Node::Kind::text).text;
      return;
    }
    std::vector<std::uint8_t> bytes;
    Archive::transfer(bytes);
    text.assign(bytes.begin(), bytes.end());
  }
  void transfer(bool& flag) override { flag = expect(Node::Kind::flag).number != 0; }
  void transfer(std::int64_t& number) override { number = expect(Node::Kind::number).number; }

 private:
  [[nodiscard]] const Node& expect(Node::Kind kind) const {
    if (nodes_[at_].kind != kind) refuse_damaged();
    return nodes_[at_];
  }

  [[nodiscard]] bool is_writing() const override { return false; }

  std::size_t open(Shape shape, std::size_t /*size*/) override {
    return expect(shape == Shape::object ? Node::Kind::object : Node::Kind::list).number;
  }
  void close(Shape /*shape*/) override {}

  bool enter_member(std::string_view key) override {
    for (std::uint32_t member = at_ + 1; member < nodes_[at_].end; member = nodes_[member].end) {
      if (nodes_[member].key != key) continue;
      at_ = member;
      return true;
    }
    return false;
  }
  std::string_view enter_item(std::size_t index) override {
    at_ = index == 0 ? at_ + 1 : nodes_[last_left_].end;
    return nodes_[at_].key;
  }
  void leave() override {
    last_left_ = at_;
    at_ = nodes_[at_].parent;
  }

  std::size_t choose(std::span<const std::string_view> names, std::size_t /*index*/) override {
    const auto found = std::ranges::find(names, expect(Node::Kind::text).text);
    if (found == names.end()) refuse_unknown();
    return found - names.begin();
  }

  const std::vector<Node>& nodes_;
  std::uint32_t at_ = 0;
  std::uint32_t last_left_ = 0;
};

}  // namespace

void Archive::refuse_unknown() {
  throw std::runtime_error("a record is from a newer release of runner");
}

void read_with(std::string_view text, const std::function<void(Archive&)>& transfer) {
  Flattener parsed(text.size());
  if (!nlohmann::json::sax_parse(text, &parsed)) refuse_damaged();
  Reader reader(parsed.nodes);
  transfer(reader);
}

}  // namespace codec
