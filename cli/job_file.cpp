#include "cli/job_file.hpp"

#include <fmt/core.h>

#include <set>

#include "artifacts/artifacts.hpp"
#include "drivers/driver.hpp"
#include "jobspec/written.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "templates/templates.hpp"

namespace cli {
namespace {

class HostCheck {
 public:
  HostCheck(jobspec::Diagnostics& diagnostics, jobspec::Severity for_templates)
      : diagnostics_(diagnostics), for_templates_(for_templates) {}

  void check(const jobspec::Job& job) {
    const auto groups = jobspec::written_job(job).children("group");
    for (std::size_t g = 0; g < job.groups.size(); ++g) {
      const auto tasks = groups[g].children("task");
      for (std::size_t t = 0; t < tasks.size(); ++t) check(job.groups[g].tasks.at(t), tasks[t]);
    }
  }

 private:
  void check(const jobspec::Task& task, const jobspec::Block& written) {
    if (drivers_seen_.insert(task.driver).second) {
      report(task, written.span_of("driver"), drivers::driver_named(task.driver).why_unusable());
    }
    const auto templates = written.children("template");
    for (std::size_t i = 0; i < templates.size(); ++i) {
      const jobspec::Template& block = task.templates.at(i);
      report(task, templates[i].span_of("data"),
             templates::find_mistake(
                 block.data, {block.destination, block.left_delimiter, block.right_delimiter}),
             for_templates_);
    }
    const auto artifacts = written.children("artifact");
    for (std::size_t i = 0; i < artifacts.size(); ++i) {
      report(task, artifacts[i].span_of("source"),
             artifacts::why_unsupported(task.artifacts.at(i)));
    }
  }

  void report(const jobspec::Task& task, const jobspec::Span& span,
              const std::optional<std::string>& obstacle,
              jobspec::Severity severity = jobspec::Severity::error) {
    if (!obstacle) return;
    diagnostics_.push_back(
        {span, fmt::format("task \"{}\": {}", task.name, *obstacle), "", severity});
  }

  jobspec::Diagnostics& diagnostics_;
  jobspec::Severity for_templates_;
  std::set<std::string> drivers_seen_;
};

}  // namespace

jobspec::ReadOptions read_options(const Arguments& arguments) {
  return {.vars = arguments.values(var_flag.name),
          .var_files = arguments.values(var_file_flag.name),
          .environment = os::assignments(os::current_environment())};
}

jobspec::Loaded load_for_this_host(const std::string& path, const jobspec::ReadOptions& options,
                                   jobspec::Severity for_templates) {
  jobspec::Loaded loaded = jobspec::load(path, options);
  if (loaded.job) HostCheck(loaded.diagnostics, for_templates).check(*loaded.job);
  if (jobspec::has_errors(loaded.diagnostics)) loaded.job.reset();
  return loaded;
}

std::string job_folder_of(const std::string& path) {
  const bool is_file = path != "-" && path != "/dev/stdin" &&
                       os::file_info(path).value_or(os::FileInfo{}).is_regular();
  const std::string folder = is_file ? os::parent_path(os::absolute_path(path)) : ".";
  return os::real_path(folder).value_or(os::absolute_path(folder));
}

}  // namespace cli
