"""`ready`, `lifecycle.after`, `timeout`, and what poststop is told."""

import json
import socket

import pytest
from harness import FOREVER, NO_RETRIES, UNTIL_GO, container, hook, sh, until
from stacks import POSTSTOP, WEB_PORT, server, traced

DATABASE = hook("prestart", sidecar=True)
MIGRATION = sh("echo migrate >> trace", **hook("prestart", after=["db"]))


def ci(runner, tasks, **job):
    return runner.call("job", "run", "-ci", runner.write_job(tasks, **job))


def assert_it_waits_for_db(runner, db, release, group=WEB_PORT):
    tasks = {"db": db, "migrate": MIGRATION, "main": sh("echo main >> trace")}
    process = runner.start("job", "run", runner.write_job(tasks, group={**group, **NO_RETRIES}))
    runner.until_task("db", "running")
    assert (runner.events("migrate"), runner.events("db")[-1]) == (["Received"], "Started")
    release()
    said = process.communicate()[1]
    assert (process.returncode, runner.lines()) == (0, ["migrate", "main"]), said
    assert runner.events("db").count("Ready") == 1


@pytest.mark.parametrize(
    "db",
    [
        server(ready={"port": "web"}),
        server(ready={"port": "web", "path": "/health"}),
        sh(FOREVER, ready={"command": ["test", "-e", "go"]}),
        sh(f"echo on port; {UNTIL_GO}; echo on port 54 >&2; {FOREVER}", ready={"log": r"port \d+"}),
    ],
    ids=["tcp", "http", "command", "log"],
)
def test_a_migration_waits_for_a_host_database(runner, db):
    assert_it_waits_for_db(runner, {**db, **DATABASE}, runner.touch)


@pytest.mark.parametrize(
    "ready",
    [
        {"port": "web"},
        {"port": "web", "path": "/health"},
        {"port": "81"},
        {"command": ["test", "-e", "/www/health"]},
        {"log": "^serving$"},
    ],
    ids=["tcp", "http", "unpublished", "command", "log"],
)
def test_a_migration_waits_for_a_container(runner, docker, ready):
    script = (
        f"cd /alloc; {UNTIL_GO}; mkdir /www; echo ok > /www/health; echo serving; "
        "httpd -p 81 -h /www; exec httpd -f -p 80 -h /www"
    )
    db = container(script, {"ports": ["web"], "init": True}, ready=ready, **DATABASE)

    def release():
        runner.must("alloc", "exec", "-task", "db", runner.allocs()[0]["ID"], "touch", "/alloc/go")

    assert_it_waits_for_db(runner, db, release, {"network": {"port": {"web": {"to": 80}}}})


def test_a_published_port_is_not_ready_until_the_container_listens(runner, docker):
    ready = {"port": "web", "timeout": "500ms"}
    db = container("exec sleep 600", {"ports": ["web"], "init": True}, ready=ready, **DATABASE)
    done = ci(runner, {"db": db, "main": sh("echo main >> trace")}, group=WEB_PORT)
    assert (done.returncode, runner.lines()) == (2, [])
    assert "nothing in the container listens" in done.stderr


def test_a_poststart_test_waits_for_a_2xx_and_no_proxy_is_asked(runner):
    runner.touch()
    runner.touch("sick")
    test = sh("test ! -e sick", leader=True, **hook("poststart"))
    tasks = {"app": server(ready={"port": "web", "path": "/health"}), "test": test}
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env = {"http_proxy": url, "ALL_PROXY": url, "no_proxy": "", "NO_PROXY": ""}
        file = runner.write_job(tasks, group=WEB_PORT)
        process = runner.start("job", "run", "-ci", file, env=env)
        until(lambda: len(runner.lines("requests")) >= 2)
        (runner.folder / "sick").unlink()
        assert process.wait() == 0
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


def test_the_docker_engine_is_not_reached_through_a_proxy(runner, docker):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env = {"http_proxy": url, "ALL_PROXY": url, "no_proxy": "", "NO_PROXY": ""}
        file = runner.write_job({"t": container("echo hi")})
        assert runner.must("job", "run", "-ci", file, env=env) == "t | hi\n"


@pytest.mark.parametrize("code, verdict", [(3, 3), (0, 2)])
def test_an_awaited_task_that_dies_fails_the_job_at_once(runner, code, verdict):
    db = sh(f"exit {code}", ready={"log": "never", "timeout": "1h"}, **DATABASE)
    done = ci(runner, {"db": db, "migrate": MIGRATION, "main": sh("true"), "tidy": POSTSTOP})
    assert (done.returncode, runner.lines()) == (verdict, ["poststop failed"])
    assert f'task "db" exited with code {code} before it was ready' in done.stderr


@pytest.mark.parametrize(
    "ready, last_result",
    [
        ({"port": "web"}, "onnection refused"),
        ({"command": ["sh", "-c", "echo still loading; exit 4"]}, "code 4: still loading"),
        ({"command": ["no-such-probe"]}, "no-such-probe"),
        ({"command": ["sleep", "600"]}, ""),
        ({"log": "never"}, "never"),
    ],
)
def test_a_task_that_never_gets_ready_fails_with_the_last_result(runner, ready, last_result):
    db = sh(FOREVER, ready={**ready, "timeout": "1s"}, **DATABASE)
    done = ci(runner, {"db": db, "main": sh("echo main >> trace")}, group=WEB_PORT)
    assert (done.returncode, runner.lines(), runner.task_processes()) == (2, [], [])
    assert last_result in done.stderr.rpartition("was not ready within 1s")[2]


