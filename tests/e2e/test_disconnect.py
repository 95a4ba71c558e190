"""Owners, and what stop_after_client_disconnect does when the last one is gone."""

import subprocess
from datetime import datetime, timedelta

import pytest
from harness import FOREVER, UNTIL_GO, hook, sh, until
from stacks import POSTSTOP, run_service, status, statuses, traced, until_trace

TASKS = {"app": traced("app"), "tidy": POSTSTOP}


@pytest.fixture
def owner():
    process = subprocess.Popen(["sleep", "600"])
    yield process
    process.kill()
    process.wait()


def run_and_lose(runner, owner, group, tasks=TASKS):
    run_service(runner, tasks, "-detach", "-owner", owner.pid, group=group)
    until(lambda: "Ready" in runner.events("app"))
    owner.kill()


def attach(runner):
    process = runner.start("job", "attach", "j")
    assert any("Attached" in line for line in process.stderr)
    return process


def until_statuses(runner, *expected):
    until(lambda: statuses(runner) == list(expected), expected)


def changes(alloc):
    return [(change["Field"], change["Value"]) for change in alloc["AllocStates"]]


def moment(text):
    return datetime.fromisoformat(text)


def test_without_the_setting_the_job_stops_at_once_and_for_good(runner, owner):
    run_and_lose(runner, owner, {})
    runner.until_nothing_is_left()
    runner.must("system", "resume")
    assert runner.lines() == ["start app", "stop app", "poststop stopped"]
    assert (status(runner)["Status"], runner.call("job", "attach", "j").returncode) == ("dead", 1)


def test_an_owner_that_does_not_exist_starts_nothing(runner, owner):
    owner.kill()
    owner.wait()
    done = runner.call("job", "run", "-detach", "-owner", owner.pid, runner.write_job(TASKS))
    assert (done.returncode, runner.allocs()) == (1, [])


def test_job_attach_makes_an_owner_and_only_the_last_one_counts(runner):
    run_service(runner, TASKS)
    first, second = attach(runner), attach(runner)
    first.kill()
    first.wait()
    runner.must("job", "restart", "j")
    until_trace(runner, "start app", "stop app", "start app")
    second.kill()
    runner.until_nothing_is_left()
    assert runner.lines()[3:] == ["stop app", "poststop stopped"]


def test_an_owner_that_returns_in_time_changes_nothing_else(runner, owner):
    run_and_lose(runner, owner, {"stop_after_client_disconnect": "1h"})
    until_statuses(runner, "unknown")
    assert status(runner)["Summary"]["Summary"]["g"]["Unknown"] == 1
    process = attach(runner)
    (alloc,) = runner.allocs()
    assert (alloc["ClientStatus"], alloc["DesiredStatus"]) == ("running", "run")
    assert [value for _, value in changes(alloc)] == ["unknown", "running"]
    assert runner.lines() == ["start app"]
    process.kill()
    until_statuses(runner, "unknown")


@pytest.mark.parametrize(
    "group",
    [{"stop_after_client_disconnect": "300ms"}, {"disconnect": {"stop_on_client_after": "300ms"}}],
)
def test_past_the_duration_the_allocation_is_lost_but_the_job_stays_wanted(runner, owner, group):
    run_and_lose(runner, owner, group)
    runner.until_nothing_is_left()
    (alloc,) = runner.allocs()
    assert (alloc["DesiredStatus"], alloc["ClientStatus"]) == ("stop", "lost")
    assert changes(alloc) == [("ClientStatus", "unknown"), ("ClientStatus", "lost")]
    unknown_at, lost_at = (moment(change["Time"]) for change in alloc["AllocStates"])
    assert lost_at - unknown_at >= timedelta(milliseconds=299)
    assert status(runner)["Status"] == "pending"
    runner.must("system", "resume")
    assert runner.lines() == ["start app", "stop app", "poststop lost"]

    attach(runner)
    until_statuses(runner, "lost", "running")
    assert runner.allocs()[1]["PreviousAllocation"] == alloc["ID"]


@pytest.mark.parametrize("kill_timeout", [3600, 1])
def test_the_replacement_waits_for_the_old_poststop_whenever_it_is_due(runner, owner, kill_timeout):
    tidy = sh(f"touch tidying; {UNTIL_GO}; echo tidied >> trace", **hook("poststop"))
    limit = {"kill_timeout": f"{kill_timeout}s"}
    tasks = {"app": traced("app", **limit), "tidy": {**tidy, "kill_timeout": "1ms"}}
    run_and_lose(runner, owner, {"stop_after_client_disconnect": "100ms"}, tasks)
    runner.until_file("tidying")
    attach(runner)
    (evaluation,) = status(runner)["Evaluations"]
    due = moment(evaluation["WaitUntil"])
    wait = due - moment(runner.allocs()[0]["AllocStates"][0]["Time"])
    assert wait.total_seconds() == pytest.approx(0.1 + kill_timeout, abs=0.05)
    assert evaluation["ID"][:8] in runner.must("job", "status", "j")
    if kill_timeout == 1:
        until(lambda: datetime.now(due.tzinfo) > due)
    assert statuses(runner) == ["lost"]
    runner.touch()
    until_trace(runner, "start app", "stop app", "tidied", "start app")
    assert (runner.allocs()[1]["EvalID"], status(runner)["Evaluations"]) == (evaluation["ID"], [])


def test_a_lost_job_can_be_stopped_or_run_again(runner, owner):
    group = {"stop_after_client_disconnect": "1ms"}
    run_and_lose(runner, owner, group)
    runner.until_nothing_is_left()
    run_service(runner, TASKS, group=group)
    assert statuses(runner) == ["lost", "running"]
    attach(runner).kill()
    runner.until_nothing_is_left()
    runner.must("job", "stop", "j")
    assert (status(runner)["Status"], statuses(runner)) == ("dead", ["lost", "lost"])


def test_a_batch_job_that_finishes_without_its_owner_is_complete(runner):
    tasks = {"t": sh(f"touch up; {UNTIL_GO}"), "tidy": POSTSTOP}
    file = runner.write_job(tasks, group={"stop_after_client_disconnect": "1h"})
    process = runner.start("job", "run", file)
    runner.until_file("up")
    process.kill()
    until_statuses(runner, "unknown")
    runner.touch()
    runner.until_nothing_is_left()
    assert (statuses(runner), runner.lines()) == (["complete"], ["poststop complete"])
    assert status(runner)["Status"] == "dead"


def test_a_signal_is_a_stop_and_no_disconnect(runner):
    tasks = {"t": sh(f"touch up; {FOREVER}"), "tidy": POSTSTOP}
    file = runner.write_job(tasks, group={"stop_after_client_disconnect": "1h"})
    process = runner.start("job", "run", file)
    runner.until_file("up")
    process.terminate()
    assert (process.wait(), runner.lines()) == (143, ["poststop stopped"])


@pytest.mark.parametrize("type", ["system", "sysbatch"])
def test_the_setting_is_invalid_on_system_jobs(runner, type):
    file = runner.write_job(TASKS, type=type, group={"stop_after_client_disconnect": "1s"})
    done = runner.call("job", "run", file)
    assert done.returncode == 1
    assert "only in a batch or service job" in done.stderr
