"""kill -9 of runner's own processes, and many commands at once."""

import os
import signal

import pytest
from harness import FOREVER, NO_RETRIES, UNTIL_GO, hook, is_alive, sh, until
from mishaps import (
    QUICK_RESTARTS,
    STOPPABLE,
    containers_of,
    events_of,
    exit_codes,
    kill_together,
    settled,
    shared_folder,
    task,  # noqa: F401
    until_lines,
    uses_docker,
)

# ruff: noqa: F811 (`task` is a fixture)

COUNTS_UNTIL_GO = "n=0; until [ -e go ]; do n=$((n+1)); echo $n; sleep 0.01; done; echo $n > last"


@pytest.mark.parametrize("roles", ["supervisor", "spawner", "supervisor spawner"])
def test_tasks_run_on_and_nothing_is_lost(runner, task, roles):
    tasks = {
        "t": task(f"echo t >> trace; {COUNTS_UNTIL_GO}; exit 7"),
        "tidy": task("echo tidy $RUNNER_EXIT_CODE >> trace", **hook("poststop")),
    }
    runner.must("job", "run", "-detach", runner.write_job(tasks, group=NO_RETRIES))
    shared = shared_folder(runner)
    until_lines(runner, shared / "trace", 1)

    victims = [settled(runner, role) for role in roles.split()]
    kill_together(victims)
    until(lambda: set(runner.processes("spawner")) - set(victims), "a take-over, unasked")
    runner.touch(shared / "go")
    runner.until_nothing_is_left()

    assert runner.lines(shared / "trace") == ["t", "tidy 7"]
    assert exit_codes(runner.task("t")) == [7]
    last = int(runner.lines(shared / "last")[0])
    assert runner.lines(shared / "logs/t.stdout.0") == [str(n + 1) for n in range(last)]


def test_an_exit_while_there_is_no_supervisor_is_kept(runner, task):
    tasks = {"t": task(f"echo t >> trace; {UNTIL_GO}; echo last words; exit 9")}
    runner.must("job", "run", "-detach", runner.write_job(tasks, group=NO_RETRIES))
    shared = shared_folder(runner)
    runner.until_task("t", "running")
    spawner = settled(runner, "spawner")
    os.kill(spawner, signal.SIGSTOP)  # It holds the job's lock, so nobody can take over.
    kill_together([settled(runner, "supervisor")])
    runner.touch(shared / "go")
    (journal,) = runner.data_dir.glob("jobs/*/*.run")
    until(lambda: "exited" in journal.read_text())
    os.kill(spawner, signal.SIGCONT)
    runner.until_nothing_is_left()

    assert exit_codes(runner.task("t")) == [9]
    assert runner.lines(shared / "trace") == ["t"]
    assert runner.must("job", "logs", "j").endswith("last words\n")


def test_a_job_with_no_live_run_outlives_supervisors_killed_as_they_appear(runner):
    restart = {"attempts": 1, "interval": "24h", "delay": "1h", "mode": "fail"}
    tasks = {"init": sh("echo init >> trace", **hook("prestart")), "t": sh("exit 1")}
    runner.must("job", "run", "-detach", runner.write_job(tasks, group={"restart": restart}))
    until(lambda: "Restarting" in runner.events("t"))

    killed = set()
    for _ in range(8):
        pid = until(lambda: set(runner.processes("supervisor")) - killed).pop()
        kill_together([pid])
        killed.add(pid)
    until(lambda: set(runner.processes("supervisor")) - killed)
    assert "system resume" not in runner.call("job", "status", "j").stderr
    assert runner.lines() == ["init"]


def test_an_attached_command_rides_out_a_crash(runner):
    job = runner.write_job({"t": sh(f"{COUNTS_UNTIL_GO}; exit 5")}, group=NO_RETRIES)
    process = runner.start("job", "run", job)
    runner.until_task("t", "running")
    kill_together([settled(runner, "supervisor"), settled(runner, "spawner")])
    runner.touch()
    out, _ = process.communicate()

    assert process.returncode == 5
    numbers = [int(line.split()[-1]) for line in out.splitlines()]
    assert numbers == list(range(1, int(runner.lines("last")[0]) + 1))


