"""Periodic jobs, on schedules that count in seconds."""

import os
import re
import signal
import time
from datetime import UTC, datetime

from harness import FOREVER, UNTIL_GO, kill_all, sh, until
from stacks import POSTSTOP, status

EACH_SECOND = {"crons": ["* * * * * * *"]}
NOTE = sh("echo $NOMAD_JOB_ID >> trace")


def register(runner, task, periodic):
    return runner.must("job", "run", runner.write_job({"t": task}, periodic=periodic))


def launches(runner):
    """The seconds for which children were launched."""
    jobs = runner.json("job", "status", "-json")
    return sorted(int(job["ID"].rpartition("-")[2]) for job in jobs if job["ParentID"] == "j")


def next_launch(runner):
    return datetime.fromisoformat(status(runner)["NextLaunch"])


def test_each_of_the_crons_launches_children_until_the_job_is_stopped(runner):
    said = register(runner, NOTE, {"crons": ["0/2 * * * * * *", "1/2 * * * * * *"]})
    assert "Approximate next launch time" in said
    until(lambda: {second % 2 for second in launches(runner)} == {0, 1})
    runner.must("job", "stop", "j")
    runner.until_nothing_is_left()
    assert sorted(runner.lines()) == [f"j/periodic-{second}" for second in launches(runner)]


def test_an_edit_moves_the_next_launch_in_its_time_zone(runner):
    register(runner, NOTE, {"cron": "0 0 1 1 * 2098"})
    assert next_launch(runner) == datetime(2098, 1, 1, tzinfo=UTC)
    register(runner, NOTE, {"cron": "0 0 1 7 * 2098", "time_zone": "America/New_York"})
    assert next_launch(runner) == datetime(2098, 7, 1, 4, tzinfo=UTC)


def test_a_disabled_job_launches_nothing_and_keeps_no_process(runner):
    register(runner, NOTE, {**EACH_SECOND, "enabled": False})
    runner.until_nothing_is_left()
    assert (launches(runner), status(runner)["NextLaunch"]) == ([], None)


def test_prohibit_overlap_skips_launches_while_a_child_runs(runner):
    register(runner, sh(UNTIL_GO), {**EACH_SECOND, "prohibit_overlap": True})
    (first,) = until(lambda: launches(runner))
    until(lambda: next_launch(runner).timestamp() > first + 1)
    assert launches(runner) == [first]
    runner.touch()
    until(lambda: len(launches(runner)) > 1)


def register_two_launches_soon(runner):
    """Returns the second of the first. The other is a second later."""
    first = int(time.time()) + 4
    seconds = (datetime.fromtimestamp(first + more, UTC) for more in (0, 1))
    register(runner, NOTE, {"crons": [f"{second:%S %M %H %d %m * %Y}" for second in seconds]})
    return first


def test_missed_launches_become_one(runner):
    first = register_two_launches_soon(runner)
    (supervisor,) = runner.processes("supervisor")
    os.kill(supervisor, signal.SIGSTOP)
    until(lambda: time.time() > first + 1)
    os.kill(supervisor, signal.SIGCONT)
    runner.until_nothing_is_left()
    assert runner.lines() == [f"j/periodic-{first}"]


def test_launches_missed_during_a_reboot_become_one(runner):
    first = register_two_launches_soon(runner)
    kill_all(runner.processes)
    until(lambda: time.time() > first + 1)
    runner.must("system", "resume")
    runner.until_nothing_is_left()
    assert runner.lines() == [f"j/periodic-{first}"]


def test_attach_streams_the_children_and_takes_them_along_when_it_ends(runner):
    tasks = {"t": sh(f"echo child; {FOREVER}"), "tidy": POSTSTOP}
    process = runner.start("job", "run", "-attach", runner.write_job(tasks, periodic=EACH_SECOND))
    lines = {process.stdout.readline() for _ in range(2)}
    assert len(lines) == 2
    assert all(re.fullmatch(r"periodic-\d+/t +\| child\n", line) for line in lines)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    runner.until_nothing_is_left()
    assert runner.lines() == ["poststop stopped"] * len(launches(runner))
