#include "cli/logs/labels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobspec/support/text.hpp"
#include "jobspec/support/unicode.hpp"

namespace cli {

std::string label_of(const jobspec::Job& job, const jobspec::Group& group, int index,
                     const std::string& task) {
  const std::string place = group.count > 1 || index > 0 ? fmt::format("[{}]", index) : "";
  const bool names_group = job.groups.size() > 1 && (group.name != task || group.tasks.size() > 1);
  return jobspec::printable(names_group ? group.name + place + '.' + task : task + place);
}

std::size_t widest_label(const jobspec::Job& job) {
  std::size_t width = 0;
  for (const jobspec::Group& group : job.groups) {
    for (const jobspec::Task& task : group.tasks) {
      width = std::max(width,
                       jobspec::terminal_width(label_of(job, group, group.count - 1, task.name)));
    }
  }
  return width;
}

}  // namespace cli
