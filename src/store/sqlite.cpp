#include "store/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <cstring>
#include <stdexcept>

namespace store {
namespace {

constexpr int busy_timeout_ms = 30'000;

[[noreturn]] void throw_sqlite_error(sqlite3* connection, std::string path = "") {
  if (path.empty()) path = sqlite3_db_filename(connection, "main");
  const int code = sqlite3_errcode(connection);
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    throw std::runtime_error(fmt::format(
        "{} is damaged ({}). It is left as it is: move it away, or use another -data-dir", path,
        sqlite3_errmsg(connection)));
  }
  const int cause =
      code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(connection) : 0;
  throw std::runtime_error(fmt::format("cannot use {}: {}{}{}", path, sqlite3_errmsg(connection),
                                       cause != 0 ? ": " : "",
                                       cause != 0 ? std::strerror(cause) : ""));
}

}  // namespace

Rows::~Rows() { sqlite3_reset(statement_); }

bool Rows::next() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) {
    throw_sqlite_error(sqlite3_db_handle(statement_));
  }
  return result == SQLITE_ROW;
}

std::string Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  if (bytes == nullptr) return {};
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

void Database::Close::operator()(sqlite3* connection) const noexcept { sqlite3_close(connection); }
void Database::Close::operator()(sqlite3_stmt* statement) const noexcept {
  sqlite3_finalize(statement);
}

Database::Database(const std::string& path, Access access) {
  sqlite3* opened = nullptr;
  const int flags = access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  const int result = sqlite3_open_v2(path.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  if (result != SQLITE_OK) throw_sqlite_error(opened, path);
  sqlite3_busy_timeout(opened, busy_timeout_ms);
  // Checkpoints then happen only inside a write, under the data dir's lock: before SQLite 3.51.3,
  // one that races another connection's write can damage the file. The log also stays in place,
  // which lets a read-only data dir be read.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

sqlite3_stmt* Database::prepared(const char* sql) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* made = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql, -1, &made, nullptr) != SQLITE_OK) {
      throw_sqlite_error(connection_.get());
    }
    statement.reset(made);
  }
  return statement.get();
}

void Database::bind(sqlite3_stmt* statement, int index, std::string_view text) {
  const char* bytes = text.empty() ? "" : text.data();
  if (sqlite3_bind_text64(statement, index, bytes, text.size(), SQLITE_TRANSIENT, SQLITE_UTF8) !=
      SQLITE_OK) {
    throw_sqlite_error(sqlite3_db_handle(statement));
  }
}

void Database::bind(sqlite3_stmt* statement, int index, std::int64_t number) {
  sqlite3_bind_int64(statement, index, number);
}

void Database::run_script(const std::string& sql) {
  if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw_sqlite_error(connection_.get());
  }
}

bool Database::is_in_transaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

void Database::roll_back() noexcept {
  if (is_in_transaction()) sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::drop_cached_pages() noexcept { sqlite3_db_release_memory(connection_.get()); }

void Database::try_to_empty_log() noexcept {
  sqlite3_busy_timeout(connection_.get(), 100);
  sqlite3_wal_checkpoint_v2(connection_.get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr,
                            nullptr);
  sqlite3_busy_timeout(connection_.get(), busy_timeout_ms);
}

}  // namespace store
