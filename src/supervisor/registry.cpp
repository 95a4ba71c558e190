#include "supervisor/registry.hpp"

#include <fmt/core.h>

#include "lifecycle/lifecycle.hpp"
#include "setup/services.hpp"

namespace supervisor {
namespace {

std::string offer_key(const model::Alloc& alloc, const std::string& task) {
  std::string key =
      fmt::format("{} {} {} {}/", alloc.id, alloc.job_version, alloc.health.is_canary, task);
  for (const model::CheckState& check : alloc.checks) {
    if (check.task == task) key += check.status == model::CheckStatus::success ? '+' : '-';
  }
  // A group's network has no address to be seen until a container runs in it.
  if (task.empty() && alloc.client_status() != model::ClientStatus::pending) key += " started";
  return key;
}

}  // namespace

std::optional<std::vector<model::ServiceInstance>> Registry::changes() {
  decltype(offers_) current;
  const auto offer = [&](const model::Alloc& alloc, const jobspec::Task* task) {
    const std::string key = offer_key(alloc, task != nullptr ? task->name : "");
    if (current.insert(offers_.extract(key)).inserted) return;
    is_stored_ = false;
    try {
      current[key] = setup::instances_of(context_.host, context_.job, alloc, task);
    } catch (const std::exception& error) {
      log_line(std::string("cannot register a service: ") + error.what());
      current[key] = {};
    }
  };
  for (const model::Alloc& alloc : context_.job.allocs) {
    if (alloc.progress != model::Progress::live) continue;
    const jobspec::Group& group = context_.job.group_of(alloc);
    if (!group.services.empty() && lifecycle::offers_services(alloc, nullptr))
      offer(alloc, nullptr);
    for (std::size_t index = 0; index < group.tasks.size(); ++index) {
      const jobspec::Task& task = group.tasks[index];
      if (!task.services.empty() && lifecycle::offers_services(alloc, &alloc.tasks[index]))
        offer(alloc, &task);
    }
  }
  is_stored_ = is_stored_ && offers_.empty();
  offers_ = std::move(current);
  if (is_stored_) return std::nullopt;

  std::vector<model::ServiceInstance> all;
  for (const auto& [key, instances] : offers_)
    all.insert(all.end(), instances.begin(), instances.end());
  return all;
}

}  // namespace supervisor
