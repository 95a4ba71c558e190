#include "cli/attach/printer.hpp"

#include <fmt/core.h>

#include <array>
#include <ctime>

#include "cli/reports/event_line.hpp"
#include "cli/reports/text.hpp"
#include "cli/screens/format.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace cli {
namespace {

using model::EventType;
using store::Stream;

// Red is kept for trouble.
constexpr std::array<int, 10> label_colours = {36, 33, 32, 35, 34, 96, 93, 92, 95, 94};

std::string time_of_day(model::Wall time) {
  const auto milliseconds = time.time_since_epoch() / std::chrono::milliseconds(1);
  const std::time_t seconds = milliseconds / 1000;
  std::tm parts{};
  localtime_r(&seconds, &parts);
  return fmt::format("{:02}:{:02}:{:02}.{:03}", parts.tm_hour, parts.tm_min, parts.tm_sec,
                     milliseconds % 1000);
}

// A restart that was asked for, or follows an edit or a reboot, has no delay.
bool is_retry(const model::Event& event) {
  return event.type == EventType::restarting && !event.message.ends_with(" 0s") &&
         event.message.find("restarting in") != std::string::npos;
}

bool is_trouble(const model::Event& event) {
  return event.fails_task || explains_failed_start(event) || event.type == EventType::not_ready ||
         event.type == EventType::timed_out;
}

}  // namespace

bool Printer::wants_output_of(const Member& member) const {
  return settings_.shows_output &&
         (!settings_.only_task || settings_.only_task == member.spec->name);
}

bool Printer::shows(const model::Event& event) const {
  if (settings_.only_task && settings_.only_task != event.task) return false;
  switch (settings_.events) {
    case Events::failed_starts:
      return explains_failed_start(event) || (event.fails_task && event.type == EventType::killing);
    case Events::notable:
      return event.type != EventType::received && event.type != EventType::task_setup;
    case Events::all:
    case Events::json: break;
  }
  return true;
}

std::string Printer::prefix(const Member& member, Stream stream, char mark) const {
  const std::size_t width = jobspec::terminal_width(member.label);
  const std::string padding(std::max(member.label_width, width) - width, ' ');
  const std::string plain = fmt::format("{}{} {} ", member.label, padding, mark);
  const int colour = label_colours.at(member.number % label_colours.size());
  return console_.has_colour(stream) ? fmt::format("\033[0;{}m{}\033[0m", colour, plain) : plain;
}

void Printer::on_event(const Member& member, const model::Event& event) {
  has_seen_failure_ |= event.fails_task;
  if (!shows(event)) return;
  if (settings_.events == Events::json) {
    console_.write(Stream::out, "", event_line(member, event));
    return;
  }
  std::string line = time_of_day(event.time) + ' ' + jobspec::printable(describe(event));
  if (console_.has_colour(Stream::err)) {
    line = fmt::format("\033[{}m{}\033[0m", is_trouble(event) ? 31 : 2, line);
  }
  console_.write(Stream::err, prefix(member, Stream::err, '>'), line + '\n');
  if (is_retry(event) && member.spec->restart.is_default) hint_at_retries();
}

void Printer::hint_at_retries() {
  if (!settings_.hints_at_retries || std::exchange(has_hinted_, true)) return;
  console_.say(
      fmt::format("Hint: this retry is due to a default policy. To turn retries off, {}set\n"
                  "      attempts = 0 in a restart block and in a reschedule block.\n",
                  settings_.suggests_ci ? "run with -ci, or " : ""));
}

void Printer::on_output(const Member& member, Stream stream, std::string_view bytes) {
  const std::string label = prefix(member, stream, '|');
  if (!console_.is_terminal(stream)) return console_.write(stream, label, bytes);
  console_.write(stream, label,
                 as_text(bytes, console_.has_colour(stream) ? Colours::keep : Colours::drop));
}

void Printer::on_gap(const Member& member, Stream stream, std::uint64_t bytes) {
  console_.end_line(stream);
  console_.write(Stream::err, prefix(member, Stream::err, '>'), describe_gap(stream, bytes) + '\n');
}

}  // namespace cli
