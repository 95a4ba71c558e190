"""A job whose processes are all gone, after a power cut or an orderly shutdown."""

import contextlib
import os
import signal
import sqlite3
import subprocess
from contextlib import closing

from harness import FOREVER, UNTIL_GO, hook, is_alive, kill_all, sh, until
from mishaps import (
    QUICK_RESTARTS,
    STOPPABLE,
    containers_of,
    cut_power,
    kill_together,
    settled,
    shared_folder,
    task,  # noqa: F401
    until_lines,
    uses_docker,
)

# ruff: noqa: F811 (`task` is a fixture)

INIT = sh("echo init >> trace", **hook("prestart"))
MAIN = sh(f"echo main >> trace; {FOREVER}")
TIDY = sh("echo tidy >> trace", **hook("poststop"))


def start_service(runner, **tasks):
    job = runner.write_job({"init": INIT, "main": MAIN, **tasks}, type="service")
    runner.must("job", "run", "-detach", job)
    until_lines(runner, "trace", 2)
    runner.until_task("main", "running")
    return job


def test_status_commands_say_so_and_start_nothing(runner):
    start_service(runner)
    cut_power(runner)
    for command in ("job status", "job status j", "alloc status", "job allocs j"):
        done = runner.call(*command.split())
        assert done.returncode == 0
        assert "runner system resume" in done.stderr, command
    assert not runner.processes()


def test_resume_starts_the_same_allocation_from_prestart(runner, task):
    tasks = {
        "init": task("echo init >> trace; echo x > needed", **hook("prestart")),
        "main": task(f"[ -s needed ] || exit 1; echo main >> trace; {STOPPABLE}"),
    }
    runner.must("job", "run", "-detach", runner.write_job(tasks, type="service"))
    shared = shared_folder(runner)
    until_lines(runner, shared / "trace", 2)
    (before,) = runner.allocs()
    old = containers_of(before) if uses_docker(tasks["main"]) else []
    cut_power(runner)
    (shared / "needed").unlink()

    assert 'Resumed job "j"' in runner.call("system", "resume").stderr
    until_lines(runner, shared / "trace", 4)
    runner.until_task("main", "running")

    assert runner.lines(shared / "trace") == ["init", "main"] * 2
    (after,) = runner.allocs()
    assert (after["ID"], after["TaskStates"]["main"]["Restarts"]) == (before["ID"], 0)
    if old:
        (new,) = containers_of(after)
        assert new not in old


def test_job_run_resumes_too(runner):
    job = start_service(runner)
    cut_power(runner)
    runner.must("job", "run", "-detach", job)
    until_lines(runner, "trace", 4)
    assert runner.lines() == ["init", "main"] * 2
    assert len(runner.allocs()) == 1


def test_a_stop_after_a_reboot_runs_only_poststop(runner):
    start_service(runner, tidy=TIDY)
    cut_power(runner)
    runner.must("job", "stop", "j")
    assert runner.lines() == ["init", "main", "tidy"]


def test_only_poststop_runs_if_the_owner_is_gone(runner):
    owner = runner.start("job", "run", runner.write_job({"init": INIT, "main": MAIN, "tidy": TIDY}))
    until_lines(runner, "trace", 2)
    kill_all(
        lambda: runner.processes() + runner.task_processes() + [owner.pid] * is_alive(owner.pid)
    )
    runner.must("system", "resume")
    runner.until_nothing_is_left()
    assert runner.lines() == ["init", "main", "tidy"]


def test_an_interrupted_poststop_runs_again_and_nothing_else_does(runner):
    tidy = sh(f"echo tidy >> trace; {UNTIL_GO}", **hook("poststop"))
    tasks = {"init": INIT, "main": sh("echo main >> trace"), "tidy": tidy}
    runner.must("job", "run", "-detach", runner.write_job(tasks))
    until_lines(runner, "trace", 3)
    cut_power(runner)
    runner.touch()
    runner.must("system", "resume")
    runner.until_nothing_is_left()
    assert runner.lines() == ["init", "main", "tidy", "tidy"]
    assert runner.allocs()[0]["ClientStatus"] == "complete"


