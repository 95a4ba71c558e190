#include "store/past_allocs.hpp"

namespace store {

std::vector<model::Alloc> with_past_allocs(Store& store, const model::JobState& job) {
  std::vector<model::Alloc> allocs;
  auto held = job.allocs.rbegin();
  Rows ids =
      store.database().query("SELECT id FROM allocs WHERE job_id = ? ORDER BY rowid DESC", job.id);
  while (ids.next()) {
    if (held != job.allocs.rend() && held->id == ids.text(0)) {
      allocs.push_back(*held++);
    } else if (std::optional<model::Alloc> past = store.alloc(ids.text(0))) {
      allocs.push_back(std::move(*past));
    }
  }
  return allocs;
}

}  // namespace store