def test_a_stop_reaches_a_shim_that_slept_through_two_supervisors(runner):
    job = runner.write_job({"t": sh(f"touch up; {FOREVER}", kill_timeout="1h")}, type="service")
    runner.must("job", "run", "-detach", job)
    runner.until_file("up")
    (shim,) = runner.processes("shim")

    def replace_supervisor():
        old = settled(runner, "spawner")
        kill_together([settled(runner, "supervisor")])
        until(lambda: not is_alive(old))

    spawner = settled(runner, "spawner")
    os.kill(spawner, signal.SIGSTOP)
    kill_together([settled(runner, "supervisor")])
    until(lambda: list(runner.data_dir.glob("jobs/*/*.run.socket")), "the shim to listen")
    os.kill(shim, signal.SIGSTOP)
    os.kill(spawner, signal.SIGCONT)
    until(lambda: not is_alive(spawner))
    runner.must("job", "stop", "-detach", "j")
    replace_supervisor()  # The shim will accept the dead one's call, and hang up on this one's.
    replace_supervisor()
    os.kill(shim, signal.SIGCONT)
    runner.until_nothing_is_left()

    assert exit_codes(runner.task("t")) == [128 + signal.SIGINT]


def test_a_start_that_meets_a_dead_spawner_spends_no_attempt(runner):
    tasks = {"init": sh(UNTIL_GO, **hook("prestart")), "t": sh("echo t >> trace")}
    process = runner.start("job", "run", runner.write_job(tasks, group=NO_RETRIES))
    runner.until_task("init", "running")
    spawner = settled(runner, "spawner")
    os.kill(spawner, signal.SIGSTOP)
    runner.touch()
    until(lambda: "Task Setup" in runner.events("t"))
    supervisor = settled(runner, "supervisor")
    os.kill(supervisor, signal.SIGSTOP)  # It will learn of the spawner and of the start at once.
    kill_together([spawner])
    until(lambda: not is_alive(spawner))
    os.kill(supervisor, signal.SIGCONT)

    assert process.wait() == 0
    assert runner.lines() == ["t"]
    assert runner.task("t")["Restarts"] == 0


@pytest.mark.parametrize("others", ["", "supervisor"])
def test_the_task_of_a_killed_shim_is_swept_and_restarts_by_policy(runner, task, others):
    spec = task(f"echo t >> trace; {STOPPABLE}")
    job = runner.write_job({"t": spec}, type="service", group=QUICK_RESTARTS)
    runner.must("job", "run", "-detach", job)
    trace = shared_folder(runner) / "trace"
    until_lines(runner, trace, 1)
    runner.until_task("t", "running")
    (alloc,) = runner.allocs()
    old = containers_of(alloc) if uses_docker(spec) else runner.task_processes()

    kill_together(runner.processes("shim") + [settled(runner, role) for role in others.split()])
    until_lines(runner, trace, 2)

    new = containers_of(alloc) if uses_docker(spec) else runner.task_processes()
    assert old and new and not set(old) & set(new)
    state = runner.task("t")
    assert (exit_codes(state), state["Restarts"]) == ([-1], 1)
    assert "its shim died" in events_of(state, "Terminated")[0]["DisplayMessage"]


@pytest.mark.parametrize(
    ("others", "prefix"), [("", "env -i setsid"), ("supervisor spawner", "setsid")]
)
def test_a_lost_run_fails_the_job_and_its_daemons_are_found(runner, others, prefix):
    tasks = {
        "t": sh(f"({prefix} sleep 600 & echo $! > daemon); touch up; {FOREVER}"),
        "tidy": sh("echo $RUNNER_OUTCOME >> trace", **hook("poststop")),
    }
    process = runner.start("job", "run", runner.write_job(tasks, group=NO_RETRIES))
    runner.until_file("up")
    runner.until_task("t", "running")
    kill_together(runner.processes("shim") + [settled(runner, role) for role in others.split()])
    _, err = process.communicate()

    assert (process.returncode, runner.lines()) == (2, ["failed"])
    assert "was lost" in err
    assert not is_alive(int(runner.lines("daemon")[0]))


def test_twenty_runs_of_one_service_at_once_start_one_copy(runner):
    job = runner.write_job({"t": sh(f"echo t >> trace; {FOREVER}")}, type="service")
    for process in [runner.start("job", "run", "-detach", job) for _ in range(20)]:
        assert process.wait() == 0, process.communicate()
    until_lines(runner, "trace", 1)
    runner.must("job", "stop", "j")

    assert runner.lines() == ["t"]
    assert len(runner.allocs()) == 1


def test_fifty_jobs_at_once_in_a_new_data_dir_all_succeed(runner):
    names = [f"j{n}" for n in range(50)]
    files = [runner.write_job({"t": sh(f"echo {name} >> trace")}, name=name) for name in names]
    for process in [runner.start("job", "run", file) for file in files]:
        assert process.wait() == 0, process.communicate()

    assert sorted(runner.lines()) == sorted(names)
    assert len(runner.json("job", "status", "-json")) == 50
