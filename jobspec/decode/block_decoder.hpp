#pragma once

#include "jobspec/written.hpp"

namespace jobspec {

enum class Spelling {
  hcl,
  toml,
  json,
  inspected,  // JSON from a Nomad server, which writes some unset fields as zero.
  stored,     // Our own JSON, whose server-side fields count.
  config,     // A driver's keys, where a block is an object or a list of one.
};

// A name is copied into many others, so one that is too long is reported and dropped.
void limit_names(Block& block, Diagnostics& diagnostics);

// Matches an object's members to a block's fields, and gives each value its field's type.
class BlockDecoder {
 public:
  BlockDecoder(Spelling spelling, Diagnostics& diagnostics)
      : spelling_(spelling), diagnostics_(diagnostics) {}

  // `label` is null where the block has none, or has it among its members.
  [[nodiscard]] Block decode(const BlockType& type, const Node& body, const Span& span,
                             const Label* label = nullptr);

  // Whether an HCL block has as many labels as it should, one or none. Reports it if not.
  bool check_labels(const Member& block, bool wants_label);

 private:
  [[nodiscard]] bool is_json() const;
  [[nodiscard]] const Field* field_for(const BlockType& type, std::string_view key) const;
  [[nodiscard]] bool means_unset(const Block& block, const Entry& entry) const;
  void decode_member(Block& block, const Member& member);
  void decode_null(const Field& field, const Member& member);
  void decode_plain(Entry& entry, const Member& member);
  void decode_map(Entry& entry, const Member& member);
  void add_map_members(Entry& entry, const Node& object);
  void decode_hcl_block(Entry& entry, const Member& member);
  void decode_data_blocks(Entry& entry, const Member& member);
  void add_block(Entry& entry, const Node& body, const Span& span, const Label* label);
  void report_unknown(const Block& block, const Member& member);
  void report(const Span& span, std::string message, std::string hint = {});

  Spelling spelling_;
  Diagnostics& diagnostics_;
};

}  // namespace jobspec
