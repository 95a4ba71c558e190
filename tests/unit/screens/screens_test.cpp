#include <doctest/doctest.h>

#include <cstdlib>
#include <ctime>

#include "cli/screens/alloc_screens.hpp"
#include "cli/screens/diff_screen.hpp"
#include "cli/screens/file_screens.hpp"
#include "jobspec/support/text.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

// A time of 2021-01-18. Every screen here is drawn in UTC.
model::Wall at(std::chrono::seconds time_of_day) {
  setenv("TZ", "UTC0", 1);
  tzset();
  return model::Wall(1'610'928'000s + time_of_day);
}

// Without the line end that opens a raw string, and with the spaces that end a table's row, which
// are written as ~ so that no editor strips them.
std::string screen(std::string_view text) { return jobspec::replace_all(text.substr(1), "~", " "); }

bool shows(const std::string& text, std::string_view part) {
  return text.find(screen(part)) != std::string::npos;
}

AllocLine reboot_line() {
  return {.id = "df20b14a-9242-1925-bb4f-ba955df54a82",
          .eval_id = "8bb6ff37-0000-0000-0000-000000000000",
          .node_id = "1d358dc0-0000-0000-0000-000000000000",
          .node_name = "devbox",
          .group = "test",
          .desired_status = "run",
          .client_status = "running",
          .created_at = at(11h + 47min + 41s),
          .modified_at = at(11h + 47min + 49s)};
}

JobView reboot_job() {
  return {.line = {"test", "service", 50, "running", at(11h + 47min + 41s)},
          .name = "test",
          .datacenters = {"dc1"},
          .name_space = "default",
          .summary = {{.group = "test", .running = 1}},
          .deployment = DeploymentView{"ff4a14b1-0000",
                                       "running",
                                       "Deployment is running",
                                       {{.name = "test",
                                         .desired = 1,
                                         .placed = 1,
                                         .progress_deadline = at(11h + 57min + 41s)}}},
          .allocs = {reboot_line()}};
}

AllocView reboot_alloc() {
  const model::Wall t0 = at(11h + 47min + 41s);
  const EventLine received{t0, "Received", "Task received by client"};
  const TaskView prestart{.name = "test-pre",
                          .lifecycle = "prestart",
                          .state = "dead",
                          .cpu_mhz = 100,
                          .memory_mb = 300,
                          .usage = UsageView{},
                          .started_at = t0 + 1s,
                          .finished_at = t0 + 1s,
                          .events = {received,
                                     {t0, "Task Setup", "Building Task Directory"},
                                     {t0 + 1s, "Started", "Task started by client"},
                                     {t0 + 1s, "Terminated", "Exit Code: 0"}}};
  const TaskView main{.name = "test",
                      .state = "running",
                      .cpu_mhz = 100,
                      .memory_mb = 300,
                      .usage = UsageView{.memory_bytes = 156 << 10},
                      .started_at = t0 + 8s,
                      .events = {received,
                                 {t0 + 1s, "Task Setup", "Building Task Directory"},
                                 {t0 + 1s, "Driver", "Downloading image"},
                                 {t0 + 8s, "Started", "Task started by client"}}};
  AllocView alloc{.line = reboot_line(),
                  .name = "test.test[0]",
                  .job_id = "test",
                  .client_description = "Tasks are running",
                  .deployment_id = "ff4a14b1-0000",
                  .is_healthy = true,
                  .disk_mb = 300,
                  .tasks = {prestart, main}};
  alloc.line.modified_at = t0 + 18s;
  return alloc;
}

AllocView crash_looping_alloc() {
  const model::Wall t0 = at(12h + 6min + 51s);
  AllocView alloc = reboot_alloc();
  alloc.line.client_status = "pending";
  alloc.line.modified_at = t0 + 67s;
  alloc.client_description = "No tasks have started";
  alloc.tasks[0].usage.reset();
  alloc.tasks[0].events.push_back({t0, "Received", "Task received by client"});

  const std::string exited =
      R"(Exit Code: 1, Exit Message: "Docker container exited with non-zero exit code: 1")";
  TaskView& main = alloc.tasks[1];
  main.state = "pending";
  main.usage = UsageView{.memory_bytes = 164 << 10};
  main.started_at = t0 + 50s;
  main.restarts = 4;
  main.last_restart = t0 + 55s;
  main.events.insert(main.events.end(),
                     {{t0 + 6s, "Restarting", "Task restarting in 11.438944209s"},
                      {t0 + 17s, "Driver", "Downloading image"},
                      {t0 + 25s, "Started", "Task started by client"},
                      {t0 + 30s, "Terminated", exited},
                      {t0 + 30s, "Restarting", "Task restarting in 11.619813438s"},
                      {t0 + 42s, "Driver", "Downloading image"},
                      {t0 + 50s, "Started", "Task started by client"},
                      {t0 + 55s, "Terminated", exited},
                      {t0 + 55s, "Restarting", "Task restarting in 12.425820555s"},
                      {t0 + 67s, "Driver", "Downloading image"}});
  return alloc;
}

TEST_CASE("job status of a service that is being deployed") {
  CHECK(job_screen(reboot_job(), {at(11h + 47min + 56s)}) == screen(R"(
ID            = test
Name          = test
Submit Date   = 2021-01-18T11:47:41Z
Type          = service
Priority      = 50
Datacenters   = dc1
Namespace     = default
Status        = running
Periodic      = false
Parameterized = false

Summary
Task Group  Queued  Starting  Running  Failed  Complete  Lost
test        0       0         1        0       0         0

Latest Deployment
ID          = ff4a14b1
Status      = running
Description = Deployment is running

Deployed
Task Group  Desired  Placed  Healthy  Unhealthy  Progress Deadline
test        1        1       0        0          2021-01-18T11:57:41Z

Allocations
ID        Node ID   Task Group  Version  Desired  Status   Created  Modified
df20b14a  1d358dc0  test        0        run      running  15s ago  7s ago
)"));
}

TEST_CASE("job status of a service whose task waits to restart") {
  JobView job = reboot_job();
  job.summary = {{.group = "test", .starting = 1, .complete = 1}};
  job.deployment = DeploymentView{"ff4a14b1-0000",
                                  "successful",
                                  "Deployment completed successfully",
                                  {{.name = "test",
                                    .desired = 1,
                                    .placed = 1,
                                    .healthy = 1,
                                    .progress_deadline = at(11h + 57min + 59s)}}};
  job.allocs[0].client_status = "pending";
  job.allocs[0].modified_at = at(12h + 7min + 45s);
  CHECK(job_screen(job, {at(12h + 7min + 53s)}) == screen(R"(
ID            = test
Name          = test
Submit Date   = 2021-01-18T11:47:41Z
Type          = service
Priority      = 50
Datacenters   = dc1
Namespace     = default
Status        = running
Periodic      = false
Parameterized = false

Summary
Task Group  Queued  Starting  Running  Failed  Complete  Lost
test        0       1         0        0       1         0

Latest Deployment
ID          = ff4a14b1
Status      = successful
Description = Deployment completed successfully

Deployed
Task Group  Desired  Placed  Healthy  Unhealthy  Progress Deadline
test        1        1       1        0          2021-01-18T11:57:59Z

Allocations
ID        Node ID   Task Group  Version  Desired  Status   Created     Modified
df20b14a  1d358dc0  test        0        run      pending  20m12s ago  8s ago
)"));
}

TEST_CASE("alloc status of a running allocation") {
  CHECK(alloc_screen(reboot_alloc(), {at(11h + 48min + 4s)}) == screen(R"(
ID                  = df20b14a-9242-1925-bb4f-ba955df54a82
Eval ID             = 8bb6ff37
Name                = test.test[0]
Node ID             = 1d358dc0
Node Name           = devbox
Job ID              = test
Job Version         = 0
Client Status       = running
Client Description  = Tasks are running
Desired Status      = run
Desired Description = <none>
Created             = 23s ago
Modified            = 5s ago
Deployment ID       = ff4a14b1
Deployment Health   = healthy

Task "test-pre" (prestart) is "dead"
Task Resources
CPU        Memory       Disk     Addresses
0/100 MHz  0 B/300 MiB  300 MiB~~

Task Events:
Started At     = 2021-01-18T11:47:42Z
Finished At    = 2021-01-18T11:47:42Z
Total Restarts = 0
Last Restart   = N/A

Recent Events:
Time                  Type        Description
2021-01-18T11:47:42Z  Terminated  Exit Code: 0
2021-01-18T11:47:42Z  Started     Task started by client
2021-01-18T11:47:41Z  Task Setup  Building Task Directory
2021-01-18T11:47:41Z  Received    Task received by client

Task "test" is "running"
Task Resources
CPU        Memory           Disk     Addresses
0/100 MHz  156 KiB/300 MiB  300 MiB~~

Task Events:
Started At     = 2021-01-18T11:47:49Z
Finished At    = N/A
Total Restarts = 0
Last Restart   = N/A

Recent Events:
Time                  Type        Description
2021-01-18T11:47:49Z  Started     Task started by client
2021-01-18T11:47:42Z  Driver      Downloading image
2021-01-18T11:47:42Z  Task Setup  Building Task Directory
2021-01-18T11:47:41Z  Received    Task received by client
)"));
}

TEST_CASE("alloc status of a task that keeps crashing shows its last ten events") {
  CHECK(alloc_screen(crash_looping_alloc(), {at(12h + 8min)}) == screen(R"(
ID                  = df20b14a-9242-1925-bb4f-ba955df54a82
Eval ID             = 8bb6ff37
Name                = test.test[0]
Node ID             = 1d358dc0
Node Name           = devbox
Job ID              = test
Job Version         = 0
Client Status       = pending
Client Description  = No tasks have started
Desired Status      = run
Desired Description = <none>
Created             = 20m19s ago
Modified            = 2s ago
Deployment ID       = ff4a14b1
Deployment Health   = healthy

Task "test-pre" (prestart) is "dead"
Task Resources
CPU      Memory   Disk     Addresses
100 MHz  300 MiB  300 MiB~~

Task Events:
Started At     = 2021-01-18T11:47:42Z
Finished At    = 2021-01-18T11:47:42Z
Total Restarts = 0
Last Restart   = N/A

Recent Events:
Time                  Type        Description
2021-01-18T12:06:51Z  Received    Task received by client
2021-01-18T11:47:42Z  Terminated  Exit Code: 0
2021-01-18T11:47:42Z  Started     Task started by client
2021-01-18T11:47:41Z  Task Setup  Building Task Directory
2021-01-18T11:47:41Z  Received    Task received by client

Task "test" is "pending"
Task Resources
CPU        Memory           Disk     Addresses
0/100 MHz  164 KiB/300 MiB  300 MiB~~

Task Events:
Started At     = 2021-01-18T12:07:41Z
Finished At    = N/A
Total Restarts = 4
Last Restart   = 2021-01-18T12:07:46Z

Recent Events:
Time                  Type        Description
2021-01-18T12:07:58Z  Driver      Downloading image
2021-01-18T12:07:46Z  Restarting  Task restarting in 12.425820555s
2021-01-18T12:07:46Z  Terminated  Exit Code: 1, Exit Message: "Docker container exited with non-zero exit code: 1"
2021-01-18T12:07:41Z  Started     Task started by client
2021-01-18T12:07:33Z  Driver      Downloading image
2021-01-18T12:07:21Z  Restarting  Task restarting in 11.619813438s
2021-01-18T12:07:21Z  Terminated  Exit Code: 1, Exit Message: "Docker container exited with non-zero exit code: 1"
2021-01-18T12:07:16Z  Started     Task started by client
2021-01-18T12:07:08Z  Driver      Downloading image
2021-01-18T12:06:57Z  Restarting  Task restarting in 11.438944209s
)"));
}

TEST_CASE("-verbose shows every event, whole ids and exact times") {
  const std::string text = alloc_screen(crash_looping_alloc(), {at(12h + 8min), true});
  CHECK(shows(text, "\nEval ID             = 8bb6ff37-0000-0000-0000-000000000000\n"));
  CHECK(shows(text, "\nCreated             = 2021-01-18T11:47:41Z\n"));
  CHECK(text.ends_with("2021-01-18T11:47:41Z  Received    Task received by client\n"));
}

TEST_CASE("-short has a line for each task") {
  CHECK(short_alloc_screen(reboot_alloc(), {at(11h + 48min + 4s)}) == screen(R"(
ID       = df20b14a-9242-1925-bb4f-ba955df54a82
Name     = test.test[0]
Created  = 23s ago
Modified = 5s ago

Tasks
Name      State    Last Event  Time                  Lifecycle
test-pre  dead     Terminated  2021-01-18T11:47:42Z  prestart
test      running  Started     2021-01-18T11:47:49Z  main
)"));
}

TEST_CASE("links, states, addresses and checks appear when there are some") {
  AllocView alloc = reboot_alloc();
  alloc.reschedules = 1;
  alloc.reschedules_allowed = 3;
  alloc.previous_id = "32882b78-8660";
  alloc.reschedule_at = at(12h + 14s);
  alloc.state_changes = {{at(12h), "ClientStatus", "lost"}};
  alloc.network_mode = "bridge";
  alloc.addresses = {{"http", true, "127.0.0.1", 22029, 80}, {"admin", false, "::1", 8080}};
  alloc.checks = {{.name = "index", .service = "web", .mode = "healthiness", .status = "success"}};
  CHECK(shows(alloc_screen(alloc, {at(12h)}), R"(
Reschedule Attempts    = 1/3
Previous Alloc ID      = 32882b78
Reschedule Eligibility = 14s from now

Allocation States:
Time                  Field         Value
2021-01-18T12:00:00Z  ClientStatus  lost

Allocation Addresses (mode = "bridge"):
Label   Dynamic  Address
*http   yes      127.0.0.1:22029 -> 80
*admin  no       [::1]:8080

Nomad Service Checks:
Service  Task     Name   Mode         Status
web      (group)  index  healthiness  success

Task "test-pre")"));
}

TEST_CASE("-stats adds what was measured of the running tasks") {
  AllocView alloc = reboot_alloc();
  alloc.tasks[1].usage = UsageView{1250, 50, 10, 3 << 20, 4096};
  CHECK(shows(alloc_screen(alloc, {at(12h)}, Stats::show), R"(
1250/100 MHz  3.0 MiB/300 MiB  300 MiB~~

Memory Stats
RSS      Cache
3.0 MiB  4.0 KiB

CPU Stats
Percent  System Mode  User Mode
50.00%   10.00%       40.00%

Task Events:)"));
}

TEST_CASE("job status shows unknown allocations, delayed evaluations and canaries") {
  JobView job = reboot_job();
  job.summary = {{.group = "test", .unknown = 1}};
  job.evaluations = {{"test", "d6902aa3-0000", at(12h + 14s)}};
  job.deployment = DeploymentView{"ff4a14b1", "running", "", {{.name = "test", .canaries = 1}}};
  CHECK(shows(job_screen(job, {at(12h)}), R"(
Task Group  Queued  Starting  Running  Failed  Complete  Lost  Unknown
test        0       0         0        0       0         0     1

Future Rescheduling Attempts
Task Group  Eval ID   Eval Time
test        d6902aa3  14s from now

Latest Deployment
ID          = ff4a14b1
Status      = running
Description = <none>

Deployed
Task Group  Promoted  Desired  Canaries  Placed  Healthy  Unhealthy  Progress Deadline
test        false     0        1         0       0        0          N/A
)"));
}

TEST_CASE("a periodic job shows its next launch and its children") {
  JobView job = reboot_job();
  job.is_periodic = true;
  job.next_launch = at(27h);
  job.children = {{.id = "test/periodic-1", .status = "dead (stopped)"}};
  CHECK(job_screen(job, {at(10h + 57min + 55s)}).ends_with(screen(R"(
Next Periodic Launch = 2021-01-19T03:00:00Z (16h2m from now)

Children Job Summary
Pending  Running  Dead
0        0        1

Previously Launched Jobs
ID               Status
test/periodic-1  dead (stopped)
)")));
}

TEST_CASE("no name or message can steer the terminal") {
  AllocView alloc = reboot_alloc();
  alloc.job_id = alloc.network_mode = alloc.tasks[0].name = "\x1b[2J";
  alloc.addresses = {{"\x1b[2J"}};
  alloc.tasks[1].events[0].description = "\x1b]0;title\a";
  CHECK(alloc_screen(alloc, {}).find('\x1b') == std::string::npos);
  CHECK(folder_screen({{.name = "\x1b[2J"}}, Sizes::exact).find('\x1b') == std::string::npos);
}

TEST_CASE("columns line up under wide characters") {
  CHECK(format_table({{"名前", "a"}, {"abcde", "b"}}) == "名前   a\nabcde  b\n");
}

TEST_CASE("a diff lines up markers, names and values in each block") {
  using enum jobspec::Change;
  const jobspec::Diff resources{
      edited, "Resources", {{none, "CPU", "100", "100"}, {edited, "MemoryMB", "64", "128"}}};
  const jobspec::Diff server{
      edited, "server", {{added, "Env[A]", "", "say \"hi\"\n"}}, {resources}};
  const jobspec::Diff extra{added, "extra", {{added, "Driver", "", "docker"}}};
  const jobspec::Diff group{edited, "g", {}, {}, {extra, {none, "migrate"}, server}};
  const jobspec::Diff job{edited, "web", {}, {}, {group}};
  const DiffNotes notes{{{"g", ""}, "1 create/destroy update"}, {{"g", "extra"}, "forces create"}};
  CHECK(diff_screen(job, notes, false) == screen(R"(
+/- Job: "web"
+/- Task Group: "g" (1 create/destroy update)
  +   Task: "extra" (forces create)
      Task: "migrate"
  +/- Task: "server"
    +   Env[A]: "say \"hi\"\n"
    +/- Resources {
          CPU:      "100"
      +/- MemoryMB: "64" => "128"
        }
)"));
  CHECK(shows(diff_screen(job, notes, true), "\n    + Driver: \"docker\"\n"));
}

}  // namespace
}  // namespace cli
