#include "store/schema.hpp"

#include <doctest/doctest.h>

#include <vector>

#include "store/job_writer.hpp"
#include "store/retention.hpp"
#include "store/store.hpp"
#include "tests/unit/scratch_folder.hpp"

namespace store {
namespace {

struct EmptyDatabase {
  static Database create(const std::string& path) {
    os::write_file(path, "");
    return {path, Database::Access::write};
  }

  std::string single_text(const char* sql) {
    Rows rows = database.query(sql);
    return rows.next() ? rows.text(0) : "";
  }

  ScratchFolder folder;
  DataDir data_dir{folder.path};
  std::string path = data_dir.database();
  Database database = create(path);
};

std::vector<const char*> todays_steps_and(std::initializer_list<const char*> more) {
  std::vector<const char*> steps(migrations().begin(), migrations().end());
  steps.insert(steps.end(), more);
  return steps;
}

constexpr const char* notes_table = "SELECT name FROM sqlite_schema WHERE name = 'notes'";

TEST_CASE_FIXTURE(EmptyDatabase, "even a reader brings the first format up to date") {
  migrate(database, path, migrations().first(1));
  const std::string node_id = single_text("SELECT id FROM node");

  std::optional<Store> store = Store::open_for_reading(data_dir);

  CHECK((store ? store->node_id() : "no store") == node_id);
  CHECK(format_of(database, path, migrations()) == migrations().size());
  CHECK(single_text("SELECT count(*) FROM variables") == "0");
}

TEST_CASE_FIXTURE(EmptyDatabase, "the totals begin with an older format's rows, and follow them") {
  migrate(database, path, migrations().first(2));
  database.run_script(
      "INSERT INTO allocs VALUES ('a', 'j', 0, 0, 1, 1, 100, ''), ('b', 'j', 0, 0, 1, 1, NULL, ''),"
      "('c', 'j', 0, 1, 1, NULL, NULL, '')");
  Store store = Store::open_for_writing(data_dir);
  const auto totals = [&] {
    return std::vector{finished_totals(store).allocs, finished_totals(store).bytes};
  };
  using Numbers = std::vector<std::int64_t>;
  CHECK(totals() == Numbers{1, 100});

  record_sizes(store, {{"b", 20}});
  record_sizes(store, {{"b", 30}, {"gone", 7}});  // Two supervisors may measure at once.
  CHECK(totals() == Numbers{2, 130});

  erase_alloc(store, "a");
  erase_alloc(store, "c");
  CHECK(totals() == Numbers{1, 30});
}

TEST_CASE_FIXTURE(EmptyDatabase, "a step is applied once") {
  const auto steps = todays_steps_and({"CREATE TABLE notes (a); INSERT INTO notes VALUES (1);"});
  migrate(database, path, migrations());
  migrate(database, path, steps);
  migrate(database, path, steps);

  CHECK(single_text("SELECT count(*) FROM notes") == "1");
}

TEST_CASE_FIXTURE(EmptyDatabase, "a step that fails undoes the steps before it") {
  const auto steps = todays_steps_and({"CREATE TABLE notes (a);", "DROP TABLE absent;"});
  migrate(database, path, migrations());

  CHECK_THROWS_WITH(migrate(database, path, steps), doctest::Contains("absent"));
  CHECK(format_of(database, path, steps) == migrations().size());
  CHECK(single_text(notes_table).empty());
}

TEST_CASE_FIXTURE(EmptyDatabase, "a newer format is refused") {
  migrate(database, path, todays_steps_and({"CREATE TABLE notes (a);"}));

  CHECK_THROWS_WITH(migrate(database, path, migrations()), doctest::Contains("a newer runner"));
  CHECK(single_text(notes_table) == "notes");
}

TEST_CASE_FIXTURE(EmptyDatabase, "another program's database is left alone") {
  database.run_script("CREATE TABLE notes (a)");

  CHECK_THROWS_WITH(migrate(database, path, migrations()), doctest::Contains("another program"));
  CHECK(single_text("SELECT count(*) FROM sqlite_schema") == "1");
}

}  // namespace
}  // namespace store
