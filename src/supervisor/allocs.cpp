#include "supervisor/allocs.hpp"

#include <algorithm>
#include <stdexcept>

#include "setup/folders.hpp"
#include "setup/services.hpp"

namespace supervisor {
namespace {

using model::input::AllocPrepared;
using model::input::AllocReleased;
using model::input::AllocSetupFailed;

// A lone container needs no word with the engine before its start.
bool needs_container_network(const jobspec::Group& group) {
  const bool has_addresses = !group.network.ports.empty() || group.network.mode == "bridge";
  return std::ranges::any_of(group.tasks, [&](const jobspec::Task& task) {
    return task.driver == "docker" && (has_addresses || !task.templates.empty());
  });
}

}  // namespace

void Allocs::carry_out(const model::effect::PrepareAlloc& effect) {
  const model::Alloc* alloc = context_.job.find_alloc(effect.alloc_id);
  if (alloc == nullptr || alloc->setup != model::Setup::preparing || workers_.contains(alloc->id))
    return;
  try {
    prepare(*alloc);
  } catch (const std::exception& error) {
    context_.inbox.emplace_back(AllocSetupFailed{alloc->id, error.what()});
  }
}

void Allocs::prepare(const model::Alloc& alloc) {
  if (context_.is_data_dir_gone) throw std::runtime_error("the data dir was deleted");
  const model::JobState& job = context_.job;
  setup::make_alloc_folders(context_.host.data_dir, job, alloc);
  setup::inherit_sticky_data(context_.host.data_dir, job, alloc);
  model::Alloc prepared{alloc};
  prepared.network = {.ports = ports_.assign(job, alloc)};
  setup::check_service_addresses(context_.host, job, prepared);
  AllocPrepared success{alloc.id, prepared.network};
  if (!needs_container_network(job.group_of(alloc))) {
    context_.inbox.emplace_back(std::move(success));
    return;
  }
  workers_[alloc.id] = std::make_unique<Worker>(
      context_, errand::OpenNetwork{setup::sandbox_of(context_.host, job, prepared)},
      Worker::Callbacks{.on_done =
                            [this, success](const news::Done& done) mutable {
                              workers_.erase(success.alloc_id);
                              success.network.container_gateway = done.gateway;
                              context_.inbox.emplace_back(std::move(success));
                            },
                        .on_failure =
                            [this, id = alloc.id](const model::report::StartFailed& failure) {
                              context_.inbox.emplace_back(AllocSetupFailed{id, failure.reason});
                              workers_.erase(id);
                            }});
}

void Allocs::carry_out(const model::effect::ReleaseAlloc& effect) {
  const model::Alloc* alloc = context_.job.find_alloc(effect.alloc_id);
  if (alloc == nullptr || workers_.contains(alloc->id)) return;
  const auto finish = [this, id = alloc->id] {
    ports_.release(id);
    context_.inbox.emplace_back(AllocReleased{id});
    workers_.erase(id);
  };
  if (!needs_container_network(context_.job.group_of(*alloc))) return finish();
  workers_[alloc->id] = std::make_unique<Worker>(
      context_, errand::CloseNetwork{setup::sandbox_of(context_.host, context_.job, *alloc)},
      Worker::Callbacks{.on_done = [finish](const news::Done&) { finish(); },
                        .on_failure =
                            [finish](const model::report::StartFailed& failure) {
                              log_line("cannot remove an allocation's network: " + failure.reason);
                              finish();
                            }});
}

void Allocs::restore_all() {
  for (const model::Alloc& alloc : context_.job.allocs) {
    if (alloc.progress != model::Progress::live || alloc.setup != model::Setup::done) continue;
    try {
      setup::make_alloc_folders(context_.host.data_dir, context_.job, alloc);
      ports_.reclaim(alloc);
    } catch (const std::exception& error) {
      context_.inbox.emplace_back(AllocSetupFailed{alloc.id, error.what()});
    }
  }
}

}  // namespace supervisor
