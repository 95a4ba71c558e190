#include <doctest/doctest.h>

#include "stage.hpp"

namespace {

using namespace std::chrono_literals;
using jobspec::Group;
using jobspec::Hook;
using jobspec::Task;
using model::Duration;
using enum jobspec::JobType;
namespace request = model::request;

Task task(const char* name, jobspec::Lifecycle lifecycle = {}) {
  return {.name = name, .lifecycle = std::move(lifecycle)};
}

Task leader(const char* name, Hook hook = Hook::main) {
  return {.name = name, .lifecycle = {hook}, .leader = true};
}

Group group(std::vector<Task> tasks) { return {.name = "g", .tasks = std::move(tasks)}; }

// A task exits, or with no task the job is stopped; and then the rules do `acts`.
struct Beat {
  const char* task;
  int code;
  const char* acts;
};
constexpr const char* stop = nullptr;

struct Script {
  const char* behaviour;
  jobspec::JobType type;
  std::vector<Task> tasks;
  const char* opening;
  std::vector<Beat> beats;
  int exit_code;
};

std::vector<Script> scripts() {
  const Task init = task("init", {Hook::prestart});
  const Task db = task("db", {Hook::prestart, true});
  const Task app = task("app");
  const Task post = task("post", {Hook::poststart});
  const Task tidy = task("tidy", {Hook::poststop});
  const Task lasting_db =
      task("db", {.hook = Hook::prestart, .sidecar = true, .until_poststop = true});
  return {
      {"the phases run in order",
       batch,
       {tidy, post, app, init},
       "+init",
       {{"init", 0, "+app +post"}, {"app", 0, ""}, {"post", 0, "+tidy"}, {"tidy", 0, ""}},
       0},
      {"a sidecar is stopped before poststop, and is no failure",
       batch,
       {db, app, tidy},
       "+db +app",
       {{"app", 0, "-db"}, {"db", 130, "+tidy"}, {"tidy", 0, ""}},
       0},
      {"a failed prestart skips main but not poststop",
       batch,
       {init, app, tidy},
       "+init",
       {{"init", 5, "+tidy"}, {"tidy", 0, ""}},
       5},
      {"the first cause counts",
       batch,
       {app, tidy},
       "+app",
       {{"app", 7, "+tidy"}, {"tidy", 9, ""}},
       7},
      {"a failed poststop fails the job",
       batch,
       {app, tidy},
       "+app",
       {{"app", 0, "+tidy"}, {"tidy", 9, ""}},
       9},
      {"a service that exits 0 has failed", service, {app}, "+app", {{"app", 0, ""}}, 2},
      {"a lost run is never a success", batch, {app}, "+app", {{"app", -1, ""}}, 2},
      {"the leader goes first and sidecars last",
       service,
       {db, app, leader("lead"), tidy},
       "+db +app +lead",
       {{stop, 0, "-lead"},
        {"lead", 0, "-app"},
        {"app", 0, "-db"},
        {"db", 0, "+tidy"},
        {"tidy", 0, ""}},
       2},
      {"a leader that passes ends a service well",
       service,
       {app, leader("test", Hook::poststart)},
       "+app +test",
       {{"test", 0, "-app"}, {"app", 143, ""}},
       0},
      {"stops go in the reverse order of after",
       service,
       {app, task("web", {.after = {"app"}})},
       "+app +web",
       {{stop, 0, "-web"}, {"web", 0, "-app"}, {"app", 0, ""}},
       2},
      {"after waits for a batch task to succeed",
       batch,
       {app, task("next", {.after = {"app"}})},
       "+app",
       {{"app", 0, "+next"}, {"next", 0, ""}},
       0},
      {"until keeps a sidecar for poststop",
       batch,
       {lasting_db, app, tidy},
       "+db +app",
       {{"app", 0, "+tidy"}, {"tidy", 0, "-db"}, {"db", 0, ""}},
       0},
      {"a stop spares poststop",
       batch,
       {app, tidy},
       "+app",
       {{"app", 0, "+tidy"}, {stop, 0, ""}, {"tidy", 0, ""}},
       2},
      {"a stop during prestart still runs poststop",
       system,
       {init, app, tidy},
       "+init",
       {{stop, 0, "-init"}, {"init", 0, "+tidy"}, {"tidy", 0, ""}},
       2},
  };
}

}  // namespace

TEST_CASE("tasks start and stop in order") {
  for (const Script& script : scripts()) {
    INFO(std::string(script.behaviour));
    Stage stage(script.type, group(script.tasks));
    CHECK(stage.acts() == script.opening);
    for (const Beat& beat : script.beats) {
      CHECK(stage.exit_code() == -1);
      beat.task == stop ? stage.ask(request::Stop{}) : stage.exit(beat.task, beat.code);
      CHECK(stage.acts() == beat.acts);
    }
    CHECK(stage.exit_code() == script.exit_code);
  }
}

TEST_CASE("the restart policy decides what follows a failure") {
  using enum jobspec::RestartMode;
  struct Row {
    jobspec::RestartPolicy policy;
    Duration run_time;
    int runs;  // Of at most five.
  };
  for (const Row& row : {Row{{0, 1h, 1s, fail}, 1s, 1}, Row{{2, 1h, 1s, fail}, 1s, 3},
                         Row{{1, 10s, 1s, fail}, 11s, 5}, Row{{1, 1h, 1s, delay}, 1s, 5}}) {
    Task app = task("app");
    app.restart = row.policy;
    Stage stage(batch, group({app}));
    int runs = 0;
    for (; runs < 5 && stage.acts() == "+app"; ++runs) {
      stage.wait(row.run_time);
      stage.exit("app", 1);
      if (stage.job.verdict) continue;
      CHECK(stage.time_to_wake() >= row.policy.delay);
      if (row.policy.mode == fail) CHECK(stage.time_to_wake() <= row.policy.delay * 5 / 4);
      stage.wait(stage.time_to_wake());
    }
    CHECK(runs == row.runs);
  }
}

