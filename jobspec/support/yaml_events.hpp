#pragma once

#include <yaml.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// libyaml's parser and emitter. What a scalar means is for their users to say.
namespace jobspec {

// Holds one event at a time. The text must outlive it.
class YamlParser {
 public:
  explicit YamlParser(std::string_view text);
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser();

  // Gives false at a mistake in the text.
  [[nodiscard]] bool advance();
  [[nodiscard]] std::size_t problem_line() const { return parser_.problem_mark.line + 1; }
  [[nodiscard]] std::string_view problem() const;

  [[nodiscard]] yaml_event_type_t type() const { return event_.type; }
  // The one that an alias names or that a value is given, or "".
  [[nodiscard]] std::string anchor() const;

  // These are for a scalar.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string_view tag() const;
  [[nodiscard]] bool is_plain() const {
    return event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
  }

 private:
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

// Writes one document in block style. It stops once that has more than `limit` bytes, so that the
// caller can refuse it.
class YamlEmitter {
 public:
  enum class Ending { unmarked, marked };  // With a line of "...".

  explicit YamlEmitter(std::size_t limit);
  YamlEmitter(const YamlEmitter&) = delete;
  YamlEmitter& operator=(const YamlEmitter&) = delete;
  ~YamlEmitter();

  void begin_list();
  void end_list();
  void begin_map();
  void end_map();
  void scalar(const std::string& text, yaml_scalar_style_t style);

  // Gives nothing if a scalar was not UTF-8.
  [[nodiscard]] std::optional<std::string> finish(Ending ending);

 private:
  void emit(int is_initialized);

  std::size_t limit_;
  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string output_;
  bool has_stopped_ = false;
};

}  // namespace jobspec
