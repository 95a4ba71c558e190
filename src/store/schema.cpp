#include "store/schema.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace store {
namespace {

// What is searched or sorted by has a column. The rest is JSON, as codec/model.cpp writes it.
constexpr const char* create_job_tables = R"(
  CREATE TABLE node (id TEXT NOT NULL);
  INSERT INTO node SELECT lower(printf('%s-%s-%s-%s-%s', hex(randomblob(4)), hex(randomblob(2)),
    hex(randomblob(2)), hex(randomblob(2)), hex(randomblob(6))));

  CREATE TABLE jobs (id TEXT PRIMARY KEY, parent_id TEXT NOT NULL, type TEXT NOT NULL,
    priority INTEGER NOT NULL, status TEXT NOT NULL, submitted_at INTEGER NOT NULL,
    needs_supervisor INTEGER NOT NULL, state TEXT NOT NULL);
  CREATE INDEX jobs_awake ON jobs (id) WHERE needs_supervisor;

  CREATE TABLE versions (job_id TEXT NOT NULL, number INTEGER NOT NULL,
    submitted_at INTEGER NOT NULL, is_stable INTEGER NOT NULL, spec TEXT NOT NULL,
    PRIMARY KEY (job_id, number));

  CREATE TABLE allocs (id TEXT PRIMARY KEY, job_id TEXT NOT NULL, job_version INTEGER NOT NULL,
    is_current INTEGER NOT NULL, modified_at INTEGER NOT NULL, ended_at INTEGER, bytes INTEGER,
    state TEXT NOT NULL);
  CREATE INDEX allocs_by_job ON allocs (job_id, is_current);
  CREATE INDEX allocs_ended ON allocs (bytes, ended_at) WHERE ended_at IS NOT NULL;

  CREATE TABLE tasks (alloc_id TEXT NOT NULL, position INTEGER NOT NULL, state TEXT NOT NULL,
    PRIMARY KEY (alloc_id, position)) WITHOUT ROWID;

  CREATE TABLE events (sequence INTEGER PRIMARY KEY AUTOINCREMENT, alloc_id TEXT NOT NULL,
    task TEXT NOT NULL, job_id TEXT NOT NULL, event TEXT NOT NULL);
  CREATE INDEX events_by_task ON events (alloc_id, task);
)";

constexpr const char* create_catalog_tables = R"(
  CREATE TABLE services (job_id TEXT NOT NULL, id TEXT NOT NULL, service TEXT NOT NULL,
    PRIMARY KEY (job_id, id)) WITHOUT ROWID;
  CREATE TABLE variables (path TEXT PRIMARY KEY, variable TEXT NOT NULL) WITHOUT ROWID;
)";

// Every job's end asks for these, and counting would cost as much as the history is long.
constexpr const char* create_totals = R"(
  CREATE TABLE measured (allocs INTEGER NOT NULL, bytes INTEGER NOT NULL);
  INSERT INTO measured SELECT count(bytes), ifnull(sum(bytes), 0) FROM allocs;
  CREATE TRIGGER alloc_measured AFTER UPDATE OF bytes ON allocs BEGIN UPDATE measured
    SET allocs = allocs + (old.bytes IS NULL), bytes = bytes + new.bytes - ifnull(old.bytes, 0); END;
  CREATE TRIGGER alloc_erased AFTER DELETE ON allocs WHEN old.bytes IS NOT NULL BEGIN
    UPDATE measured SET allocs = allocs - 1, bytes = bytes - old.bytes; END;
)";

constexpr const char* all_steps[] = {create_job_tables, create_catalog_tables, create_totals};

std::int64_t single_number(Database& database, const char* sql) {
  Rows rows = database.query(sql);
  return rows.next() ? rows.integer(0) : 0;
}

}  // namespace

Migrations migrations() { return all_steps; }

std::size_t format_of(Database& database, const std::string& path, Migrations steps) {
  const auto format = static_cast<std::size_t>(single_number(database, "PRAGMA user_version"));
  if (format > steps.size()) {
    throw std::runtime_error(fmt::format(
        "{} has format {}, from a newer runner; this one knows format {}. It is left as it is: "
        "upgrade runner, or use another -data-dir",
        path, format, steps.size()));
  }
  return format;
}

void migrate(Database& database, const std::string& path, Migrations steps) {
  const std::size_t format = format_of(database, path, steps);
  if (format == steps.size()) return;
  if (format == 0) {
    if (single_number(database, "SELECT count(*) FROM sqlite_schema") != 0) {
      throw std::runtime_error(path + " is another program's database: use another -data-dir");
    }
    // An empty file has nothing to lose, so it is not worth a wait for the disk.
    // Records are short, and a commit writes each page that it touches whole.
    database.run_script(
        "PRAGMA page_size = 1024; PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL");
  }
  try {
    database.run_script("BEGIN IMMEDIATE");
    for (const char* step : steps.subspan(format)) database.run_script(step);
    database.run_script(fmt::format("PRAGMA user_version = {}; COMMIT", steps.size()));
  } catch (...) {
    database.roll_back();
    throw;
  }
}

}  // namespace store
