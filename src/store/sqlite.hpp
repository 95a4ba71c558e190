#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace store {

// The rows of one query. Only one may be open for each statement at a time.
class Rows {
 public:
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  bool next();
  [[nodiscard]] std::string text(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;

 private:
  friend class Database;
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}

  sqlite3_stmt* statement_;
};

// A SQLite connection. Values are always bound, never pasted. A failure throws, naming the file.
class Database {
 public:
  enum class Access { read, write };
  Database(const std::string& path, Access access);

  // `sql` must be a literal: its address finds the prepared statement again.
  template <class... Values>
  [[nodiscard]] Rows query(const char* sql, const Values&... values) {
    sqlite3_stmt* statement = prepared(sql);
    [[maybe_unused]] int index = 0;
    (bind(statement, ++index, values), ...);
    return Rows(statement);
  }

  template <class... Values>
  void run(const char* sql, const Values&... values) {
    query(sql, values...).next();
  }

  void run_script(const std::string& sql);
  [[nodiscard]] bool is_in_transaction() const;
  void roll_back() noexcept;
  void drop_cached_pages() noexcept;
  // Moves the write-ahead log into the file and empties it, unless a reader is in the way.
  void try_to_empty_log() noexcept;

 private:
  struct Close {
    void operator()(sqlite3* connection) const noexcept;
    void operator()(sqlite3_stmt* statement) const noexcept;
  };

  sqlite3_stmt* prepared(const char* sql);
  static void bind(sqlite3_stmt* statement, int index, std::string_view text);
  static void bind(sqlite3_stmt* statement, int index, std::int64_t number);

  std::unique_ptr<sqlite3, Close> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace store
