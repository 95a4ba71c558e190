#include "jobspec/job.hpp"

#include <algorithm>

namespace jobspec {

const Task* Group::find_task(std::string_view task) const {
  const auto found = std::ranges::find(tasks, task, &Task::name);
  return found == tasks.end() ? nullptr : &*found;
}

const Group* Job::find_group(std::string_view group) const {
  const auto found = std::ranges::find(groups, group, &Group::name);
  return found == groups.end() ? nullptr : &*found;
}

std::string_view name_of(JobType type) {
  switch (type) {
    case JobType::service: return "service";
    case JobType::batch: return "batch";
    case JobType::system: return "system";
    case JobType::sysbatch: return "sysbatch";
  }
  return {};
}

std::string_view name_of(Hook hook) {
  switch (hook) {
    case Hook::prestart: return "prestart";
    case Hook::main: return "main";
    case Hook::poststart: return "poststart";
    case Hook::poststop: return "poststop";
  }
  return {};
}

}  // namespace jobspec