TEST_CASE("reschedule delays follow their function up to max_delay") {
  using enum jobspec::DelayFunction;
  const std::pair<jobspec::DelayFunction, std::vector<Duration>> rows[] = {
      {constant, {5s, 5s, 5s, 5s, 5s, 5s}},
      {exponential, {5s, 10s, 20s, 30s, 30s, 30s}},
      {fibonacci, {5s, 5s, 10s, 15s, 25s, 30s}}};
  for (const auto& [function, delays] : rows) {
    Group flaky = group({task("app")});
    flaky.reschedule = {
        .delay = 5s, .delay_function = function, .max_delay = 30s, .unlimited = true};
    Stage stage(service, flaky);
    for (const Duration delay : delays) {
      const std::string failed = stage.alloc().id;
      stage.exit("app", 1);
      CHECK(stage.time_to_wake() == delay);
      stage.wait(delay);
      CHECK(stage.alloc().previous_id == failed);
    }
  }
}

TEST_CASE("a second stop does not extend the kill timeout") {
  Stage stage(service, group({task("app")}));
  stage.ask(request::Stop{});
  stage.wait(4s);
  stage.ask(request::Stop{});
  CHECK(stage.acts() == "+app -app");
  stage.wait(1s);
  CHECK(stage.acts() == "!app");
}

TEST_CASE("-stop-timeout is one budget for all stages of a stop") {
  Stage stage(service,
              group({task("db", {Hook::prestart, true}), task("app"), leader("lead"),
                     task("tidy", {Hook::poststop})}),
              {.options = {.stop_timeout = 2s}});
  stage.acts();
  stage.ask(request::Stop{});
  stage.wait(2s);
  CHECK(stage.acts() == "-lead -db !db -app !app !lead");
}

TEST_CASE("an app that is waiting to restart fails a test that passes") {
  Task app = task("app");
  app.restart = {3, 1h, 15s};
  Stage stage(batch, group({app, leader("test", Hook::poststart)}));
  stage.exit("app", 3);
  stage.exit("test", 0);
  CHECK(stage.exit_code() == 3);
}

TEST_CASE("what waits for a task waits until it is ready, or out of time") {
  Task app = task("app");
  app.ready = {.port = "http", .timeout = 30s};
  Stage stage(batch, group({app, task("test", {Hook::poststart})}));
  CHECK(stage.acts() == "+app");
  SUBCASE("ready") {
    stage.report("app", model::report::Ready{});
    CHECK(stage.acts() == "+test");
  }
  SUBCASE("out of time") {
    stage.wait(30s);
    stage.exit("app", 0);
    CHECK(stage.acts() == "-app");
    CHECK(stage.exit_code() == 2);
  }
}

TEST_CASE("a reboot starts again from prestart, and spends no attempt") {
  Stage stage(service, group({task("init", {Hook::prestart}), task("app")}));
  stage.exit("init", 0);
  const std::string id = stage.alloc().id;
  stage.acts();
  stage.reboot();
  stage.exit("init", 0);
  CHECK(stage.acts() == "+init +app");
  CHECK(stage.alloc().id == id);
  CHECK(stage.task("app").attempts == 0);
}

TEST_CASE("a lost allocation is replaced only when an owner is back and its tasks are gone") {
  Group owned = group({task("app")});
  owned.stop_after_disconnect = 10s;
  Stage stage(service, owned, {.owner = "a"});
  stage.tell(model::input::OwnerGone{"a"});
  CHECK(stage.alloc().client_status() == model::ClientStatus::unknown);
  stage.wait(10s);
  stage.ask(request::Attach{"b"});
  CHECK(stage.alloc().client_status() == model::ClientStatus::lost);
  CHECK(stage.alloc().follow_up.value_or(model::FollowUp{}).delay == 15s);
  stage.wait(1h);
  CHECK(stage.acts() == "+app -app !app");
  stage.exit("app", 137);
  CHECK(stage.acts() == "+app");
}

TEST_CASE("an update replaces at most max_parallel allocations at a time") {
  Group web = group({task("app")});
  web.count = 3;
  web.update = {.max_parallel = 2, .min_healthy_time = 10s, .healthy_deadline = 1min};
  Stage stage(service, web);
  stage.wait(10s);
  stage.acts();
  jobspec::Job edited = stage.job.spec();
  edited.groups[0].tasks[0].env["V"] = "2";
  stage.submit(edited);
  CHECK(stage.acts() == "-app -app");
}

TEST_CASE("-in-place restarts only the task that changed") {
  Stage stage(service, group({task("db", {Hook::prestart, true}), task("app")}));
  const std::string id = stage.alloc().id;
  stage.acts();
  jobspec::Job edited = stage.job.spec();
  edited.groups[0].tasks[1].env["V"] = "2";
  CHECK(stage.submit(edited, {.in_place = true}).notes.empty());
  stage.exit("app", 0);
  CHECK(stage.acts() == "-app +app");
  CHECK(stage.alloc().id == id);

  edited.groups[0].network.ports.push_back({"http"});
  CHECK(stage.submit(edited, {.in_place = true}).notes.size() == 1);
}
