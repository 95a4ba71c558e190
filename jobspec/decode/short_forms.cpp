#include "jobspec/decode/short_forms.hpp"

#include <algorithm>

#include "jobspec/schema/blocks.hpp"

namespace jobspec {
namespace {

void expand_operator(Block& rule) {
  for (const Field& field : rule.type->fields) {
    if (!field.json.empty() || field.role != Role::acts || !rule.has(field.name)) continue;
    Node value = rule.entry(field.name).value;
    rule.erase(field.name);
    if (value.kind == Node::Kind::boolean) value.kind = Node::Kind::string;
    rule.set("operator", field.name);
    rule.entry(field.name == "distinct_property" ? "attribute" : "value").value = std::move(value);
  }
}

void expand_operators(Block& block) {
  if (block.type == &constraint_block || block.type == &affinity_block) expand_operator(block);
  for (Entry& entry : block.entries) {
    for (Block& child : entry.blocks) expand_operators(child);
  }
}

// Their groups come first, as in Nomad.
void group_lone_tasks(Block& job) {
  std::vector<Block> groups;
  for (Block& task : job.children("task")) {
    Block& group = groups.emplace_back(
        Block{.type = &group_block, .span = task.span, .is_damaged = task.is_damaged});
    if (const Entry* name = task.find("name")) group.entry("name").value = name->value;
    group.add_child("task") = std::move(task);
  }
  job.erase("task");
  if (groups.empty()) return;
  std::vector<Block>& all = job.entry("group").blocks;
  all.insert(all.begin(), std::make_move_iterator(groups.begin()),
             std::make_move_iterator(groups.end()));
}

std::size_t bytes_in(const Node& node) {
  std::size_t bytes = sizeof(Member) + node.text.size();
  for (const Node& item : node.items) bytes += bytes_in(item);
  for (const Member& member : node.members) bytes += member.key.size() + bytes_in(member.value);
  return bytes;
}

// Copies within a budget, since a big block times many tasks would fill the memory.
class Inheritance {
 public:
  explicit Inheritance(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void hand_down(const Block& parent, Block& task) {
    if (!task.has("vault")) copy(parent, "vault", task);
    copy(parent, "secret", task);
  }

 private:
  void copy(const Block& parent, std::string_view field, Block& task) {
    constexpr std::size_t budget = std::size_t{128} << 20;
    for (const Block& block : parent.children(field)) {
      if (spent_ > budget) return;
      spent_ += sizeof(Block);
      for (const Entry& entry : block.entries) spent_ += bytes_in(entry.value);
      if (spent_ > budget) {
        diagnostics_.push_back(
            {block.span, "copying this block into every task passes the limit of 128 MiB"});
      }
      task.add_child(field) = block;
    }
  }

  Diagnostics& diagnostics_;
  std::size_t spent_ = 0;
};

}  // namespace

void expand_short_forms(Block& job, Diagnostics& diagnostics) {
  expand_operators(job);
  group_lone_tasks(job);
  Inheritance inheritance(diagnostics);
  for (Block& group : job.children("group")) {
    for (Block& task : group.children("task")) {
      inheritance.hand_down(group, task);
      inheritance.hand_down(job, task);
    }
    group.erase("vault");
    group.erase("secret");
  }
  job.erase("vault");
  job.erase("secret");
}

}  // namespace jobspec
