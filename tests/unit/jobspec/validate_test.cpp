#include <algorithm>

#include "sample.hpp"

namespace {

using jobspec::Severity;

struct Finding {
  Sample sample;
  std::string says;  // A part of the message or its hint.
  std::string at;    // What the caret's text starts with.
};

void check_only_finding(const Finding& expected, Severity severity) {
  const jobspec::Loaded loaded = expected.sample.load();
  const std::string report = jobspec::render(loaded.diagnostics);
  INFO(expected.says, "\n", report);
  CHECK(loaded.job.has_value() == (severity == Severity::warning));
  CHECK(loaded.diagnostics.size() == 1);
  if (loaded.diagnostics.size() != 1) return;
  const jobspec::Span& span = loaded.diagnostics.front().span;
  CHECK(report.find(expected.says) != std::string::npos);
  REQUIRE(span.source != nullptr);
  CHECK(span.source->text.substr(span.offset, expected.at.size()) == expected.at);
}

void check_errors(std::initializer_list<Finding> mistakes) {
  for (const Finding& mistake : mistakes) check_only_finding(mistake, Severity::error);
}

void check_warnings(std::initializer_list<Finding> doubts) {
  for (const Finding& doubt : doubts) check_only_finding(doubt, Severity::warning);
}

// Ends task "t" and begins another.
std::string other_task(std::string_view name, std::string_view fields = "") {
  return fmt::format(";[job.group.g.task.{}];driver = 'raw_exec';{}", name, fields);
}

Sample with_check(std::string_view check, std::string_view service = "port = '80'") {
  return {.group =
              fmt::format("service = {{ {}, check = {{ timeout = '1s', {} }} }}", service, check)};
}

}  // namespace

TEST_CASE("a job's own rules") {
  check_errors({
      {{.job = "type = 'bach'"}, R"(did you mean "batch")", "'bach'"},
      {{.job = "type = 'bach';periodic.cron = '@daily'"}, "must be one of", "'bach'"},
      {{.job = "id = 'a b'"}, "holds a space", "'a b'"},
      {{.job = "priority = 101"}, "at most 100", "101"},
      {{.job = "datacenters = ['']"}, "may not be empty", "''"},
      {{.job = "parameterized = {}"}, "only a batch or sysbatch job", "parameterized"},
      {{.job = "type = 'batch';periodic = {}"}, "has no crons", "periodic"},
      {{.job = "type = 'batch';periodic.crons = ['@daily', '0 25 * * *']"}, "25", "'0 25"},
      {{.job = "type = 'batch';periodic = { cron = '@daily', time_zone = 'Mars' }"},
       "not known",
       "'Mars'"},
      {{.job = "type = 'batch';parameterized = { meta_required = ['a'], meta_optional = ['a'] }"},
       "in both",
       "'a'"},
      {{.job = "type = 'system'", .group = "count = 2"}, "once on each host", "2"},
      {{.job = "type = 'system'", .group = "stop_after_client_disconnect = '1s'"},
       "batch or service",
       "'1s'"},
      {{.group =
            "disconnect = { stop_on_client_after = '1s' };stop_after_client_disconnect = '2s'"},
       "not both",
       "'2s'"},
  });
}

TEST_CASE("a cron expression that never fires earns a warning") {
  check_warnings({
      {{.job = "type = 'batch';periodic.crons = ['0 0 29 2 *', '0 0 30 2 *']"}, "never", "'0 0 30"},
      {{.job = "type = 'batch';periodic.cron = '0 0 1 1 * 2001'"}, "never fires", "'0 0 1"},
  });
}

TEST_CASE("a job may not ask for more than the limits") {
  check_errors({
      {{.group = "count = 50001"}, "at most 50000", "50001"},
      {{.group = "scaling.min = 50001"}, "at most 50000", "50001"},
      {{.group = "count = 50000", .task = other_task("a") + other_task("b")},
       "100000 tasks",
       "50000"},
      {{.job = fmt::format("id = '{}'", std::string(256, 'x'))}, "at most 255 bytes", "'xx"},
      {{.group = fmt::format("service.port = '{}'", std::string(256, 'x'))}, "255 bytes", "'xx"},
      {{.group = fmt::format("restart.mode = '{}'", std::string(256, 'x'))}, "255 bytes", "'xx"},
      {{.task = "constraint = '${[for n in range(1000) : { attribute = n, regexp = \"\\\\pL{100}\" "
                "}]}'"},
       "regular expressions pass the limit",
       ""},
  });
  CHECK(Sample{.group = "count = 50000", .task = other_task("a")}.load().job.has_value());
}

