"""The exit code and the last screen of `job run`."""

import json
import os
import re
import signal

import pytest
from harness import FOREVER, NO_RETRIES, UNTIL_GO, container, hook, sh, until

POSTSTOP = sh("echo $RUNNER_OUTCOME >> trace", **hook("poststop"))
UP = f"touch up; {FOREVER}"
NO_SUCH_COMMAND = {"driver": "raw_exec", "config": {"command": "./no-such-command"}}


def run_ci(runner, tasks, *flags, **job):
    return runner.call("job", "run", "-ci", *flags, runner.write_job(tasks, **job))


def last_screen(stderr):
    return stderr[stderr.rindex("\nTask ") :]


def results(stderr):
    rows = last_screen(stderr).strip().split("\n\n")[0].splitlines()[1:]
    return dict(re.split(r"  +", row)[:2] for row in rows)


@pytest.mark.parametrize("script, code", [("true", 0), ("exit 7", 7), ("kill -KILL $$", 137)])
def test_the_exit_code_is_the_tasks(runner, script, code):
    assert run_ci(runner, {"test": sh(script)}).returncode == code


def test_ci_runs_a_failing_task_once(runner):
    done = run_ci(runner, {"test": sh("echo ran >> trace; exit 7")})
    assert (done.returncode, runner.lines()) == (7, ["ran"])


def test_a_pass_that_needed_a_retry_says_so(runner):
    flaky = sh("[ -e seen ] || { touch seen; exit 1; }", restart={"attempts": 1, "delay": "1ms"})
    done = run_ci(runner, {"flaky": flaky})
    assert done.returncode == 0
    assert "passed only after a retry of flaky" in done.stderr
    assert "Hint" not in done.stderr


@pytest.mark.parametrize("group", [{}, {"restart": NO_RETRIES["restart"]}])
def test_a_retry_under_a_default_policy_says_how_to_turn_it_off(runner, group):
    process = runner.start("job", "run", runner.write_job({"test": sh("exit 1")}, group=group))
    assert any("To turn retries off, run with -ci" in line for line in process.stderr)


def test_a_migration_that_passes_lets_the_run_go_on(runner):
    done = run_ci(runner, {"migrate": sh("true", **hook("prestart")), "test": sh("true")})
    assert done.returncode == 0
    assert results(done.stderr) == {"migrate": "passed", "test": "passed"}


def test_a_migration_that_fails_is_named_with_its_code(runner):
    done = run_ci(runner, {"migrate": sh("exit 5", **hook("prestart")), "test": sh("true")})
    assert done.returncode == 5
    assert 'task "migrate" exited with code 5' in last_screen(done.stderr)
    assert results(done.stderr) == {"migrate": "failed (exit 5)", "test": "not started"}


def test_a_test_that_cannot_start_is_no_pass(runner):
    done = run_ci(runner, {"test": NO_SUCH_COMMAND})
    assert done.returncode == 2
    assert results(done.stderr) == {"test": "failed to start"}


def test_a_test_that_is_killed_for_anothers_failure_is_no_pass(runner):
    test = sh(f"trap 'exit 0' INT; touch go; {FOREVER}", leader=True)
    done = run_ci(runner, {"app": sh(f"{UNTIL_GO}; exit 3"), "test": test})
    assert done.returncode == 3
    assert results(done.stderr) == {"app": "failed (exit 3)", "test": "stopped"}


def test_an_app_that_dies_under_a_passing_test_fails_the_run(runner):
    # The policy would restart the app, so nothing stops the test.
    app = sh("exit 9", restart={"attempts": 3, "delay": "1h", "interval": "24h"})
    file = runner.write_job({"app": app, "test": sh(UNTIL_GO, leader=True)})
    process = runner.start("job", "run", "-ci", file)
    assert any("Restarting" in line for line in process.stderr)
    runner.touch()
    assert 'task "app" exited with code 9' in last_screen(process.stderr.read())
    assert process.wait() == 9


def test_tasks_stopped_after_the_leader_passed_are_no_failure(runner):
    tasks = {
        "int": sh(f"touch a; {FOREVER}"),
        "term": sh(f"touch b; {FOREVER}", kill_signal="SIGTERM"),
        "deaf": sh(f"trap '' INT; touch c; {FOREVER}", kill_timeout="50ms"),
        "test": sh("until [ -e a -a -e b -a -e c ]; do sleep 0.02; done", leader=True),
    }
    done = run_ci(runner, tasks)
    assert done.returncode == 0
    assert list(results(done.stderr).values()) == ["stopped", "stopped", "stopped", "passed"]


def test_the_last_lines_give_the_first_cause_and_its_output(runner):
    tasks = {
        "app": sh(FOREVER),
        "test": sh("seq 100; echo boom >&2; exit 7"),
        "collect": sh("echo later; exit 4", **hook("poststop")),
    }
    done = run_ci(runner, tasks)
    assert done.returncode == 7
    assert last_screen(done.stderr).split(" failed: ")[1].splitlines() == [
        'task "test" exited with code 7',
        "Last output of test (stdout):",
        *(f"  | {number}" for number in range(91, 101)),
        "Last output of test (stderr):",
        "  | boom",
    ]


def test_a_deadline_is_a_failure_that_says_what_was_awaited(runner):
    db = sh(FOREVER, ready={"log": "never"}, **hook("prestart", sidecar=True))
    done = run_ci(runner, {"db": db, "test": sh("true"), "collect": POSTSTOP}, "-timeout", "1s")
    assert (done.returncode, runner.lines()) == (124, ["timeout"])
    assert re.search(r"timed out after 1s.*db", last_screen(done.stderr))
    assert results(done.stderr)["test"] == "not started"