def test_resume_reruns_no_finished_or_stopped_job(runner):
    start_service(runner)
    runner.must("job", "stop", "j")
    runner.must("job", "run", runner.write_job({"t": sh("echo batch >> trace")}, name="k"))
    assert "No job needs" in runner.call("system", "resume").stderr
    assert not runner.processes()
    assert runner.lines() == ["init", "main", "batch"]


def test_sigterm_stops_the_tasks_but_leaves_the_job_wanted(runner, task):
    tasks = {
        "init": task("echo init >> trace", **hook("prestart")),
        "main": task(f"trap 'exit 0' INT TERM; echo main >> trace; {FOREVER}"),
        "tidy": task("echo tidy >> trace", **hook("poststop")),
    }
    runner.must("job", "run", "-detach", runner.write_job(tasks, type="service"))
    trace = shared_folder(runner) / "trace"
    until_lines(runner, trace, 2)
    for pid in runner.processes():
        with contextlib.suppress(ProcessLookupError):  # The first signal sets them all ending.
            os.kill(pid, signal.SIGTERM)
    runner.until_nothing_is_left()
    assert runner.lines(trace) == ["init", "main", "tidy"]
    assert "runner system resume" in runner.call("job", "status", "j").stderr

    runner.must("system", "resume")
    until_lines(runner, trace, 5)
    assert runner.lines(trace)[3:] == ["init", "main"]
    assert len(runner.allocs()) == 1


def test_a_crash_during_a_shutdown_does_not_undo_it(runner):
    start_service(runner, tidy=sh(f"echo tidy >> trace; {UNTIL_GO}", **hook("poststop")))
    supervisor = settled(runner, "supervisor")
    os.kill(supervisor, signal.SIGTERM)
    until_lines(runner, "trace", 3)
    kill_together([supervisor])
    runner.touch()
    runner.until_nothing_is_left()
    assert runner.lines() == ["init", "main", "tidy"]
    assert "runner system resume" in runner.call("job", "status", "j").stderr


def test_a_recycled_pid_is_never_signalled(runner):
    start_service(runner, main=sh(f"echo $$ > pid; echo main >> trace; {FOREVER}"))
    old_pids = [*runner.lines("pid"), *runner.processes("shim")]
    cut_power(runner)

    # No test can choose a new process's pid, so the records are given a bystander's instead.
    bystander = subprocess.Popen(["sleep", "600"], start_new_session=True)
    runner.started.append(bystander)
    (journal,) = runner.data_dir.glob("jobs/*/*.run")
    with closing(sqlite3.connect(runner.data_dir / "state.db")) as database, database:
        for pid in old_pids:
            swap = (f'"{pid}:', f'"{bystander.pid}:')
            journal.write_text(journal.read_text().replace(*swap))
            database.execute("UPDATE tasks SET state = replace(state, ?, ?)", swap)
        assert f'"{bystander.pid}:' in str(database.execute("SELECT state FROM tasks").fetchall())

    runner.must("system", "resume")
    until_lines(runner, "trace", 4)
    runner.must("job", "stop", "j")
    assert bystander.poll() is None


def test_rerun_runs_a_prestart_task_again_before_each_restart(runner):
    tasks = {
        "once": sh("echo once >> other", **hook("prestart")),
        "init": sh("echo init >> trace", **hook("prestart", rerun=True)),
        "main": sh("echo main >> trace; exit 3"),
    }
    assert runner.call("job", "run", runner.write_job(tasks, group=QUICK_RESTARTS)).returncode == 3
    assert runner.lines() == ["init", "main"] * 3
    assert runner.lines("other") == ["once"]


def test_a_restart_delay_does_not_outlast_a_reboot(runner):
    restart = {"attempts": 1, "interval": "24h", "delay": "1h", "mode": "fail"}
    tasks = {"init": INIT, "main": sh("echo main >> trace; test -e go")}
    runner.must("job", "run", "-detach", runner.write_job(tasks, group={"restart": restart}))
    until(lambda: "Restarting" in runner.events("main"))
    cut_power(runner)
    runner.touch()
    runner.must("system", "resume")
    runner.until_nothing_is_left()
    assert runner.lines() == ["init", "main"] * 2
