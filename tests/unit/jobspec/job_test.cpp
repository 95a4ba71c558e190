#include <algorithm>
#include <stdexcept>

#include "jobspec/additions.hpp"
#include "jobspec/diff.hpp"
#include "jobspec/print.hpp"
#include "sample.hpp"

using namespace jobspec;
using namespace std::chrono_literals;

namespace {

const Task& only_task(const Job& job) { return job.groups.at(0).tasks.at(0); }

// One line for each field that differs, such as `/g/t/Resources/MemoryMB: 64 => 128`.
void list_changes(const Diff& diff, const std::string& path, Strings& lines) {
  for (const FieldDiff& field : diff.fields) {
    if (field.change == Change::none) continue;
    lines.push_back(fmt::format("{}/{}: {} => {}", path, field.name, field.before, field.after));
  }
  for (const Diff& object : diff.objects) list_changes(object, path + "/" + object.name, lines);
  for (const Diff& part : diff.parts) list_changes(part, path + "/" + part.name, lines);
}

std::string changes(const Sample& before, const Sample& after) {
  const Job old_job = before.valid();
  Strings lines;
  list_changes(diff(&old_job, after.valid()), "", lines);
  return join(lines, "\n");
}

}  // namespace

TEST_CASE("defaults depend on the job's type") {
  const Job service = Sample{}.valid();
  const Job batch = Sample{.job = "type = 'batch'"}.valid();
  CHECK(only_task(service).restart == RestartPolicy{2, 30min, 15s, RestartMode::fail});
  CHECK(only_task(batch).restart == RestartPolicy{3, 24h, 15s, RestartMode::fail});
  CHECK(service.groups[0].reschedule ==
        ReschedulePolicy{0, 0s, 30s, DelayFunction::exponential, 1h, true});
  CHECK(batch.groups[0].reschedule ==
        ReschedulePolicy{1, 24h, 5s, DelayFunction::constant, 0s, false});
  CHECK(service.groups[0].update.max_parallel == 1);
  CHECK(batch.groups[0].update.max_parallel == 0);
}

TEST_CASE("a task's restart block is laid over its group's, field by field") {
  const Job job =
      Sample{.group = "restart = { attempts = 5, delay = '1s' }", .task = "restart.delay = '2s'"}
          .valid();
  CHECK(only_task(job).restart == RestartPolicy{5, 30min, 2s, RestartMode::fail, false, false});
}

TEST_CASE("a template has no splay unless it sets one") {
  const auto splay_with = [](const std::string& field) {
    const Sample sample{.task = "template = { data = 'a', destination = 'local/a'" + field + " }"};
    return only_task(from_stored(to_stored(sample.valid()))).templates.at(0).splay;
  };
  CHECK(splay_with("") == 0s);
  CHECK(splay_with(", splay = '3s'") == 3s);
  CHECK(splay_with(", splay = '5s'") == 5s);
}

TEST_CASE("the splay that Nomad's JSON shows for every template is none") {
  const Job job = Sample{.task = "template = { data = 'a', destination = 'local/a' }"}.valid();
  const Loaded printed = load_text("j.json", output_json(job));
  CHECK(to_stored(printed.job.value_or(Job{})) == to_stored(job));
}

TEST_CASE("a driver gets each key in its declared type") {
  const Sample sample{.task =
                          "config = { args = [1], init = 'true', labels.a = 2, mount.target = "
                          "'/a', auth.username = 'u' }",
                      .driver = "docker"};
  CHECK(
      only_task(sample.valid()).config_json ==
      R"({"args":["1"],"init":true,"labels":{"a":"2"},"auth":{"username":"u"},"mount":[{"target":"/a"}]})");
}

TEST_CASE("a damaged stored job is refused") {
  CHECK_THROWS_AS((void)from_stored(R"({"ID":"j")"), std::runtime_error);
  CHECK_THROWS_AS((void)from_stored("{}"), std::runtime_error);
  CHECK_THROWS_AS((void)from_stored(R"({"ID":"j","TaskGroups":3})"), std::runtime_error);
}