def test_a_line_from_an_earlier_run_does_not_make_a_task_ready(runner):
    once = sh(f"[ -e ran ] || echo up; touch ran; {FOREVER}", ready={"log": "up"})
    runner.must("job", "run", runner.write_job({"t": once}, type="service"))
    runner.until_file("ran")
    runner.start("job", "restart", "j")
    until(lambda: runner.events("t").count("Started") == 2)
    runner.must("job", "stop", "j")
    assert runner.events("t").count("Ready") == 1


def test_after_needs_no_hook_and_waits_for_success_in_a_batch_job(runner):
    def step(name, *after):
        return sh(
            f"echo {name} >> trace", **({"lifecycle": {"after": list(after)}} if after else {})
        )

    done = ci(runner, {"c": step("c", "a", "b"), "b": step("b", "a"), "a": step("a")})
    assert (done.returncode, runner.lines()) == (0, ["a", "b", "c"])


def test_what_comes_after_a_failure_never_starts(runner):
    done = ci(runner, {"a": sh("exit 6"), "b": sh("echo b >> trace", lifecycle={"after": ["a"]})})
    assert (done.returncode, runner.lines()) == (6, [])


def test_poststop_tasks_run_in_order_even_if_one_fails(runner):
    first = sh("echo first >> trace; exit 9", **hook("poststop"))
    second = sh("echo second $RUNNER_OUTCOME >> trace", **hook("poststop", after=["first"]))
    done = ci(runner, {"t": sh("true"), "second": second, "first": first})
    assert (done.returncode, runner.lines()) == (9, ["first", "second complete"])


def test_a_timeout_counts_for_each_run(runner):
    slow_at_first = sh(f"[ -e ran ] && exit; touch ran; {FOREVER}", timeout="500ms")
    restart = {"restart": {"attempts": 1, "delay": "1ms"}}
    runner.must("job", "run", runner.write_job({"t": slow_at_first}, group=restart))
    assert (runner.task("t")["Restarts"], runner.task("t")["Failed"]) == (1, False)


def test_a_task_that_exits_0_when_its_time_is_up_has_still_failed(runner):
    assert ci(runner, {"t": sh(f"trap 'exit 0' INT; {FOREVER}", timeout="200ms")}).returncode == 124


@pytest.mark.parametrize("make", [sh, container])
def test_a_task_with_a_terminal_can_be_ready_by_a_whole_line(runner, request, make):
    if make is container:
        request.getfixturevalue("docker")
    script = f"trap exit INT TERM; [ -t 1 ] && echo on a tty; {FOREVER}"
    db = make(script, {"tty": True}, ready={"log": "^on a tty$", "timeout": "10s"}, **DATABASE)
    done = ci(runner, {"db": db, "main": sh("true")})
    assert done.returncode == 0, done.stderr


TELL = 'echo "$RUNNER_OUTCOME,$RUNNER_FAILED_TASK,$RUNNER_EXIT_CODE"; cat "$RUNNER_TASK_STATES"'


@pytest.mark.parametrize(
    "make, task, flags, told",
    [
        (sh, sh("true"), [], "complete,,0"),
        (sh, sh("exit 7"), [], "failed,t,7"),
        (sh, sh("kill -SEGV $$"), [], "failed,t,139"),
        (sh, sh(FOREVER, timeout="100ms"), [], "timeout,t,124"),
        (sh, sh(FOREVER), ["-timeout", "500ms"], "timeout,,124"),
        (container, sh("exit 7"), [], "failed,t,7"),
    ],
)
def test_what_poststop_is_told(runner, request, make, task, flags, told):
    if make is container:
        request.getfixturevalue("docker")
    file = runner.write_job({"t": task, "tidy": make(TELL, **hook("poststop"))}, group=NO_RETRIES)
    runner.call("job", "run", *flags, file)
    line, _, states = runner.must("alloc", "logs", runner.allocs()[0]["ID"], "tidy").partition("\n")
    assert line == told
    state = json.loads(states)["t"]
    assert (state["State"], state["Failed"]) == ("dead", ",t," in told)
    assert [event["Type"] for event in state["Events"]] == runner.events("t")


@pytest.mark.parametrize("type", ["service", "system"])
@pytest.mark.parametrize("code, outcome", [(0, "complete"), (7, "failed")])
def test_under_ci_a_poststart_task_judges_a_service(runner, type, code, outcome):
    test = sh(f"echo test >> trace; exit {code}", **hook("poststart"))
    done = ci(runner, {"app": traced("app"), "test": test, "tidy": POSTSTOP}, type=type)
    assert done.returncode == code
    assert runner.lines() == ["start app", "test", "stop app", f"poststop {outcome}"]


def test_under_ci_a_service_that_exits_0_has_failed(runner):
    done = ci(runner, {"app": sh("true")}, type="service")
    assert done.returncode == 2
    assert "should keep running" in done.stderr
