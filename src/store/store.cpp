#include "store/store.hpp"

#include <fcntl.h>

#include <set>

#include "codec/model.hpp"
#include "jobspec/jobspec.hpp"
#include "os/files.hpp"
#include "os/lock.hpp"
#include "store/schema.hpp"

namespace store {
namespace {

model::Wall wall_at(const Rows& rows, int column) {
  return model::Wall(model::Duration(rows.integer(column)));
}

// Sorts after every text that starts with the prefix, so that an index can serve the search.
std::string past_prefix(std::string_view prefix) { return std::string(prefix) + "\xff"; }

std::vector<model::JobVersion> read_versions(Rows&& rows) {
  std::vector<model::JobVersion> versions;
  while (rows.next()) {
    versions.push_back({.number = static_cast<int>(rows.integer(0)),
                        .spec = std::make_shared<jobspec::Job>(jobspec::from_stored(rows.text(3))),
                        .submitted_at = wall_at(rows, 1),
                        .is_stable = rows.integer(2) != 0});
  }
  return versions;
}

std::vector<StoredEvent> read_events(Rows&& rows) {
  std::vector<StoredEvent> events;
  while (rows.next()) {
    events.push_back({rows.integer(0), codec::decode<model::Event>(rows.text(1))});
  }
  return events;
}

template <class T>
std::vector<T> read_all(Rows&& rows) {
  std::vector<T> all;
  while (rows.next()) all.push_back(codec::decode<T>(rows.text(0)));
  return all;
}

template <class T>
std::optional<T> first_of(std::vector<T> all) {
  if (all.empty()) return std::nullopt;
  return std::move(all.front());
}

void all_or_nothing(Database& database, const char* begin, const std::function<void()>& body) {
  if (database.is_in_transaction()) return body();
  try {
    database.run(begin);
    body();
    database.run("COMMIT");
  } catch (...) {
    database.roll_back();
    throw;
  }
}

}  // namespace

Store::Store(DataDir data_dir, Database database, os::Fd lock)
    : data_dir_(std::move(data_dir)), database_(std::move(database)), lock_(std::move(lock)) {}

std::optional<Store> Store::open_for_reading(const DataDir& data_dir) {
  const std::string path = data_dir.database();
  // Also reports a data dir that may not be entered. O_PATH, since closing any other descriptor
  // for the file would drop the locks of this process's other connections.
  if (!os::open_if_exists(path, O_PATH)) return std::nullopt;
  Database database(path, Database::Access::read);
  const std::size_t format = format_of(database, path, migrations());
  if (format == 0) return std::nullopt;
  if (format < migrations().size()) return open_for_writing(data_dir);
  return Store(data_dir, std::move(database), {});
}

Store Store::open_for_writing(const DataDir& data_dir) {
  data_dir.prepare();
  os::Fd lock = os::open_file(data_dir.database_lock(), O_RDWR | O_CREAT);
  const os::ScopedLock held(lock.get());
  const std::string path = data_dir.database();
  // SQLite would let others read it. Its log and index take their mode from this file.
  if (!os::exists(path)) os::open_file(path, O_RDWR | O_CREAT, 0600).close();
  Database database(path, Database::Access::write);
  migrate(database, path, migrations());
  // A commit survives any crash but the machine's, and the file survives that too. The log is
  // kept short because the first process to open the database must read all of it.
  database.run_script(
      "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 500;"
      "PRAGMA journal_size_limit = 1000000; PRAGMA cache_size = -256; PRAGMA secure_delete = FAST");
  return {data_dir, std::move(database), std::move(lock)};
}

void Store::snapshot(const std::function<void()>& read) {
  all_or_nothing(database_, "BEGIN", read);
}

void Store::transaction(const std::function<void()>& write) {
  if (database_.is_in_transaction()) return write();
  const os::ScopedLock held(lock_.get());
  all_or_nothing(database_, "BEGIN IMMEDIATE", write);
}

void Store::empty_log() {
  const os::ScopedLock held(lock_.get());
  database_.try_to_empty_log();
}

std::string Store::node_id() {
  Rows rows = database_.query("SELECT id FROM node");
  return rows.next() ? rows.text(0) : "";
}

std::vector<JobSummary> Store::jobs(std::string_view id_prefix) {
  Rows rows = database_.query(
      "SELECT id, parent_id, type, priority, status, submitted_at, needs_supervisor FROM jobs "
      "WHERE id >= ? AND id < ? ORDER BY id",
      id_prefix, past_prefix(id_prefix));
  std::vector<JobSummary> jobs;
  while (rows.next()) {
    jobs.push_back({rows.text(0), rows.text(1), rows.text(2), static_cast<int>(rows.integer(3)),
                    rows.text(4), wall_at(rows, 5), rows.integer(6) != 0});
  }
  return jobs;
}

std::vector<std::string> Store::awake_jobs() {
  Rows rows = database_.query("SELECT id FROM jobs WHERE needs_supervisor");
  std::vector<std::string> ids;
  while (rows.next()) ids.push_back(rows.text(0));
  return ids;
}

std::optional<model::JobState> Store::job(std::string_view id) {
  std::optional<model::JobState> found;
  snapshot([&] {
    auto head = first_of(
        read_all<model::JobHead>(database_.query("SELECT state FROM jobs WHERE id = ?", id)));
    if (!head) return;
    model::JobState& job = found.emplace(model::JobState{std::move(*head)});
    job.allocs = read_allocs(database_.query(
        "SELECT state, modified_at FROM allocs WHERE job_id = ? AND is_current = 1 ORDER BY rowid",
        id));

    std::set<int> needed{job.version};
    for (const model::Alloc& alloc : job.allocs) needed.insert(alloc.job_version);
    Rows stable = database_.query(
        "SELECT number FROM versions WHERE job_id = ? AND is_stable ORDER BY number DESC LIMIT 1",
        id);
    if (stable.next()) needed.insert(static_cast<int>(stable.integer(0)));
    for (const int number : needed) {
      std::optional<model::JobVersion> stored = version(id, number);
      if (!stored) {
        throw std::runtime_error(data_dir_.database() + " is damaged: a version is gone");
      }
      job.versions.emplace(number, std::move(*stored));
    }
  });
  return found;
}

std::optional<model::JobVersion> Store::version(std::string_view job_id, int number) {
  return first_of(read_versions(database_.query(
      "SELECT number, submitted_at, is_stable, spec FROM versions WHERE job_id = ? AND number = ?",
      job_id, number)));
}

std::vector<model::JobVersion> Store::versions(std::string_view job_id) {
  return read_versions(
      database_.query("SELECT number, submitted_at, is_stable, spec FROM versions "
                      "WHERE job_id = ? ORDER BY number DESC",
                      job_id));
}

// The open query holds the snapshot for the inner ones.
std::vector<model::Alloc> Store::read_allocs(Rows&& rows) {
  std::vector<model::Alloc> allocs;
  while (rows.next()) {
    model::Alloc alloc{codec::decode<model::AllocHead>(rows.text(0)), wall_at(rows, 1)};
    alloc.tasks = read_all<model::TaskState>(
        database_.query("SELECT state FROM tasks WHERE alloc_id = ? ORDER BY position", alloc.id));
    allocs.push_back(std::move(alloc));
  }
  return allocs;
}

std::optional<model::Alloc> Store::alloc(std::string_view id) {
  return first_of(
      read_allocs(database_.query("SELECT state, modified_at FROM allocs WHERE id = ?", id)));
}

std::optional<model::Alloc> Store::latest_alloc() {
  return first_of(read_allocs(
      database_.query("SELECT state, modified_at FROM allocs ORDER BY rowid DESC LIMIT 1")));
}

std::vector<model::Alloc> Store::allocs_of(std::string_view job_id) {
  return read_allocs(database_.query(
      "SELECT state, modified_at FROM allocs WHERE job_id = ? ORDER BY rowid DESC", job_id));
}

std::vector<model::Alloc> Store::allocs_with_prefix(std::string_view prefix, int most) {
  return read_allocs(
      database_.query("SELECT state, modified_at FROM allocs WHERE id >= ? AND id < ? LIMIT ?",
                      prefix, past_prefix(prefix), most));
}

std::vector<model::Event> Store::events_of(std::string_view alloc_id, std::string_view task) {
  return read_all<model::Event>(
      database_.query("SELECT event FROM events WHERE alloc_id = ? AND task = ? ORDER BY sequence",
                      alloc_id, task));
}

std::vector<StoredEvent> Store::events_of(std::string_view alloc_id) {
  return read_events(database_.query(
      "SELECT sequence, event FROM events WHERE alloc_id = ? ORDER BY sequence", alloc_id));
}

std::vector<StoredEvent> Store::events_after(std::string_view job_id, std::int64_t sequence) {
  return read_events(
      database_.query("SELECT sequence, event FROM events WHERE sequence > ?1 AND (job_id = ?2 OR "
                      "(SELECT parent_id FROM jobs WHERE id = job_id) = ?2) ORDER BY sequence",
                      sequence, job_id));
}

std::int64_t Store::last_event_sequence() {
  Rows rows = database_.query("SELECT max(sequence) FROM events");
  return rows.next() ? rows.integer(0) : 0;
}

std::vector<model::ServiceInstance> Store::services() {
  auto services = read_all<model::ServiceInstance>(database_.query("SELECT service FROM services"));
  std::map<std::string, bool> is_supervised;
  std::erase_if(services, [&](const model::ServiceInstance& service) {
    const auto [known, is_new] = is_supervised.try_emplace(service.job_id);
    if (is_new) known->second = data_dir_.is_supervised(service.job_id);
    return !known->second;
  });
  return services;
}

std::optional<model::Variable> Store::variable(std::string_view path) {
  return first_of(read_all<model::Variable>(
      database_.query("SELECT variable FROM variables WHERE path = ?", path)));
}

std::vector<model::Variable> Store::variables(std::string_view path_prefix) {
  return read_all<model::Variable>(
      database_.query("SELECT variable FROM variables WHERE path >= ? AND path < ? ORDER BY path",
                      path_prefix, past_prefix(path_prefix)));
}

// The old values are wiped. Emptying the log also keeps it short, which a process that commits only
// once would never do.
void Store::change_secrets(const std::function<void()>& write) {
  database_.run_script("PRAGMA secure_delete = ON");
  transaction(write);
  empty_log();
}

std::optional<model::Variable> Store::put_variable(model::Variable variable) {
  std::optional<model::Variable> old;
  change_secrets([&] {
    old = this->variable(variable.path);
    if (old) variable.created_at = old->created_at;
    database_.run("INSERT OR REPLACE INTO variables VALUES (?, ?)", variable.path,
                  codec::encode(variable));
  });
  return old;
}

void Store::remove_variable(std::string_view path) {
  change_secrets([&] { database_.run("DELETE FROM variables WHERE path = ?", path); });
}

}  // namespace store
