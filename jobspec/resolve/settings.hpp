#pragma once

#include <array>

#include "jobspec/job.hpp"
#include "jobspec/written.hpp"

namespace jobspec {

// A block's values as they take effect: its own, else those of the block that it is laid over,
// else the schema's defaults for the job's type. Either block may be absent.
class Settings {
 public:
  Settings(const BlockType& type, std::string_view job_type, const Block* own,
           const Block* below = nullptr)
      : type_(&type), job_type_(job_type), layers_{own, below} {}

  // The file's own value, if it has one that could be read.
  [[nodiscard]] const Node* written(std::string_view field) const;
  [[nodiscard]] bool sets(std::string_view field) const { return written(field) != nullptr; }
  [[nodiscard]] bool is_written() const { return layers_[0] != nullptr || layers_[1] != nullptr; }
  // Of the field's value, or else of the block.
  [[nodiscard]] Span span_of(std::string_view field) const;

  [[nodiscard]] std::string text(std::string_view field) const;
  [[nodiscard]] int integer(std::string_view field) const;
  [[nodiscard]] bool boolean(std::string_view field) const { return scalar(field) == "true"; }
  [[nodiscard]] Duration duration(std::string_view field) const;
  [[nodiscard]] Strings texts(std::string_view field) const;
  [[nodiscard]] StringMap map(std::string_view field) const;

  // The enum's values are in the order of the field's allowed words.
  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view field) const {
    return static_cast<Enum>(place_among_allowed(field));
  }

  // A nested block, laid over the block of that name in `parent` if one is given.
  [[nodiscard]] Settings child(std::string_view field, const Settings* parent = nullptr) const;
  [[nodiscard]] std::vector<Settings> children(std::string_view field) const;

  [[nodiscard]] const BlockType& type() const { return *type_; }
  [[nodiscard]] std::string_view job_type() const { return job_type_; }
  [[nodiscard]] bool is_batch() const { return job_type_.ends_with("batch"); }
  [[nodiscard]] bool is_system() const { return job_type_.starts_with("sys"); }
  // An empty one if the block is absent.
  [[nodiscard]] const Block& block() const;

 private:
  [[nodiscard]] std::string_view scalar(std::string_view field) const;
  [[nodiscard]] int place_among_allowed(std::string_view field) const;

  const BlockType* type_;
  std::string_view job_type_;
  std::array<const Block*, 2> layers_;
};

[[nodiscard]] Settings job_settings(const Block& job);

}  // namespace jobspec
