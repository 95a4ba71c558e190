#pragma once

#include <optional>
#include <string>

#include "cli/attach/console.hpp"
#include "cli/logs/feed.hpp"

namespace cli {

// Prints a feed as labelled lines.
class Printer final : public Audience {
 public:
  enum class Events {
    failed_starts,  // Only why a task has no output.
    notable,
    all,
    json,
  };
  struct Settings {
    Events events = Events::notable;
    bool shows_output = true;
    std::optional<std::string> only_task;
    bool hints_at_retries = true;
    bool suggests_ci = true;
  };

  Printer(Console& console, Settings settings)
      : console_(console), settings_(std::move(settings)) {}

  [[nodiscard]] bool wants_output_of(const Member& member) const override;
  void on_event(const Member& member, const model::Event& event) override;
  void on_output(const Member& member, store::Stream stream, std::string_view bytes) override;
  void on_gap(const Member& member, store::Stream stream, std::uint64_t bytes) override;

  // Says how to turn retries off, once.
  void hint_at_retries();
  [[nodiscard]] bool has_seen_failure() const { return has_seen_failure_; }

 private:
  [[nodiscard]] bool shows(const model::Event& event) const;
  [[nodiscard]] std::string prefix(const Member& member, store::Stream stream, char mark) const;

  Console& console_;
  Settings settings_;
  bool has_hinted_ = false;
  bool has_seen_failure_ = false;
};

}  // namespace cli
