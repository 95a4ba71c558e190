#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobspec/read/document.hpp"
#include "jobspec/schema/field.hpp"

// The job as its file has it, whatever the syntax: each value has its field's type and its
// place in the source, and what the file leaves out is absent.
namespace jobspec {

struct Block;

struct Entry {
  const Field* field = nullptr;
  Span key_span;
  Node value;  // A duration is a number of nanoseconds.
  std::vector<Block> blocks;
};

struct Block {
  const BlockType* type = nullptr;
  Span span;
  std::vector<Entry> entries;  // In file order.
  // A mistake in it has been reported, so what seems to be missing may only be misspelt.
  bool is_damaged = false;

  [[nodiscard]] const Entry* find(std::string_view field) const;
  [[nodiscard]] Entry* find(std::string_view field);
  [[nodiscard]] bool has(std::string_view field) const { return find(field) != nullptr; }
  [[nodiscard]] std::span<const Block> children(std::string_view field) const;
  [[nodiscard]] std::span<Block> children(std::string_view field);
  [[nodiscard]] const Block* child(std::string_view field) const;
  // As written, or empty.
  [[nodiscard]] std::string_view text(std::string_view field) const;
  [[nodiscard]] std::string_view name() const { return text("name"); }
  // Of the field's value, or else of this block.
  [[nodiscard]] const Span& span_of(std::string_view field) const;

  // The field's entry, which is added if there is none.
  Entry& entry(std::string_view field);
  Block& add_child(std::string_view field);
  // Sets a scalar from text such as "30s", "true" or "2".
  void set(std::string_view field, std::string_view value);
  void erase(std::string_view field);
};

struct Written {
  Block job;
};

struct Job;

// Throws for a job that was put together in code.
[[nodiscard]] const Block& written_job(const Job& job);

[[nodiscard]] Node make_node(Node::Kind kind, std::string text = {});
[[nodiscard]] Node text_node(std::string_view text);
void add_member(Node& object, std::string_view key, Node value);
[[nodiscard]] const Node* find_member(const Node& object, std::string_view key);

// The value that text such as a default stands for. Empty text gives the type's zero.
[[nodiscard]] Node value_from_text(Type type, std::string_view text);

// Whether it is false, 0, "", null, or a list or an object with nothing in it.
[[nodiscard]] bool is_zero(const Node& value);

}  // namespace jobspec