TEST_CASE("an edit gives the job that an edited file would") {
  const Job job = Sample{}.valid();
  CHECK(to_stored(with_count(job, "g", 3)) == to_stored(Sample{.group = "count = 3"}.valid()));
  CHECK_THROWS_AS((void)with_count(job, "h", 3), std::invalid_argument);
  CHECK_THROWS_AS((void)with_count(job, "g", 50'001), std::invalid_argument);
  const Job renamed = from_stored(to_stored(with_id(job, "j/ci-1")));
  CHECK(renamed.id == "j/ci-1");
  CHECK(renamed.name == "j/ci-1");
}

TEST_CASE("without default retries, only those that the file sets are left") {
  const Job bare = from_stored(to_stored(without_default_retries(Sample{}.valid())));
  CHECK(only_task(bare).restart.attempts == 0);
  CHECK(bare.groups[0].reschedule.attempts == 0);
  CHECK_FALSE(bare.groups[0].reschedule.unlimited);

  const Job set = Sample{.job = "reschedule.delay = '9s'", .group = "restart.attempts = 4"}.valid();
  CHECK(without_default_retries(set).groups == set.groups);
}

TEST_CASE("a child keeps its parent's id and launches nothing") {
  const Job parent =
      Sample{.job = "type = 'batch';meta = { a = 1, b = 2 };parameterized = {}"}.valid();
  const Job child = from_stored(to_stored(child_of(parent, "j/dispatch-1", {{"b", "3"}})));
  CHECK(child.parent_id == "j");
  CHECK_FALSE(child.is_parent());
  CHECK(child.meta == StringMap{{"a", "1"}, {"b", "3"}});
}

TEST_CASE("a diff names what differs, and a default that is spelt out is no change") {
  CHECK(changes({}, {.group = "count = 1", .task = "kill_timeout = '5s';resources.cpu = 100"}) ==
        "");
  CHECK(changes({.task = "env.A = 'a';resources.memory = 64"},
                {.task = "env.A = 'b';resources.memory = 128"}) ==
        "/g/t/Env[A]: a => b\n/g/t/Resources/MemoryMB: 64 => 128");
  CHECK(changes({.task = "config.args = ['a']"}, {.task = "config.args = ['a', 'b']"}) ==
        "/g/t/Config/args[1]:  => b");
  CHECK(changes({}, {.task = "env.EMPTY = ''"}) == "/g/t/Env[EMPTY]:  => ");
  CHECK(changes({.job = "datacenters = ['a', 'b']"}, {.job = "datacenters = ['c', 'a']"}) ==
        "/Datacenters/Datacenters: b => \n/Datacenters/Datacenters:  => c");
  CHECK(changes({.group = "network.port = { a.to = 1, b = {} }"},
                {.group = "network.port = { b = {}, a.to = 2 }"}) ==
        "/g/Network/Dynamic Port/To: 1 => 2");
}

TEST_CASE("a diff lists every task, and a changed block whole") {
  const std::string other = ";[job.group.g.task.a];driver = 'exec'";
  const Job before = Sample{.task = other}.valid();
  const Diff edited = diff(&before, Sample{.task = "resources.memory = 64" + other}.valid());
  const std::vector<Diff>& tasks = edited.parts.at(0).parts;
  CHECK(edited.change == Change::edited);
  CHECK(tasks.at(0).change == Change::none);
  CHECK(tasks.at(1).fields.empty());
  Strings context;
  for (const FieldDiff& field : tasks.at(1).objects.at(0).fields) context.push_back(field.name);
  CHECK(join(context, " ") == "CPU Cores DiskMB IOPS MemoryMB MemoryMaxMB SecretsMB");

  CHECK(diff(nullptr, before).parts.at(0).parts.at(0).change == Change::added);
  CHECK(diff(&before, Sample{}.valid()).parts.at(0).parts.at(0).change == Change::deleted);
}

TEST_CASE("additions are listed with their places") {
  const Sample sample{.task =
                          "timeout = '1s';ready.log = 'a';config = { tty = true, work_dir = '.' };"
                          "env.A = '$RUNNER_JOB_DIR';[job.group.g.task.u];driver = 'docker';"
                          "lifecycle.after = ['t'];config = { tty = true, work_dir = 'a' }"};
  Strings found;
  for (const auto& [name, span] : additions_used(sample.valid())) {
    found.push_back(fmt::format("{} at {}", name, span.source->text.substr(span.offset, 3)));
  }
  CHECK(join(found, ", ") ==
        "timeout at tim, ready at rea, RUNNER_JOB_DIR at '$R, config.tty at tty, "
        "a relative work_dir at '.', lifecycle.after at aft");
  CHECK(additions_used(Sample{.task = "config.work_dir = '${NOMAD_TASK_DIR}'"}.valid()).empty());
}
