#include "cli/screens/diff_screen.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/screens/format.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace cli {
namespace {

using jobspec::Change;
using jobspec::Diff;
using jobspec::FieldDiff;

std::string_view marker_of(Change change) {
  switch (change) {
    case Change::added: return "+ ";
    case Change::deleted: return "- ";
    case Change::edited: return "+/- ";
    case Change::none: break;
  }
  return "";
}

template <class Item>
std::size_t widest_marker(const std::vector<Item>& items) {
  std::size_t widest = 0;
  for (const Item& item : items) widest = std::max(widest, marker_of(item.change).size());
  return widest;
}

// The lines of one block share a margin, so that their names begin in one column.
struct Margin {
  std::size_t indent = 0;
  std::size_t marker_width = 0;

  [[nodiscard]] std::string line(Change change, std::string_view text) const {
    std::string start = std::string(indent, ' ').append(marker_of(change));
    start.resize(indent + marker_width, ' ');
    return start + jobspec::printable(text) + '\n';
  }
};

std::string in_quotes(std::string_view text) {
  using jobspec::replace_all;
  const std::string escaped = replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"");
  return '"' + replace_all(escaped, "\n", "\\n") + '"';
}

std::string values_of(const FieldDiff& field) {
  if (field.change == Change::edited)
    return in_quotes(field.before) + " => " + in_quotes(field.after);
  return in_quotes(field.change == Change::deleted ? field.before : field.after);
}

std::string contents_of(const Diff& block, std::size_t indent) {
  const Margin margin{indent, std::max(widest_marker(block.fields), widest_marker(block.objects))};
  std::size_t widest_name = 0;
  for (const FieldDiff& field : block.fields) {
    widest_name = std::max(widest_name, jobspec::terminal_width(field.name));
  }
  std::string text;
  for (const FieldDiff& field : block.fields) {
    const std::string padding(widest_name - jobspec::terminal_width(field.name), ' ');
    text +=
        margin.line(field.change, fmt::format("{}: {}{}", field.name, padding, values_of(field)));
  }
  for (const Diff& object : block.objects) {
    text += margin.line(object.change, object.name + " {");
    text += contents_of(object, indent + 2);
    text += margin.line(Change::none, "}");
  }
  return text;
}

std::string note_for(const DiffNotes& notes, const std::string& group, const std::string& task) {
  const auto found = notes.find({group, task});
  return found == notes.end() || found->second.empty() ? "" : " (" + found->second + ")";
}

}  // namespace

std::string diff_screen(const Diff& job, const DiffNotes& notes, bool verbose) {
  const auto contents = [&](const Diff& part, std::size_t indent) {
    return verbose || part.change == Change::edited ? contents_of(part, indent) : "";
  };
  std::string text =
      Margin{0, marker_of(job.change).size()}.line(job.change, "Job: " + in_quotes(job.name));
  text += contents(job, 0);
  const Margin groups{0, widest_marker(job.parts)};
  for (const Diff& group : job.parts) {
    text += groups.line(group.change,
                        "Task Group: " + in_quotes(group.name) + note_for(notes, group.name, ""));
    text += contents(group, 2);
    const Margin tasks{2, widest_marker(group.parts)};
    for (const Diff& task : group.parts) {
      text += tasks.line(task.change,
                         "Task: " + in_quotes(task.name) + note_for(notes, group.name, task.name));
      text += contents(task, 4);
    }
  }
  return text;
}

}  // namespace cli
