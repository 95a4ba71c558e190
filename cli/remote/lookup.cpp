#include "cli/remote/lookup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/lookup.hpp"
#include "cli/output.hpp"

namespace cli::remote {
namespace {

// Nomad matches whole bytes, so it refuses an odd count of digits, as it does other characters.
std::vector<Json> allocs_with_prefix(const Cluster& cluster, const std::string& prefix) {
  if (prefix.find_first_not_of("0123456789abcdef-") != std::string::npos) return {};
  std::string asked = prefix.substr(0, prefix.find('-')).substr(0, 8);
  asked.resize(asked.size() / 2 * 2);
  std::vector<Json> found =
      cluster.get("allocations", {{"prefix", asked}, {"task_states", "false"}}).items();
  std::erase_if(found, [&](const Json& alloc) { return !alloc["ID"].text().starts_with(prefix); });
  return found;
}

std::string id_with_prefix(const Cluster& cluster, const std::string& prefix) {
  if (prefix.empty()) throw std::runtime_error("the allocation's id is empty");
  const std::vector<Json> found = allocs_with_prefix(cluster, prefix);
  if (found.empty()) {
    throw std::runtime_error(
        fmt::format("no allocation has an id that starts with \"{}\"", prefix));
  }
  if (found.size() == 1) return found.front()["ID"].text();
  std::vector<std::string> matches;
  matches.reserve(found.size());
  for (const Json& alloc : found) {
    matches.push_back(fmt::format("{}  {} ({})", alloc["ID"].text(), alloc["Name"].text(),
                                  alloc["ClientStatus"].text()));
  }
  refuse_ambiguous(prefix, "allocation", std::move(matches));
}

// Nothing if the token may read jobs but not list them.
std::optional<std::vector<Json>> jobs_with_prefix(const Cluster& cluster,
                                                  const std::string& prefix) {
  try {
    return cluster.get("jobs", {{"prefix", prefix}}).items();
  } catch (const Failure& failure) {
    if (!failure.is_denial()) throw;
    return std::nullopt;
  }
}

std::string latest_id(const Cluster& cluster) {
  const std::vector<Json> latest =
      cluster.get("allocations", {{"reverse", "true"}, {"per_page", "1"}}).items();
  if (latest.empty()) throw std::runtime_error("there are no allocations");
  return latest.front()["ID"].text();
}

std::string newest_id_of(const Cluster& cluster, const std::string& typed,
                         const std::optional<std::string>& task) {
  const std::string job_id = find_job(cluster, typed)["ID"].text();
  const std::vector<Alloc> allocs = allocs_of(cluster, job_id);
  if (allocs.empty())
    throw std::runtime_error(fmt::format("job \"{}\" has no allocations", job_id));
  const auto rank = [&](const Alloc& alloc) {
    return std::tuple(task && alloc.state.find_task(*task) != nullptr, !alloc.state.is_over(),
                      alloc.state.created_at);
  };
  return std::ranges::max_element(allocs, {}, rank)->state.id;
}

}  // namespace

Json find_job(const Cluster& cluster, const std::string& id) {
  if (id.empty()) throw std::runtime_error("the job's id is empty");
  cluster.require_one_namespace();
  if (Json job = cluster.find(job_path(id)); job["ID"].text() == id) return job;
  const std::optional<std::vector<Json>> jobs = jobs_with_prefix(cluster, id);
  if (!jobs || jobs->empty()) {
    throw std::runtime_error(fmt::format("no job \"{}\" at {}{}", id, cluster.address(),
                                         jobs ? "" : "; a prefix needs a token with list-jobs"));
  }
  const std::string first = jobs->front()["ID"].text();
  std::vector<std::string> matches;
  for (const Json& job : *jobs) {
    if (job["ParentID"].text() != first) matches.push_back(job["ID"].text());
  }
  if (matches.size() > 1) refuse_ambiguous(id, "job", std::move(matches));
  return cluster.get(job_path(first));
}

bool is_parameterized(const Json& job) {
  return !job["ParameterizedJob"].is_null() && !job["Dispatched"].flag();
}

std::vector<Json> children_of(const Cluster& cluster, const Json& job) {
  if (job["Periodic"].is_null() && !is_parameterized(job)) return {};
  const std::string id = job["ID"].text();
  std::optional<std::vector<Json>> jobs = jobs_with_prefix(cluster, id + "/");
  if (!jobs) {
    report_warning(
        fmt::format("the children of \"{}\" are unknown: the token lacks list-jobs", id));
    return {};
  }
  std::erase_if(*jobs, [&](const Json& other) { return other["ParentID"].text() != id; });
  return std::move(*jobs);
}

std::string alloc_path(std::string_view id) { return "allocation/" + http::escape(id); }

Alloc chosen_alloc(const Cluster& cluster, const Arguments& arguments,
                   const std::optional<std::string>& task) {
  const std::optional<std::string> typed = arguments.operand(0);
  if (arguments.has("job") && !typed) throw std::runtime_error("-job needs a job's id");
  const std::string id = !typed                 ? latest_id(cluster)
                         : arguments.has("job") ? newest_id_of(cluster, *typed, task)
                                                : id_with_prefix(cluster, *typed);
  return read_alloc(cluster.get(alloc_path(id)));
}

Json group_of(const Alloc& alloc) {
  for (const Json& group : alloc.raw["Job"]["TaskGroups"].items()) {
    if (group["Name"].text() == alloc.state.group) return group;
  }
  return {};
}

}  // namespace cli::remote
