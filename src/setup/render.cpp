#include "setup/render.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "os/files.hpp"
#include "setup/services.hpp"
#include "templates/templates.hpp"

namespace setup {
namespace {

class TaskLookups final : public templates::Lookups {
 public:
  TaskLookups(store::Store& store, const TaskContext& context, const model::JobState& job)
      : store_(store), context_(context), job_(job) {}

  [[nodiscard]] bool has_read_catalog() const { return has_read_catalog_; }

  std::optional<std::string> env(const std::string& name) override { return context_.lookup(name); }

  std::optional<model::Variable> variable(const std::string& path) override {
    has_read_catalog_ = true;
    return store_.variable(path);
  }

  std::vector<model::Variable> variables(const std::string& prefix) override {
    has_read_catalog_ = true;
    return store_.variables(prefix);
  }

  std::vector<model::ServiceInstance> services() override {
    has_read_catalog_ = true;
    std::vector<model::ServiceInstance> services = store_.services();
    // A run under -ci that has a service of its own must not be handed the developer's.
    std::set<std::string> own_names;
    const auto add_names = [&](const std::vector<jobspec::Service>& declared) {
      for (const jobspec::Service& service : declared)
        own_names.insert(context_.interpolate(service.name));
    };
    for (const jobspec::Group& group : job_.spec().groups) {
      add_names(group.services);
      for (const jobspec::Task& task : group.tasks) add_names(task.services);
    }
    std::erase_if(services, [&](const model::ServiceInstance& service) {
      return service.scope != scope_of(job_) &&
             (!service.scope.empty() || own_names.contains(service.name));
    });
    for (model::ServiceInstance& service : services) {
      if (service.is_on_this_host) service.address = context_.reachable_ip(service.address);
    }
    return services;
  }

  std::optional<std::string> file(const std::string& path) override {
    return os::read_file_if_exists(context_.host_path(path));
  }

 private:
  store::Store& store_;
  const TaskContext& context_;
  const model::JobState& job_;
  bool has_read_catalog_ = false;
};

std::string source_of(const TaskContext& context, const jobspec::Template& block) {
  if (block.source.empty()) return block.data;
  return os::read_file(context.host_path(context.interpolate(block.source)));
}

bool write_if_changed(const std::string& path, const std::string& text,
                      const jobspec::Template& block) {
  const std::optional<os::FileInfo> old = os::file_info(path, os::Links::keep);
  if (old && old->is_regular() && (old->mode & 07777) == block.perms &&
      os::read_file(path) == text) {
    return false;
  }
  os::make_folder(os::parent_path(path));
  os::write_file(path, text, block.perms);
  if ((block.uid || block.gid) &&
      lchown(path.c_str(), block.uid.value_or(-1), block.gid.value_or(-1)) != 0) {
    os::throw_errno("cannot set the uid and gid of " + path);
  }
  return true;
}

}  // namespace

Rendering render_templates(store::Store& store, const Host& host, const model::JobState& job,
                           const model::Alloc& alloc, const jobspec::Task& task,
                           RenderFor occasion) {
  // Without what they have set themselves, or one that adds to a variable would never settle.
  jobspec::Task bare = task;
  bare.templates.clear();
  const TaskContext context(host, job, alloc, &bare);
  Rendering result;
  for (const jobspec::Template& block : task.templates) {
    if (block.once && occasion == RenderFor::refresh) continue;
    const std::string destination = context.interpolate(block.destination);
    TaskLookups lookups(store, context, job);
    const templates::Rendered rendered = templates::render(
        source_of(context, block),
        {destination, block.left_delimiter, block.right_delimiter, block.error_on_missing_key},
        lookups);
    result.follows_catalog |= lookups.has_read_catalog() && !block.once;
    result.missing.insert(result.missing.end(), rendered.missing.begin(), rendered.missing.end());
    if (!rendered.missing.empty()) continue;
    if (occasion == RenderFor::refresh && !lookups.has_read_catalog()) continue;
    try {
      if (block.env) (void)templates::parse_env_file(rendered.text);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}: {}", destination, error.what()));
    }
    if (write_if_changed(context.host_path(destination), rendered.text, block)) {
      result.changed.push_back(&block);
    }
  }
  std::ranges::sort(result.missing);
  result.missing.erase(std::ranges::unique(result.missing).begin(), result.missing.end());
  return result;
}

}  // namespace setup