TEST_CASE("policies are judged with the defaults of the job's type") {
  check_errors({
      {{.group = "restart = { attempts = 0, mode = 'delay' }"}, "ambiguous", "'delay'"},
      {{.group = "restart.interval = '1s'"}, "at least 5s", "'1s'"},
      {{.group = "restart.interval = '20s'"}, "delay (15s, the default)", "'20s'"},
      {{.group = "restart.interval = '1m'", .task = "restart.attempts = 5"}, "do not fit", "5"},
      {{.group = "reschedule.attempts = 1"}, "a service's default", "1"},
      {{.job = "type = 'batch';reschedule.delay = '1s'"}, "at least 5s", "'1s'"},
      {{.group =
            "reschedule = { unlimited = false, attempts = 3, delay = '5s', interval = '20s' }"},
       "do not fit",
       "'20s'"},
      {{.job = "type = 'system';reschedule.attempts = 0"},
       "may not have a reschedule",
       "reschedule"},
      {{.job = "type = 'batch';update.canary = 1"}, "may not have an update", "update"},
      {{.group = "update.healthy_deadline = '10m'"}, "shorter than progress_deadline", "'10m'"},
      {{.group = "update.auto_promote = true"}, "needs a canary", "true"},
  });
}

TEST_CASE("the order of tasks must be one that can run") {
  check_errors({
      {{.task = "lifecycle.hook = 'prestart'"}, "no main task", "g]"},
      {{.task = "lifecycle.sidecar = true"}, "has no hook", "lifecycle"},
      {{.task = "lifecycle.after = ['databse']" + other_task("database")},
       R"(mean "database")",
       "'databse'"},
      {{.task = "lifecycle.after = ['t']"}, "t -> t", "'t'"},
      {{.task = "lifecycle.after = ['a']" + other_task("a", "lifecycle.after = ['b']") +
                other_task("b", "lifecycle.after = ['t']")},
       "t -> a -> b -> t",
       "'t'"},
      {{.task = other_task("a", "lifecycle = { hook = 'prestart', after = ['t'] }")},
       "which is a main task",
       "'t'"},
      {{.task = other_task("a", "lifecycle = { hook = 'prestart', until = 'poststop' }")},
       "sidecar",
       "'poststop'"},
      {{.task = other_task("a", "lifecycle = { hook = 'poststart', rerun = true }")},
       "prestart",
       "true"},
  });
}

TEST_CASE("two paths to one task are no cycle, and a long chain is no trouble") {
  std::string tasks = "lifecycle.after = ['t0', 't1']";
  constexpr int length = 2000;
  for (int index = 0; index < length; ++index) {
    tasks +=
        other_task(fmt::format("t{}", index),
                   index + 1 < length ? fmt::format("lifecycle.after = ['t{}']", index + 1) : "");
  }
  CHECK(Sample{.task = tasks}.valid().groups.front().tasks.size() == length + 1);
}

TEST_CASE("ready takes exactly one probe") {
  check_errors({
      {{.task = "ready = {}"}, "no port, command or log", "ready"},
      {{.task = "ready = { log = 'a', command = ['b'] }"}, "not both", "command"},
      {{.task = "ready = { path = '/' }"}, "needs a port", "'/'"},
      {{.task = "ready = { port = 80, path = 'a' }"}, "must start with", "'a'"},
      {{.task = "ready.port = 70000"}, "65535", "70000"},
      {{.group = "network.port.http = {}", .task = "ready.port = 'htpp'"},
       R"(mean "http")",
       "'htpp'"},
      {{.task = "ready.log = '('"}, "no regular expression", "'('"},
      {{.task = "ready.log = 'a';logs.disabled = true"}, "disabled", "'a'"},
      {{.task = "ready = { log = 'a', timeout = '0s' }"}, "longer than zero", "'0s'"},
      {{.task = "timeout = '-1s'"}, "negative", "'-1s'"},
  });
}

