"""Periodic jobs, on schedules that count in seconds."""

import contextlib
import os
import re
import signal
import time
from datetime import UTC, datetime

from harness import FOREVER, UNTIL_GO, hook, kill_all, sh, until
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
    assert runner.task_processes() == []
    assert runner.lines() == ["poststop stopped"] * len(launches(runner))


def attach_with_a_child(runner):
    tasks = {
        "t": sh(f"touch up; {FOREVER}"),
        "tidy": sh(f"touch tidying; {UNTIL_GO}; echo last words", **hook("poststop")),
    }
    file = runner.write_job(tasks, periodic={**EACH_SECOND, "prohibit_overlap": True})
    process = runner.start("job", "run", "-attach", file)
    runner.until_file("up")
    return process


def interrupt(process, answer):
    process.send_signal(signal.SIGINT)
    assert any(answer in line for line in process.stderr), f"it never said {answer}"


def test_attach_waits_for_the_children_of_a_job_that_is_stopped_from_elsewhere(runner):
    process = attach_with_a_child(runner)
    assert "is left to its owner" in runner.call("job", "stop", "j").stderr
    runner.until_file("tidying")
    runner.touch()
    assert "| last words\n" in process.communicate()[0]
    assert (process.returncode, runner.processes(), runner.task_processes()) == (2, [], [])


def test_a_second_interrupt_kills_the_childrens_poststop(runner):
    process = attach_with_a_child(runner)
    interrupt(process, "Stopping the job's children")
    runner.until_file("tidying")
    interrupt(process, "Killing every task")
    assert (process.wait(), runner.task_processes()) == (130, [])


def test_a_third_interrupt_leaves_without_the_children(runner):
    process = attach_with_a_child(runner)
    interrupt(process, "Stopping the job's children")
    runner.until_file("tidying")
    supervisors = runner.processes("supervisor")
    try:
        signal_all(supervisors, signal.SIGSTOP)
        interrupt(process, "Killing every task")
        interrupt(process, "No longer waiting")
        assert process.wait() == 130
    finally:
        signal_all(supervisors, signal.SIGCONT)


def signal_all(pids, number):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def test_a_timeout_ends_the_children_and_output_dir_warns_that_it_lacks_them(runner):
    tasks = {"t": sh(FOREVER), "tidy": sh("echo tidied", **hook("poststop"))}
    file = runner.write_job(tasks, periodic=EACH_SECOND)
    done = runner.call("job", "run", "-ci", "-timeout", "1500ms", "-output-dir", "out", file)
    assert (done.returncode, runner.task_processes()) == (124, [])
    children = [job for job in runner.json("job", "status", "-json") if job["ParentID"]]
    assert done.stdout.count("| tidied\n") == len(children)
    assert "Warning: -output-dir gets nothing" in done.stderr
