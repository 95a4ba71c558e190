#include "cli/lookup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <stdexcept>

#include "jobspec/support/text.hpp"
#include "model/ids.hpp"

namespace cli {
namespace {

constexpr int most_listed = 20;

[[noreturn]] void refuse_unknown_job(store::Store& store, std::string_view id) {
  if (id.size() >= 4 && !store.allocs_with_prefix(id, 1).empty()) {
    throw std::runtime_error(
        fmt::format("no job \"{0}\"; for the allocation, see `runner alloc status {0}`", id));
  }
  std::vector<std::string> ids;
  for (store::JobSummary& job : store.jobs()) ids.push_back(std::move(job.id));
  throw std::runtime_error(no_such("job", id, ids));
}

[[noreturn]] void refuse_unknown_alloc(store::Store& store, const std::string& id) {
  const std::optional<model::JobState> job = store.job(id);
  if (!job || job->allocs.empty()) {
    throw std::runtime_error(fmt::format("no allocation has an id that starts with \"{}\"", id));
  }
  throw std::runtime_error(
      fmt::format("\"{0}\" is a job, not an allocation. Add -job for its latest allocation, {1}; "
                  "`runner job logs {0}` shows the output of all its tasks",
                  id, model::short_id(job->allocs.back().id)));
}

}  // namespace

void refuse_ambiguous(std::string_view prefix, std::string_view kind,
                      std::vector<std::string> matches) {
  if (matches.size() > most_listed) {
    matches.resize(most_listed);
    matches.emplace_back("...");
  }
  throw std::runtime_error(fmt::format("\"{}\" matches more than one {}:\n  {}", prefix, kind,
                                       jobspec::join(matches, "\n  ")));
}

std::string no_such(std::string_view kind, std::string_view name,
                    const std::vector<std::string>& names) {
  std::string hint = jobspec::did_you_mean(name, names);
  if (hint.empty() && !names.empty() && names.size() <= most_listed) {
    hint =
        fmt::format("there {}: {}", names.size() == 1 ? "is" : "are", jobspec::join(names, ", "));
  }
  return fmt::format("no {} \"{}\"{}{}", kind, name, hint.empty() ? "" : "; ", hint);
}

store::Store open_store(const Arguments& arguments) {
  const store::DataDir data_dir = arguments.data_dir();
  std::optional<store::Store> store = store::Store::open_for_reading(data_dir);
  if (!store) throw std::runtime_error("no jobs have been run in " + data_dir.root());
  return std::move(*store);
}

std::string find_job_id(store::Store& store, std::string_view id) {
  // An unset shell variable must not pick the only job.
  if (id.empty()) throw std::runtime_error("the job's id is empty");
  const std::vector<store::JobSummary> jobs = store.jobs(id);
  if (jobs.empty()) refuse_unknown_job(store, id);
  const std::string& first = jobs.front().id;
  if (first == id) return first;
  std::vector<std::string> matches;
  for (const store::JobSummary& job : jobs) {
    if (job.parent_id != first) matches.push_back(job.id);
  }
  if (matches.size() > 1) refuse_ambiguous(id, "job", std::move(matches));
  return first;
}

model::JobState find_job(store::Store& store, std::string_view id) {
  std::optional<model::JobState> job;
  store.snapshot([&] {
    job = store.job(id);
    if (!job) job = store.job(find_job_id(store, id));
  });
  if (!job) refuse_unknown_job(store, id);
  return std::move(*job);
}

model::JobVersion find_version(store::Store& store, std::string_view job_id, long long number) {
  std::optional<model::JobVersion> version;
  if (number >= 0 && number <= INT_MAX) version = store.version(job_id, static_cast<int>(number));
  if (version) return std::move(*version);
  throw std::runtime_error(
      fmt::format("job \"{0}\" has no version {1}; see `runner job history {0}`", job_id, number));
}

const jobspec::Group& find_group(const jobspec::Job& job, std::string_view name) {
  if (const jobspec::Group* group = job.find_group(name)) return *group;
  std::vector<std::string> names;
  names.reserve(job.groups.size());
  for (const jobspec::Group& group : job.groups) names.push_back(group.name);
  throw std::runtime_error(fmt::format("job \"{}\" has {}", job.id, no_such("group", name, names)));
}

void require_task(const jobspec::Job& job, const std::string& name) {
  std::vector<std::string> names;
  for (const jobspec::Group& group : job.groups) {
    for (const jobspec::Task& task : group.tasks) names.push_back(task.name);
  }
  if (std::ranges::count(names, name) > 0) return;
  throw std::runtime_error(fmt::format("job \"{}\" has {}", job.id, no_such("task", name, names)));
}

void require_live(const model::JobState& job) {
  if (!job.stop && !job.verdict) return;
  throw std::runtime_error(fmt::format("job \"{0}\" {1}; `runner job start {0}` starts it again",
                                       job.id, job.stop ? "was stopped" : "has finished"));
}

std::vector<store::JobSummary> children_of(store::Store& store, const std::string& job_id) {
  std::vector<store::JobSummary> jobs = store.jobs(job_id + "/");
  std::erase_if(jobs, [&](const store::JobSummary& job) { return job.parent_id != job_id; });
  return jobs;
}

// Looks twice, since a job may end, or begin, between a look at its row and one at its lock.
bool lacks_supervisor(store::Store& store, const std::string& job_id) {
  return !store.data_dir().is_supervised(job_id) &&
         std::ranges::count(store.awake_jobs(), job_id) > 0 &&
         !store.data_dir().is_supervised(job_id);
}

model::Alloc find_alloc(store::Store& store, const std::optional<std::string>& id) {
  if (!id) {
    std::optional<model::Alloc> latest = store.latest_alloc();
    if (!latest) throw std::runtime_error("there are no allocations");
    return std::move(*latest);
  }
  if (id->empty()) throw std::runtime_error("the allocation's id is empty");
  std::vector<model::Alloc> allocs = store.allocs_with_prefix(*id, most_listed + 1);
  if (allocs.empty()) refuse_unknown_alloc(store, *id);
  if (allocs.size() == 1) return std::move(allocs.front());
  std::vector<std::string> matches;
  matches.reserve(allocs.size());
  for (const model::Alloc& alloc : allocs) {
    matches.push_back(
        fmt::format("{}  {} ({})", alloc.id, alloc.name(), model::name_of(alloc.client_status())));
  }
  refuse_ambiguous(*id, "allocation", std::move(matches));
}

model::Alloc find_alloc_of_job(store::Store& store, std::string_view job_id,
                               const std::optional<std::string>& task) {
  const model::JobState job = find_job(store, job_id);
  if (job.allocs.empty()) {
    throw std::runtime_error(fmt::format("job \"{}\" has no allocations", job.id));
  }
  return *std::ranges::max_element(job.allocs, {}, [&](const model::Alloc& alloc) {
    return std::tuple(task && alloc.find_task(*task) != nullptr, !alloc.is_over(),
                      alloc.created_at);
  });
}

std::optional<std::string> task_named(const Arguments& arguments) {
  if (arguments.has("task") && arguments.operand(1)) {
    throw std::runtime_error("the task is named twice: by -task and by an argument");
  }
  return arguments.has("task") ? arguments.value("task") : arguments.operand(1);
}

const model::TaskState& choose_task(const model::Alloc& alloc,
                                    const std::optional<std::string>& name) {
  if (!name && alloc.tasks.size() == 1) return alloc.tasks.front();
  if (const model::TaskState* task = name ? alloc.find_task(*name) : nullptr) return *task;
  std::vector<std::string> names;
  names.reserve(alloc.tasks.size());
  for (const model::TaskState& task : alloc.tasks) names.push_back(task.name);
  const std::string id = model::short_id(alloc.id);
  if (name) {
    throw std::runtime_error(
        fmt::format("allocation {} has {}", id, no_such("task", *name, names)));
  }
  throw std::runtime_error(fmt::format("allocation {} has more than one task; name one of: {}", id,
                                       jobspec::join(names, ", ")));
}

}  // namespace cli