def test_a_tasks_own_timeout_gives_124(runner):
    done = run_ci(runner, {"test": sh(FOREVER, timeout="50ms")})
    assert (done.returncode, results(done.stderr)) == (124, {"test": "timed out"})


@pytest.mark.parametrize("purge", [[], ["-purge"]])
def test_a_stop_from_elsewhere_gives_2(runner, purge):
    process = runner.start("job", "run", runner.write_job({"test": sh(UP)}))
    runner.until_file("up")
    runner.must("job", "stop", *purge, "j")
    assert 'Job "j" was stopped' in process.communicate()[1]
    assert process.returncode == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_gives_128_and_its_number_after_poststop(runner, number):
    process = runner.start("job", "run", runner.write_job({"test": sh(UP), "collect": POSTSTOP}))
    runner.until_file("up")
    process.send_signal(number)
    process.communicate()
    assert (process.returncode, runner.lines()) == (128 + number, ["stopped"])


def test_a_plain_service_returns_once_it_is_up(runner):
    web = sh(f"echo listening; {FOREVER}", ready={"log": "listening"})
    done = runner.call("job", "run", runner.write_job({"web": web}, type="service"))
    assert (done.returncode, done.stdout) == (0, "")
    assert 'Job "j" is up' in done.stderr
    assert runner.task("web")["State"] == "running"


def test_a_plain_service_returns_when_its_first_allocation_has_failed(runner):
    web = sh("echo no config; exit 3", restart=NO_RETRIES["restart"])
    done = runner.call("job", "run", runner.write_job({"web": web}, type="service"))
    assert done.returncode == 3
    assert "| no config" in last_screen(done.stderr)


def test_ci_stops_a_service_once_it_has_passed(runner):
    web = sh(f"echo listening; {FOREVER}", ready={"log": "listening"})
    done = run_ci(runner, {"web": web, "test": sh("true", **hook("poststart"))}, type="service")
    assert (done.returncode, results(done.stderr)) == (0, {"web": "stopped", "test": "passed"})
    runner.until_nothing_is_left()


def test_json_streams_events_and_nothing_else(runner):
    done = run_ci(runner, {"test": sh("echo noise; exit 7")}, "-json")
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert [e["Type"] for e in events][:4] == ["Received", "Task Setup", "Started", "Terminated"]
    assert (events[3]["Task"], events[3]["ExitCode"], done.returncode) == ("test", 7, 7)
    assert re.fullmatch("j/ci-[0-9a-f]{8}", events[0]["JobID"])


def test_a_container_that_had_to_be_killed_gets_a_hint(runner, docker):
    app = container("exec sleep 600", kill_timeout="100ms")
    done = run_ci(runner, {"app": app, "test": sh("true", leader=True, **hook("poststart"))})
    assert done.returncode == 0
    assert re.search("Stopping app .* init = true", last_screen(done.stderr))


@pytest.mark.parametrize(
    "flags, complaint",
    [
        (["-ci", "-detach"], "-detach cannot be used with -ci"),
        (["-ci", "-watch"], "-ci cannot be used with -watch"),
        (["-output", "-timeout", "1s"], "-output cannot be used with -timeout"),
        (["-owner", os.getpid()], "-owner needs -detach"),
        (["-detach", "-owner", 2**30], "no process has the id"),
        (["-timeout", "soon"], "-timeout needs a duration"),
        (["-timeout", "0s"], "longer than 0s"),
        (["-name", ""], "-name is empty"),
        (["-name", "a b"], "-name cannot hold spaces"),
        (["-volume", "data"], "SOURCE=PATH"),
        (["-volume", "data=."], 'no volume with the source "data"'),
        (["-publish-ip", "nowhere"], "-publish-ip"),
        (["-output-dir", "j.toml"], "j.toml"),
        (["-check-index", "3"], 'job "j" does not exist'),
    ],
)
def test_bad_usage_gives_1_and_starts_nothing(runner, flags, complaint):
    done = runner.call("job", "run", *flags, runner.write_job({"test": sh("echo ran > trace")}))
    assert (done.returncode, runner.allocs(), runner.lines()) == (1, [], [])
    assert complaint in done.stderr


def test_a_disconnect_setting_with_no_owner_gets_a_warning(runner):
    group = {"stop_after_client_disconnect": "1m"}
    file = runner.write_job({"test": sh("true")}, group=group)
    assert "has no owner" not in runner.call("job", "run", file).stderr
    assert "has no owner" in runner.call("job", "run", "-detach", file).stderr
    until(lambda: len(runner.allocs()) == 2)


@pytest.mark.parametrize(
    ("group", "prospect"),
    [
        ({}, ["lives on, and will be tried again"]),
        ({**NO_RETRIES, "count": 2}, ["lives on"]),
        (NO_RETRIES, []),
    ],
)
def test_a_service_that_fails_says_whether_the_job_lives_on(runner, group, prospect):
    tasks = {
        "t": sh(f"[ $NOMAD_ALLOC_INDEX = 0 ] && exit 3; {FOREVER}"),
        "tidy": sh(UNTIL_GO, **hook("poststop")),  # So that the job has no verdict yet.
    }
    group = {"restart": NO_RETRIES["restart"], **group}
    done = runner.call("job", "run", runner.write_job(tasks, type="service", group=group))
    assert done.returncode == 3
    assert re.findall(r'Job "j" (.*)\. To stop it: runner job stop j', done.stderr) == prospect
