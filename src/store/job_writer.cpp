#include "store/job_writer.hpp"

#include <algorithm>

#include "codec/model.hpp"
#include "jobspec/jobspec.hpp"

namespace store {
namespace {

using model::Alloc;
using model::AllocHead;
using model::JobHead;

std::int64_t nanoseconds_of(model::Wall time) { return time.time_since_epoch().count(); }

std::string type_column(const jobspec::Job& job) {
  return std::string(name_of(job.type)) + (job.periodic ? "/periodic" : "") +
         (job.parameterized ? "/parameterized" : "");
}

std::string status_column(const model::JobState& job) {
  const bool was_stopped = job.verdict && job.stop;
  return std::string(model::name_of(job.status())) + (was_stopped ? " (stopped)" : "");
}

bool same_head(const AllocHead& a, const AllocHead& b) { return a == b; }

}  // namespace

struct JobWriter::Changes {
  struct OfAlloc {
    std::size_t position;
    const Alloc* before;  // Null for a new one.
  };
  bool head = false;
  bool versions = false;
  bool some_retired = false;
  std::vector<OfAlloc> allocs;
};

// Allocations keep their order, and new ones come last, so one pass pairs them.
JobWriter::Changes JobWriter::compare(const model::JobState& job) const {
  Changes changes;
  auto before = stored_.allocs.begin();
  for (std::size_t position = 0; position < job.allocs.size(); ++position) {
    const Alloc& alloc = job.allocs[position];
    for (; before != stored_.allocs.end() && before->id != alloc.id; ++before) {
      changes.some_retired = true;
    }
    if (before == stored_.allocs.end()) {
      changes.allocs.push_back({position, nullptr});
      continue;
    }
    if (!same_head(alloc, *before) || alloc.tasks != before->tasks) {
      changes.allocs.push_back({position, &*before});
    }
    ++before;
  }
  changes.some_retired |= before != stored_.allocs.end();
  changes.versions = job.versions != stored_.versions;
  changes.head = job.exists() &&
                 (static_cast<const JobHead&>(job) != stored_ || job.status() != stored_.status() ||
                  job.needs_supervisor() != stored_.needs_supervisor());
  return changes;
}

bool JobWriter::save(const model::JobState& job, std::span<const Alloc> retired,
                     std::span<const model::Event> events,
                     const std::optional<std::vector<model::ServiceInstance>>& services,
                     model::Wall now) {
  const Changes changes = compare(job);
  if (!changes.head && !changes.versions && changes.allocs.empty() && retired.empty() &&
      events.empty() && !services) {
    return false;
  }
  Database& database = store_.database();
  store_.transaction([&] {
    if (changes.head) write_head(job);
    if (changes.versions) write_versions(job);
    for (const Alloc& alloc : retired) write_alloc(alloc, stored_.find_alloc(alloc.id), false, now);
    for (const auto& [position, before] : changes.allocs) {
      write_alloc(job.allocs[position], before, true, now);
    }
    for (const model::Event& event : events) write_event(event, job.id);
    if (!services) return;
    database.run("DELETE FROM services WHERE job_id = ?", job.id);
    for (const model::ServiceInstance& service : *services) {
      database.run("INSERT OR REPLACE INTO services VALUES (?, ?, ?)", job.id, service.id,
                   codec::encode(service));
    }
  });
  remember(job, changes);
  return true;
}

void JobWriter::remember(const model::JobState& job, const Changes& changes) {
  if (changes.head) static_cast<JobHead&>(stored_) = job;
  if (changes.versions) stored_.versions = job.versions;
  if (changes.some_retired) {
    stored_.allocs = job.allocs;
    return;
  }
  stored_.allocs.resize(job.allocs.size());
  for (const Changes::OfAlloc& change : changes.allocs) {
    stored_.allocs[change.position] = job.allocs[change.position];
  }
}

void JobWriter::write_head(const model::JobState& job) {
  const jobspec::Job& spec = job.spec();
  store_.database().run(
      "INSERT INTO jobs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE SET "
      "parent_id = ?2, type = ?3, priority = ?4, status = ?5, submitted_at = ?6, "
      "needs_supervisor = ?7, state = ?8",
      job.id, spec.parent_id, type_column(spec), spec.priority, status_column(job),
      nanoseconds_of(job.versions.at(job.version).submitted_at), job.needs_supervisor() ? 1 : 0,
      codec::encode<JobHead>(job));
}

void JobWriter::write_versions(const model::JobState& job) {
  for (const auto& [number, version] : job.versions) {
    const auto before = stored_.versions.find(number);
    if (before != stored_.versions.end() && before->second == version) continue;
    store_.database().run("INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?, ?)", job.id, number,
                          nanoseconds_of(version.submitted_at), version.is_stable ? 1 : 0,
                          jobspec::to_stored(*version.spec));
  }
}

void JobWriter::write_alloc(const Alloc& alloc, const Alloc* before, bool is_current,
                            model::Wall now) {
  Database& database = store_.database();
  const bool head_changed = before == nullptr || !same_head(alloc, *before);
  if (before == nullptr) {
    database.run("INSERT INTO allocs VALUES (?, ?, ?, 1, ?, NULL, NULL, ?)", alloc.id, alloc.job_id,
                 alloc.job_version, nanoseconds_of(now), codec::encode<AllocHead>(alloc));
  } else if (head_changed) {
    database.run("UPDATE allocs SET job_version = ?, modified_at = ?, state = ? WHERE id = ?",
                 alloc.job_version, nanoseconds_of(now), codec::encode<AllocHead>(alloc), alloc.id);
  } else if (alloc.tasks != before->tasks) {
    database.run("UPDATE allocs SET modified_at = ? WHERE id = ?", nanoseconds_of(now), alloc.id);
  }
  if (head_changed && alloc.is_over()) {
    database.run("UPDATE allocs SET ended_at = ? WHERE id = ? AND ended_at IS NULL",
                 nanoseconds_of(now), alloc.id);
  }
  if (!is_current) database.run("UPDATE allocs SET is_current = 0 WHERE id = ?", alloc.id);

  const std::size_t stored_tasks = before != nullptr ? before->tasks.size() : 0;
  for (std::size_t position = 0; position < alloc.tasks.size(); ++position) {
    if (position < stored_tasks && alloc.tasks[position] == before->tasks[position]) continue;
    database.run("INSERT OR REPLACE INTO tasks VALUES (?, ?, ?)", alloc.id,
                 static_cast<std::int64_t>(position), codec::encode(alloc.tasks[position]));
  }
}

void JobWriter::write_event(const model::Event& event, const std::string& job_id) {
  Database& database = store_.database();
  database.run("INSERT INTO events (alloc_id, task, job_id, event) VALUES (?, ?, ?, ?)",
               event.alloc_id, event.task, job_id, codec::encode(event));
  // Only these can come without end, so only they need to pay for the trimming.
  using enum model::EventType;
  constexpr model::EventType repeating[] = {restarting,   signaling,   template_notice,
                                            logs_dropped, hook_failed, reconnected};
  if (std::ranges::count(repeating, event.type) == 0) return;
  database.run(
      "DELETE FROM events WHERE alloc_id = ?1 AND task = ?2 AND sequence <= (SELECT sequence FROM "
      "events WHERE alloc_id = ?1 AND task = ?2 ORDER BY sequence DESC LIMIT 1 OFFSET ?3)",
      event.alloc_id, event.task, events_kept);
}

void erase_alloc(Store& store, std::string_view alloc_id) {
  store.transaction([&] {
    store.database().run("DELETE FROM events WHERE alloc_id = ?", alloc_id);
    store.database().run("DELETE FROM tasks WHERE alloc_id = ?", alloc_id);
    store.database().run("DELETE FROM allocs WHERE id = ?", alloc_id);
  });
}

void erase_job(Store& store, std::string_view job_id) {
  std::vector<std::string> alloc_ids;
  Database& database = store.database();
  store.transaction([&] {
    for (Rows rows = database.query("SELECT id FROM allocs WHERE job_id = ?", job_id);
         rows.next();) {
      alloc_ids.push_back(rows.text(0));
    }
    for (const std::string& alloc_id : alloc_ids) erase_alloc(store, alloc_id);
    database.run("DELETE FROM services WHERE job_id = ?", job_id);
    database.run("DELETE FROM versions WHERE job_id = ?", job_id);
    database.run("DELETE FROM jobs WHERE id = ?", job_id);
  });
}

}  // namespace store
