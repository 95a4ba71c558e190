#include "store/retention.hpp"

namespace store {
namespace {

std::vector<FinishedAlloc> read_finished(Rows&& rows) {
  std::vector<FinishedAlloc> allocs;
  while (rows.next()) {
    allocs.push_back({rows.text(0), rows.text(1), static_cast<std::uint64_t>(rows.integer(2))});
  }
  return allocs;
}

std::int64_t version_count(Store& store, std::string_view job_id) {
  Rows rows = store.database().query("SELECT count(*) FROM versions WHERE job_id = ?", job_id);
  return rows.next() ? rows.integer(0) : 0;
}

}  // namespace

FinishedTotals finished_totals(Store& store) {
  Rows rows = store.database().query("SELECT allocs, bytes FROM measured");
  return rows.next() ? FinishedTotals{rows.integer(0), rows.integer(1)} : FinishedTotals{};
}

std::vector<FinishedAlloc> finished_allocs(Store& store) {
  return read_finished(store.database().query(
      "SELECT id, job_id, bytes FROM allocs WHERE ended_at IS NOT NULL ORDER BY ended_at, rowid"));
}

std::vector<FinishedAlloc> allocs_to_purge(Store& store, std::string_view job_id) {
  return read_finished(
      store.database().query("SELECT id, job_id, bytes FROM allocs WHERE job_id = ?", job_id));
}

std::vector<std::string> unmeasured_allocs(Store& store) {
  Rows rows =
      store.database().query("SELECT id FROM allocs WHERE ended_at IS NOT NULL AND bytes IS NULL");
  std::vector<std::string> ids;
  while (rows.next()) ids.push_back(rows.text(0));
  return ids;
}

void record_sizes(Store& store, const std::map<std::string, std::uint64_t>& bytes_by_alloc) {
  store.transaction([&] {
    for (const auto& [id, bytes] : bytes_by_alloc) {
      store.database().run("UPDATE allocs SET bytes = ? WHERE id = ?",
                           static_cast<std::int64_t>(bytes), id);
    }
  });
}

void erase_old_versions(Store& store, std::string_view job_id, int kept) {
  if (version_count(store, job_id) <= kept) return;
  store.transaction([&] {
    store.database().run(
        "DELETE FROM versions WHERE job_id = ?1 "
        "AND number <= (SELECT max(number) FROM versions WHERE job_id = ?1) - ?2 "
        "AND number IS NOT (SELECT max(number) FROM versions WHERE job_id = ?1 AND is_stable) "
        "AND number NOT IN (SELECT job_version FROM allocs WHERE job_id = ?1)",
        job_id, kept);
  });
}

}  // namespace store