TEST_CASE("no name and no destination leaves the allocation's folder") {
  check_errors({
      {{.task = other_task("'../x'")}, "slash", "'../x'"},
      {{.task = other_task("'..'")}, "may not be called", "'..'"},
      {{.task = other_task("alloc")}, "may not be called", "alloc"},
      {{.task = "template = { data = 'a', destination = 'local/../../../x' }"}, "leaves", "'local"},
      {{.task = "template = { data = 'a', destination = '${NOMAD_ALLOC_DIR}/../../x' }"},
       "leaves",
       ""},
      {{.task = "artifact = { source = 'http://a/b', destination = '../..' }"}, "leaves", "'../"},
      {{.job = "type = 'batch';parameterized = {}", .task = "dispatch_payload.file = '../../../x'"},
       "leaves",
       "'../"},
      {{.group = "volume.v.source = '../x'"}, "not a path", "'../x'"},
      {{.task = R"(config.args = ["a\u0000"])"}, "NUL", "\"a"},
  });
  CHECK(Sample{.task = "template = { data = 'a', destination = '../alloc/x' }"}
            .load()
            .job.has_value());
}

TEST_CASE("a task's own rules") {
  check_errors({
      {{.task = "kill_signal = 'SIGTREM'"}, R"(mean "SIGTERM")", "'SIGTREM'"},
      {{.task = "env = { 'a=b' = 'c' }"}, "name of a variable", "'a=b'"},
      {{.task = "resources = { cpu = 100, cores = 1 }"}, "not both", "1 "},
      {{.task = "resources.memory_max = 100"}, "less than memory (300)", "100"},
      {{.task = "logs.max_files = 30"}, "ephemeral_disk", "logs"},
      {{.group = "volume.v.source = 'v'", .task = "volume_mount.volume = 'v'"},
       "has no destination",
       "volume_mount"},
      {{.task = "template = { destination = 'a' }"}, "no data and no source", "template"},
      {{.task = "template = { data = 'a', destination = 'a', perms = '0999' }"}, "octal", "'0999'"},
      {{.task = "template = { data = 'a', destination = 'a', change_mode = 'script' }"},
       "change_script",
       "'script'"},
      {{.task = "artifact = { source = 'http://a/b', options.checksum = 'md5:ab' }"},
       "32 hexadecimal",
       "'md5"},
      {{.task = "constraint = { attribute = 'a', operator = 'regex', value = 'b' }"},
       R"(mean "regexp")",
       "'regex'"},
  });
}

TEST_CASE("a checksum may be the address of a list") {
  const Sample sample{
      .task = "artifact = { source = 'http://a/b', options.checksum = 'file:http://a/SUMS' }"};
  CHECK(jobspec::render(sample.load().diagnostics) == "");
}

TEST_CASE("services and checks") {
  check_errors({
      {{.group = "service.name = 'a_b'"}, "no DNS name", "'a_b'"},
      {{.group = "service = [{ name = 'a' }, { name = 'b', provider = 'nomad' }]"},
       "one provider",
       "'nomad'"},
      {with_check("type = 'tcp', interval = '1s'", "name = 'a'"), "has no port", "check"},
      {with_check("type = 'tcp'"), "has no interval", "check"},
      {with_check("type = 'tcp', interval = '10ms'"), "at least 1s", "'10ms'"},
      {with_check("type = 'script', interval = '1s', command = 'a'"), "no task to run in", "check"},
      {with_check("type = 'tcp', interval = '1s', task = 'u'"), "no task \"u\"", "'u'"},
  });
  const jobspec::Job job = with_check("type = 'HTTP', interval = '1s', path = '/'").valid();
  CHECK(job.groups.front().services.front().checks.front().type == jobspec::CheckType::http);
}

TEST_CASE("a driver's keys and their types are checked") {
  check_errors({
      {{.task = "config.comand = 'a'"}, R"(mean "command")", "comand"},
      {{.task = "config.image = 'a'"}, "key of the docker driver", "image"},
      {{.task = "command = 'a'"}, "belongs in the task's config", "command"},
      {{.task = "config.command = ['a', 'b']"}, "the rest in args", "['a'"},
      {{.task = "config.args = 'a'"}, "square brackets", "'a'"},
      {{.task = "config.mount = { typ = 'bind' }", .driver = "docker"}, R"(mean "type")", "typ "},
      {{.task = "config.ports = ['http']", .driver = "docker"}, "no port \"http\"", "'http'"},
      {{.task = "config.image_pull_timeout = '5'", .driver = "docker"}, "duration", "'5'"},
      {{.task = "config.volumes = ['a:/a', 'b']", .driver = "docker"}, "source:target", "'b'"},
      {{.task = "config.ulimit.nofile = '1:many'", .driver = "docker"}, "soft:hard", "'1:many'"},
      {{.driver = "dokcer"}, R"(mean "docker")", "'dokcer'"},
  });
}

