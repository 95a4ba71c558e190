#include "housekeeping/housekeeping.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

#include "jobspec/jobspec.hpp"
#include "model/ids.hpp"
#include "os/files.hpp"
#include "store/job_writer.hpp"

namespace housekeeping {
namespace {

using Ids = std::vector<std::string>;

std::string make_scratch_folder() {
  std::string path = "/tmp/runner-housekeeping-XXXXXX";
  REQUIRE(mkdtemp(path.data()) != nullptr);
  return path;
}

struct History {
  enum class Life { finished, live };

  History() = default;
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  ~History() { os::remove_tree(data_dir.root()); }

  model::Alloc make_alloc(const std::string& job_id, model::Progress progress, std::size_t bytes) {
    model::Alloc alloc;
    alloc.id = random.id();
    alloc.job_id = job_id;
    alloc.progress = progress;
    os::make_folder(data_dir.alloc_folder(alloc.id));
    os::write_file(data_dir.alloc_folder(alloc.id) + "/log", std::string(bytes, 'x'));
    return alloc;
  }

  // Gives the ids of its allocations: `replaced` finished ones, and then the current one.
  Ids add_job(const std::string& id, Life life, std::size_t bytes = 1, int replaced = 0) {
    model::JobState job;
    job.id = id;
    job.versions[0] = {.spec = std::make_shared<jobspec::Job>(
                           jobspec::from_stored(R"({"ID": ")" + id + R"(", "Type": "batch"})"))};
    std::vector<model::Alloc> retired;
    Ids ids;
    for (int count = 0; count < replaced; ++count) {
      ids.push_back(retired.emplace_back(make_alloc(id, model::Progress::over, bytes)).id);
    }
    const bool has_finished = life == Life::finished;
    job.allocs = {
        make_alloc(id, has_finished ? model::Progress::over : model::Progress::live, bytes)};
    ids.push_back(job.allocs[0].id);
    if (has_finished) job.verdict.emplace();
    job.is_wrapped_up = has_finished;
    store::JobWriter(store, {}).save(job, retired, {}, {}, now += std::chrono::seconds(1));
    return ids;
  }

  Ids jobs() {
    Ids ids;
    for (const store::JobSummary& job : store.jobs()) ids.push_back(job.id);
    return ids;
  }

  bool is_kept(const std::string& alloc_id) {
    const bool has_row = store.alloc(alloc_id).has_value();
    CHECK(os::exists(data_dir.alloc_folder(alloc_id)) == has_row);
    return has_row;
  }

  store::DataDir data_dir{make_scratch_folder()};
  store::Store store = store::Store::open_for_writing(data_dir);
  model::Random random{1};
  model::Wall now;
};

TEST_CASE_FIXTURE(History, "nothing goes while the bounds hold") {
  for (const char* id : {"a", "b"}) add_job(id, Life::finished, 50);
  after_job(store, "b", {.allocs = 2, .bytes = 100});
  CHECK(jobs() == Ids{"a", "b"});
}

TEST_CASE_FIXTURE(History, "past the count, the jobs that ended first go") {
  const Ids oldest = add_job("z", Life::finished);
  for (const char* id : {"y", "x", "w"}) add_job(id, Life::finished);
  after_job(store, "w", {.allocs = 2});
  CHECK(jobs() == Ids{"w", "x"});
  CHECK_FALSE(is_kept(oldest[0]));
}

TEST_CASE_FIXTURE(History, "past the size, only as many go as must") {
  for (const char* id : {"a", "b", "c"}) add_job(id, Life::finished, 40);
  after_job(store, "c", {.bytes = 100});
  CHECK(jobs() == Ids{"b", "c"});
}

TEST_CASE_FIXTURE(History, "the job that has just ended stays, however large") {
  const Ids large = add_job("large", Life::finished, 500);
  after_job(store, "large", {.bytes = 100});
  CHECK(is_kept(large[0]));
}

TEST_CASE_FIXTURE(History, "a long-lived job sheds its oldest replaced allocations") {
  const Ids allocs = add_job("web", Life::live, 1, 3);
  const os::Fd lock = data_dir.try_lock_job("web");
  after_job(store, "web", {.allocs = 1});
  CHECK_FALSE(is_kept(allocs[0]));
  CHECK_FALSE(is_kept(allocs[1]));
  CHECK(is_kept(allocs[2]));
  CHECK(is_kept(allocs[3]));
}

TEST_CASE_FIXTURE(History, "neither a wanted job nor a locked one is collected") {
  const Ids wanted = add_job("wanted", Life::live);
  const Ids locked = add_job("locked", Life::finished, 1, 1);
  add_job("old", Life::finished, 7);
  const os::Fd lock = data_dir.try_lock_job("locked");

  const Collected collected = collect_all(store);

  CHECK(jobs() == Ids{"locked", "wanted"});
  CHECK((is_kept(wanted[0]) && is_kept(locked[0]) && is_kept(locked[1])));
  CHECK(collected.jobs == 1);
  CHECK(collected.bytes == 7);
}

TEST_CASE_FIXTURE(History, "gc removes the folder of a forgotten allocation, and no other file") {
  const std::string stray = make_alloc("gone", model::Progress::over, 1).id;
  os::write_file(data_dir.alloc_folder("notes.txt"), "mine");
  collect_all(store);
  CHECK_FALSE(is_kept(stray));
  CHECK(os::exists(data_dir.alloc_folder("notes.txt")));
}

TEST_CASE_FIXTURE(History, "a job keeps its latest versions, the stable one and those in use") {
  add_job("web", Life::live);
  model::JobState job = store.job("web").value_or(model::JobState{});
  store::JobWriter writer(store, job);
  for (job.version = 1; job.version <= versions_kept + 5; ++job.version) {
    job.versions[job.version] = {job.version, job.versions[0].spec, now, job.version == 2};
  }
  --job.version;
  writer.save(job, {}, {}, {}, now);

  after_job(store, "web");

  CHECK(store.versions("web").size() == versions_kept + 2);
  CHECK((store.version("web", 0) && store.version("web", 2) && store.version("web", 6)));
}

}  // namespace
}  // namespace housekeeping