TEST_CASE("what one host cannot give is refused by name") {
  check_errors({
      {{.driver = "qemu"}, "driver \"qemu\" is not available on one host", "'qemu'"},
      {{.task = "csi_plugin.id = 'a'"}, "csi_plugin is not available", "csi_plugin"},
      {{.group = "service.connect.native = true"}, "connect is not available", "connect"},
      {{.group = "network.mode = 'cni/a'"}, "CNI network is not available", "'cni/a'"},
      {{.group = "network.port = { a.static = 53, b = { static = 53, host_network = 'x' } }"},
       "on one address",
       "53, host"},
      {{.task = "artifact.source = 's3::https://a/b'"}, "s3 is not available", "'s3"},
  });
}

TEST_CASE("an unknown run-time name is an error in config and a warning elsewhere") {
  const std::string ports = "network.port = { http = {}, a-b = {} }";
  check_errors({
      {{.group = ports, .task = "config.args = ['-p ${NOMAD_PORT_htpp}']"},
       R"(mean "NOMAD_PORT_http")",
       "NOMAD_PORT_htpp"},
      {{.task = "config.args = ['${meta.rack}']"}, "not available on one host", ""},
      {{.task = "meta.a = 1" + other_task("u", "config.args = ['${NOMAD_META_a}']")},
       "unknown run-time name",
       ""},
  });
  check_warnings(
      {{{.task = "env.A = 'x${RUNNER_JOBDIR}'"}, R"(mean "RUNNER_JOB_DIR")", "RUNNER_JOBDIR"}});
  const Sample known{
      .job = "type = 'batch';meta.owner = 'a';parameterized.meta_optional = ['day']",
      .group = ports,
      .task =
          "env.NOMAD_ADDR = 'a';template = { data = 'NOMAD_TOKEN=b', destination = 'e', env = true "
          "};"
          "config.args = ['${NOMAD_META_OWNER} ${NOMAD_META_day} ${NOMAD_ADDR_a_b} ${NOMAD_ADDR}',"
          "'${NOMAD_TOKEN} ${node.unique.name} ${f} $${NOMAD_NONE:-x}']"};
  CHECK(jobspec::render(known.load().diagnostics) == "");
}

TEST_CASE("one warning names all that does nothing") {
  check_warnings({
      {{.job = "constraint = { attribute = '${meta.a}', value = 'b' };update.stagger = '1s'",
        .task = "vault = {};constraint = { attribute = 'a', value = 'b' }"},
       "these do nothing on one host: constraint, update.stagger, vault\n",
       "constraint"},
      {with_check("type = 'tcp', interval = '1s', path = '/'"), "check.path (in no http check)",
       "path"},
      {with_check("type = 'script', interval = '1s', command = 'a', port = 80", "task = 't'"),
       "check.port (in a script check)", "port"},
      {{.group = "service.on_update = 'ignore'"}, "on_update (without a check)", "on_update"},
      {{.job = "update.canary = 1", .group = "update.max_parallel = 0"},
       "update.canary (with max_parallel = 0)",
       "1"},
      {{.task = "artifact = { source = 'http://a/b', chown = true }"}, "without a user", "chown"},
      {{.task = "template = { data = 'a', destination = 'a', once = true, splay = '1s' }"},
       "template.splay (with once)",
       "splay"},
      {{.task = "config.cgroup_v2_override = 'a'"}, "config.cgroup_v2_override", "cgroup"},
      {{.group = "network = { mode = 'bridge', port.a.to = 80 }"},
       "network.mode (without a container), port.to",
       "mode"},
      {{.group = "volume.v = { source = 'v', read_only = true }",
        .task = "volume_mount = { volume = 'v', destination = 'v' }"},
       "read_only (with raw_exec)",
       "volume_mount"},
      {{.group = "count = 2;network.port.a.static = 80"}, "only one of these 2", "2"},
  });
}

TEST_CASE("a duration that was surely meant in seconds earns a warning") {
  check_warnings({{{.task = "timeout = 30"}, R"(write "30s" for seconds)", "30"}});
}

TEST_CASE("all mistakes come at once, and a misspelling earns only one") {
  const Sample sample{.job = "priority = 'high'",
                      .group = "network.prot.http = {};restart.mode = 'always'",
                      .task = "kill_timout = '1s';config.comand = 'a';ready.port = 'http'"};
  const jobspec::Diagnostics found = sample.load().diagnostics;
  INFO(jobspec::render(found));
  CHECK(found.size() == 5);
  CHECK(std::ranges::all_of(found, [](const auto& each) { return each.span.source != nullptr; }));
}
